"""Answering a seat's action, exactly once."""

from functools import partial

import orjson
from attrs import frozen

from tablewire.protocol import IdReused
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.requests import Act
from tablewire.rules.actions.seats import AccessAction
from tablewire.rules.corrections.amend import Amend
from tablewire.rules.corrections.undo import Undo
from tablewire.rules.engine.resolve import read_action, resolve
from tablewire.rules.kit.chance import Chance
from tablewire.rules.parts.outcome import Outcome
from tablewire.rules.state.sight import Viewer
from tablewire.server.journal.entries import Cause, canonical
from tablewire.server.journal.past_actions import LoggedPast, read_past_rows
from tablewire.server.monitoring.stats import Stats
from tablewire.server.room.commits import Committer, is_large
from tablewire.server.room.keys import Keys
from tablewire.server.room.patches import Patches
from tablewire.server.room.quotas import Quotas
from tablewire.server.room.state import RoomState
from tablewire.server.store.contract import Store
from tablewire.server.store.errors import Fenced, StoreError
from tablewire.server.store.records import Receipt
from tablewire.server.workers import run_in_thread


@frozen
class Actions:
    state: RoomState
    committer: Committer
    store: Store
    quotas: Quotas
    chance: Chance
    stats: Stats

    async def answer(self, by: Viewer, request: Act) -> AckFrame:
        """Give the ack, or raise a refusal. A new id costs no read: the commit finds a repeat."""
        state = self.state
        try:
            cause, outcome, keys, token = await self._attempt(by, request)
        except (StoreError, Fenced):
            raise
        except Exception:
            # A resent action may be refused now only because it has already happened.
            if by.seat and not request.preview:
                earlier = await self.store.earlier(state.claim, by.seat, request.id)
                if earlier:
                    return self._repeated_ack(request, earlier)
            raise
        if request.preview:
            preview = partial(self._preview, by, cause, outcome)
            result = await run_in_thread(preview) if is_large(outcome) else preview()
        elif earlier := await self.committer.commit(cause, self.quotas.with_warning(outcome), keys):
            return self._repeated_ack(request, earlier)
        else:
            result = outcome.result | {"token": token} if token else outcome.result
        return AckFrame(type="ack", id=request.id, seq=state.seq, result=result)

    async def _attempt(self, by: Viewer, request: Act) -> tuple[Cause, Outcome, Keys, str | None]:
        state = self.state
        game, table = state.game, state.table
        action = read_action(game, by, request.action, request.args)
        self.quotas.check_size(action)
        past, size = None, 0
        if isinstance(action, Undo | Amend):
            rows = await read_past_rows(self.store, state.claim.room, action.seq, state.seq)
            past, size = (LoggedPast(game, table, rows), rows.size) if rows else (None, 0)
        attempt = partial(resolve, game, table, by, action, self.chance, past=past)
        seq, preview = state.seq + 1, request.preview
        outcome = await state.rules.run(
            lambda steps: attempt(seq=seq, preview=preview, most_steps=steps), size=size
        )
        self.quotas.check_characters(by, outcome)
        target = past.target if past else None
        role = None if isinstance(action, AccessAction) else by.role
        cause = Cause(by.seat, request.action, request.args, request.id, role, target)
        return cause, outcome, *state.keys.after(action, outcome.result)

    def _preview(self, by: Viewer, cause: Cause, outcome: Outcome) -> JsonObject:
        patch = Patches(self.state, outcome, self.state.keys, cause).for_viewer(by)
        return {"ops": patch["ops"], "events": patch["events"]}

    def _repeated_ack(self, request: Act, earlier: Receipt) -> AckFrame:
        if (earlier.action, earlier.args) != (request.action, canonical(request.args)):
            raise IdReused(
                f"This seat used that id for another action, at seq {earlier.seq}; use a new id.",
                field="id",
            )
        self.stats.duplicates += 1
        result = orjson.loads(earlier.result)
        return AckFrame(type="ack", id=request.id, seq=earlier.seq, result=result, duplicate=True)
