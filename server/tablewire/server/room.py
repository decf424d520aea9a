"""One live room. It takes one request at a time, and commits before anyone hears."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Any

import orjson

from tablewire.protocol import (
    Farewell,
    NameRequired,
    Refusal,
    Revoked,
    RoomDeleted,
    Unauthorized,
    Unavailable,
    limits,
)
from tablewire.protocol.diff import diff
from tablewire.protocol.frames import AckFrame, JsonObject
from tablewire.protocol.requests import Act, Hello, History
from tablewire.rules.common.clock import pass_time, stop_clock
from tablewire.rules.common.room import AccessAction, AddSeat
from tablewire.rules.game import Game
from tablewire.rules.play import AnyPlay
from tablewire.rules.resolve import Outcome, read_action, resolve, resolve_for_server
from tablewire.rules.sight import GM, Viewer
from tablewire.rules.undo import Undo
from tablewire.rules.views import audiences, ops_for, table_view
from tablewire.server import VERSION, journal
from tablewire.server.journal import Cause
from tablewire.server.keys import Keys
from tablewire.server.members import Member, Members
from tablewire.server.peer import Peer
from tablewire.server.settings import Settings
from tablewire.server.stats import Stats
from tablewire.server.store import Claim, Fenced, LogRecord, Store, StoredRoom, StoreError
from tablewire.server.ticker import Ticker
from tablewire.server.turn import Turn

logger = logging.getLogger(__name__)

NO_WAY_IN = "The link is wrong or has been reset, or the room is gone; ask the GM for a new one."
REVOKED = "This link has been reset, or its seat removed; ask the GM or the host for a new one."
STORE_DOWN = "The server's store is not answering. Reconnect and resend what is unanswered."


class Room:
    def __init__(
        self,
        claim: Claim,
        stored: StoredRoom,
        game: Game[Any],
        store: Store,
        settings: Settings,
        stats: Stats,
        on_close: Callable[["Room"], None],
    ):
        self.claim = claim
        record = stored.record
        self._log = logging.LoggerAdapter(logger, {"room": record.id})
        self._table = journal.table_of(game, stored.parts)
        self._about = {"id": record.id, "name": record.name, "system": record.system}
        if settings.public_url:
            self._about["public_url"] = settings.public_url
        self._seq = record.seq
        self._keys = Keys.load(stored.keys)
        self._game = game
        self._store = store
        self._stats = stats
        self._chance = settings.chance
        self._on_close = on_close
        self._members = Members()
        self._guests = 0
        self._turn = Turn(self._settle)
        self._ticker = Ticker(settings.minute_seconds, self._start_tick)
        self._ticks: set[asyncio.Task[None]] = set()

    # Coming and going

    def hold(self) -> None:
        """Keep the room in memory for a connection, from before its hello until `release`."""
        self._guests += 1

    def release(self, member: Member | None) -> None:
        self._guests -= 1
        if member:
            self._members.remove(member)
            self._log.debug("A %s left, seat %s.", member.viewer.role, member.viewer.seat)
        self._mind_the_clock()

    async def admit(self, peer: Peer, hello: Hello) -> Member:
        """Send the whole view and subscribe, as one step in the room's order."""
        async with self._turn:
            token = hello.token
            if not self._keys.admits(token):
                raise Unauthorized(NO_WAY_IN)
            peer.identified()
            if self._keys.invites(token):
                token = await self._seat_for(hello)
            viewer = self._keys.viewer(token)
            assert viewer
            self._members.check_room(watcher=viewer.seat is None)
            peer.send(self._welcome(viewer, token), welcome=True)
            member = Member(peer, viewer, token, hello.lease)
            self._members.add(member)
            self._log.debug("A %s came, seat %s.", viewer.role, viewer.seat)
            self._mind_the_clock()
            return member

    async def _seat_for(self, hello: Hello) -> str:
        if hello.join_key and (token := self._keys.token_for(hello.join_key)):
            return token
        if not hello.name or hello.name.isspace():
            raise NameRequired("This is an invite: give a name to take a seat.", field="name")
        self._members.check_room(watcher=False)
        try:
            join = AddSeat(hello.name, "player")
            outcome = resolve_for_server(self._game, self._table, self._chance, join.apply)
        except Refusal as full:
            raise Unavailable(full.message) from None
        seat = outcome.result["seat"]
        keys, token = self._keys.with_seat(seat, "player", hello.join_key)
        await self._commit(Cause(seat, "add_seat", {"name": hello.name}), outcome, keys)
        return token

    def _welcome(self, viewer: Viewer, token: str) -> JsonObject:
        seat = self._table.seats.get(viewer.seat or "")
        about = self._about | self._keys.links if viewer.role == "gm" else self._about
        return {
            "type": "welcome",
            "protocol": limits.PROTOCOL,
            "server": VERSION,
            "seat": {"id": viewer.seat, "name": seat and seat.name, "role": viewer.role},
            "token": token,
            "seq": self._seq,
            "state": table_view(self._game, self._table, viewer, about),
        }

    # Requests

    async def act(self, member: Member, request: Act) -> None:
        async with self._turn:
            if member.peer.dismissed:
                return
            keys = self._keys
            try:
                member.peer.send(await self._answer(member.viewer, request))
            finally:
                # After the ack, which may hold the sender's own new token.
                if self._keys is not keys:
                    self._dismiss_the_revoked(self._keys)

    async def history(self, member: Member, request: History) -> None:
        """The log only grows, so reading it takes no turn, and readers hold up no hit."""
        seq = self._seq
        result = await journal.history(self._store, self.claim.room, seq, member.viewer, request)
        member.peer.send(AckFrame(type="ack", id=request.id, seq=seq, result=result))

    async def _answer(self, by: Viewer, request: Act) -> AckFrame:
        """A new id costs no read: the store finds a repeated one as it commits."""
        try:
            cause, outcome, keys, token = await self._attempt(by, request)
        except (StoreError, Fenced):
            raise
        except Exception:
            # A resent action may be refused now only because it has already happened.
            if by.seat and not request.preview:
                earlier = await self._store.earlier(self.claim, by.seat, request.id)
                if earlier:
                    return self._repeat(request, earlier)
            raise
        if request.preview:
            patch = self._patch(by, outcome, self._keys, self._seq + 1, journal.now(), by.seat)
            result = {"ops": patch["ops"], "events": patch["events"]}
        elif earlier := await self._commit(cause, outcome, keys):
            return self._repeat(request, earlier)
        else:
            result = outcome.result | {"token": token} if token else outcome.result
        return AckFrame(type="ack", id=request.id, seq=self._seq, result=result)

    def _repeat(self, request: Act, earlier: LogRecord) -> AckFrame:
        ack = journal.repeated_ack(request, earlier)
        self._stats.duplicates += 1
        return ack

    async def _attempt(self, by: Viewer, request: Act) -> tuple[Cause, Outcome, Keys, str | None]:
        game = self._game
        action = read_action(game, by, request.action, request.args)
        deed = None
        if isinstance(action, Undo):
            deed = await journal.recall(self._store, self.claim.room, game, action.seq)
        outcome = resolve(
            game, self._table, by, action, self._chance, undoing=deed, preview=request.preview
        )
        undoable = not isinstance(action, AccessAction)
        cause = Cause(by.seat, request.action, request.args, request.id, undoable, deed)
        return cause, outcome, *self._keys.after(action, outcome.result)

    async def _commit(self, cause: Cause, outcome: Outcome, keys: Keys) -> LogRecord | None:
        """Store an outcome, adopt it and broadcast it, unless its id has an earlier entry."""
        seq, at = self._seq + 1, journal.now()
        viewers = audiences(outcome.changes, outcome.events)
        if keys is not self._keys:
            viewers.append(GM)
        # Made first: a bug in a game's view must not leave a stored action that nobody heard of.
        patches, frames = {}, {}
        for viewer in viewers:
            patches[viewer] = self._patch(viewer, outcome, keys, seq, at, cause.seat)
            frames[viewer] = orjson.dumps(patches[viewer])
        entry, parts = journal.records_of(seq, at, cause, outcome, patches)
        new_keys = None if keys is self._keys else keys.dump()
        began = perf_counter()
        if earlier := await self._store.commit(self.claim, entry, parts, new_keys):
            return earlier
        self._stats.committed(perf_counter() - began)
        clock = self._table.clock
        self._table, self._keys, self._seq = outcome.table, keys, entry.seq
        self._members.broadcast(frames)
        if self._table.clock is not clock:
            self._mind_the_clock()
        return None

    def _patch(
        self, viewer: Viewer, outcome: Outcome, keys: Keys, seq: int, at: str, by: str | None
    ) -> JsonObject:
        ops = ops_for(self._game, outcome.changes, viewer)
        if viewer.role == "gm" and keys is not self._keys:
            ops += diff(self._keys.links, keys.links, "/room")
        events = journal.told(outcome.events, viewer, seq, at, by)
        return {"type": "patch", "seq": seq, "ops": ops, "events": events}

    # The running clock

    def _mind_the_clock(self) -> None:
        if self._turn.closed:
            return
        self._ticker.follow(self._table.clock, attended=self._members.any_seated)
        if not self._guests and not self._table.clock.running:
            self._close(Unavailable("The room was idle; reconnect."))

    def _start_tick(self) -> None:
        task = asyncio.create_task(self._tick())
        self._ticks.add(task)
        task.add_done_callback(self._ticks.discard)

    async def _tick(self) -> None:
        with suppress(Farewell):
            async with self._turn:
                minutes, abandoned = self._ticker.take()
                try:
                    await self._advance(minutes, "as no seat is connected" if abandoned else None)
                except (StoreError, Fenced):
                    raise
                except Exception:
                    self._log.exception("The clock failed.")
                    await self._advance(0, "after an error in the server")
                self._mind_the_clock()

    async def _advance(self, minutes: int, why_stop: str | None) -> None:
        def step(play: AnyPlay) -> JsonObject:
            if minutes:
                pass_time(play, minutes)
            if why_stop:
                stop_clock(play, why_stop)
            return {}

        if minutes or why_stop:
            outcome = resolve_for_server(self._game, self._table, self._chance, step)
            await self._commit(
                Cause(None, "advance_time", {"minutes": minutes}), outcome, self._keys
            )

    # Closing

    async def _settle(self, trouble: Fenced | StoreError) -> None:
        """Trouble with the store closes the room: loading it again shows what was stored."""
        if isinstance(trouble, Fenced):
            await self._stand_down()
        else:
            self._log.error("The store failed, so the room is closed: %s.", trouble)
            self._stats.store_failures += 1
            self._close(Unavailable(STORE_DOWN))

    async def close(self, why: Farewell) -> None:
        """Finish the requests that are waiting, then send everyone away."""
        async with self._turn.order:
            self._close(why)

    async def stand_down(self) -> None:
        """Close because the room's epoch has changed."""
        async with self._turn.order:
            await self._stand_down()

    async def _stand_down(self) -> None:
        # Without readable keys nobody is told why; each finds out on reconnecting.
        with suppress(Exception):
            keys = await self._store.keys(self.claim.room)
            if keys is None:
                self._close(RoomDeleted("The host has deleted this room."))
            else:
                self._dismiss_the_revoked(Keys.load(keys))
        self._close(Unavailable("The room has moved or changed; reconnect."))

    def _dismiss_the_revoked(self, keys: Keys) -> None:
        revoked = [member for member in self._members if not keys.viewer(member.token)]
        self._members.dismiss(revoked, Revoked(REVOKED))

    def _close(self, why: Farewell) -> None:
        if not self._turn.closed:
            self._turn.closed = why
            self._ticker.stop()
            self._members.dismiss(list(self._members), why)
            self._on_close(self)
