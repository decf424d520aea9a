"""Committing an imported roster, exactly once."""

from collections.abc import Callable
from typing import Protocol

import orjson
from attrs import evolve, frozen

from tablewire.protocol import IdReused
from tablewire.protocol.decoding import decode
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.requests import RosterImport
from tablewire.rules.actions.rosters import ImportRoster
from tablewire.rules.engine.resolve import resolve
from tablewire.rules.kit.action import name_of
from tablewire.rules.kit.chance import Chance
from tablewire.rules.parts.outcome import Outcome
from tablewire.rules.state.table import Table
from tablewire.server.journal.entries import Cause
from tablewire.server.monitoring.stats import Stats
from tablewire.server.room.commits import Committer
from tablewire.server.room.keys import Keys
from tablewire.server.room.members import Member
from tablewire.server.room.quotas import Quotas
from tablewire.server.room.state import RoomState
from tablewire.server.store.contract import Store
from tablewire.server.store.records import Receipt
from tablewire.server.workers import run_in_thread


class Planned(Protocol):
    @property
    def args(self) -> JsonObject: ...

    @property
    def report(self) -> JsonObject: ...


Planner = Callable[[Table], Planned]


@frozen
class Imports:
    state: RoomState
    committer: Committer
    store: Store
    quotas: Quotas
    chance: Chance
    stats: Stats

    async def answer(
        self, member: Member, request: RosterImport, plan: Planner | None
    ) -> AckFrame | None:
        """Without a plan, only answer a resend, whose upload may be long gone."""
        state = self.state
        earlier = await self.store.earlier(state.claim, member.viewer.seat or "", request.id)
        if not earlier and plan:
            action, cause, outcome, keys = await run_in_thread(self._attempt, member, request, plan)
            self.quotas.check_size(action)
            earlier = await self.committer.commit(cause, self.quotas.with_warning(outcome), keys)
            if not earlier:
                result = await run_in_thread(_with_tokens, outcome.result, keys, member)
                return AckFrame(type="ack", id=request.id, seq=state.seq, result=result)
        return await self._repeated_ack(member, request, earlier) if earlier else None

    def _attempt(
        self, member: Member, request: RosterImport, plan: Planner
    ) -> tuple[ImportRoster, Cause, Outcome, Keys]:
        state, by = self.state, member.viewer
        planned = plan(state.table)
        args, keys = planned.args, state.keys
        action = decode(ImportRoster, args)
        outcome = resolve(state.game, state.table, by, action, self.chance, seq=state.seq + 1)
        for seat in action.roster.seats:
            keys, _ = keys.with_seat(seat, "player", _join_key(member, seat))
        cause = Cause(by.seat, name_of(ImportRoster), args, request.id, by.role)
        return action, cause, evolve(outcome, result=planned.report | outcome.result), keys

    async def _repeated_ack(
        self, member: Member, request: RosterImport, earlier: Receipt
    ) -> AckFrame:
        result = orjson.loads(earlier.result)
        was = earlier.action, result.get("upload"), result.get("templates")
        if was != (name_of(ImportRoster), request.upload, request.templates):
            raise IdReused(
                f"This seat used that id for another action, at seq {earlier.seq}; use a new id.",
                field="id",
            )
        self.stats.duplicates += 1
        result = await run_in_thread(_with_tokens, result, self.state.keys, member)
        return AckFrame(type="ack", id=request.id, seq=earlier.seq, result=result, duplicate=True)


def _join_key(member: Member, seat: str) -> str:
    """Made from the GM's own token, so a lost ack can be given again though no token is stored."""
    return f"{member.token} {seat}"


def _with_tokens(result: JsonObject, keys: Keys, member: Member) -> JsonObject:
    seats = [
        made | {"token": keys.token_for(_join_key(member, made["seat"]))}
        for made in result["seats"]
    ]
    return result | {"seats": seats}
