"""A client's live copy of a room."""

import asyncio
import re
import secrets
from base64 import b64decode
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, Self, TypeVar, cast
from weakref import WeakSet

import jsonpatch
from attrs import define, frozen

from tablewire.client.events import EventStream, Gap, HistoryReplaced, StreamItem
from tablewire.client.reconnecting import OutOfSync, ReconnectingSocket
from tablewire.client.rosters import import_file
from tablewire.protocol import BadMessage, EventView, Link, View, limits
from tablewire.protocol.fields import ID_PATTERN
from tablewire.protocol.frames import JsonObject, MarkView, OwnSeat, PresenceFrame

T = TypeVar("T")


@frozen
class Ack:
    """An accepted action. It is stored, and `table.state` already shows it."""

    seq: int
    result: JsonObject
    # The action had landed before: this answers a resend.
    duplicate: bool = False


class Table:
    """One seat at a room, or a watcher. `connect` makes one."""

    #: All that this seat may see. It changes in place, so copy what you want to keep.
    state: View
    seat: OwnSeat
    #: The seq that `state` has reached.
    seq: int

    def __init__(self) -> None:
        self.online = False
        self.holds_lease = False
        #: How often a reconnect has found that the host restored or imported the room.
        self.history_replacements = 0
        self.presence = PresenceFrame(type="presence", seats=[], watchers=0)
        self._streams: WeakSet[EventStream] = WeakSet()
        self._waiters: dict[asyncio.Future[Any], Callable[[], Any]] = {}
        self._connection: ReconnectingSocket

    @property
    def link(self) -> Link:
        """The link for coming back. After an invite, it is the new seat's own."""
        return self._connection.link

    async def act(self, action: str, /, *, action_id: str | None = None, **args: Any) -> Ack:
        """Send an action and wait for its ack, through any number of reconnects.

        Raises a `Refusal`. If you cancel the wait, the action may still land; to be able to ask
        again safely, even from another process, choose its `action_id` yourself.
        """
        _check_action_id(action_id)
        ack = await self._request("action", action_id, action=action, args=args)
        return Ack(ack["seq"], ack["result"], ack.get("duplicate", False))

    async def preview(self, action: str, /, **args: Any) -> JsonObject:
        """Give the `ops` and `events` that an action would cause, and change nothing."""
        ack = await self._request("action", action=action, args=args, preview=True)
        return cast(JsonObject, ack["result"])

    async def odds(
        self,
        action: str,
        /,
        *,
        repeat: int = 1,
        whole_round: bool = False,
        only: Sequence[str] | None = None,
        **args: Any,
    ) -> JsonObject:
        """Give how likely each status and health is after an action, and change nothing."""
        how = {"repeat": repeat, "whole_round": whole_round, "only": only}
        ack = await self._request("odds", None, action=action, args=args, **how)
        return cast(JsonObject, ack["result"])

    async def history(
        self, *, after: int | None = None, before: int | None = None, limit: int = 100
    ) -> tuple[list[EventView], bool]:
        """Give past events, oldest first, and whether there are more between the bounds."""
        result = (await self._request("history", after=after, before=before, limit=limit))["result"]
        return result["events"], result["more"]

    async def past_action(self, seq: int) -> JsonObject:
        """Give the `seq`, `at`, `action` and `args` of a logged action, as amended. GM only.

        For an amend, it is the action that was amended.
        """
        return cast(JsonObject, (await self._request("past_action", seq=seq))["result"])

    async def view_at(self, seq: int) -> View:
        """Give `state` as it was after a seq, with the secrecy that held then and no tokens."""
        return cast(View, (await self._request("view_at", seq=seq))["result"]["state"])

    async def fights(self) -> list[JsonObject]:
        """Give each fight's `start` and `end` seqs, times and `rounds`, oldest first."""
        return cast(list[JsonObject], (await self._request("fights"))["result"]["fights"])

    async def recap(
        self,
        fight: int | None = None,
        *,
        since: datetime | None = None,
        until: datetime | None = None,
        players: bool = False,
        format: str = "json",
    ) -> Any:
        """Give the story of the fight that held a seq, of a stretch, or else of the latest fight.

        It is a dict, or for `markdown` and `csv` a text. Times are local unless they have a zone.
        With `players`, it holds only what every player may see.
        """
        offset = (since or until or datetime.now()).astimezone().utcoffset() or timedelta()
        fields: JsonObject = {"since": _in_utc(since), "until": _in_utc(until), "format": format}
        fields |= {"fight": fight, "players": players, "utc_offset": offset // timedelta(minutes=1)}
        result = (await self._request("recap", **fields))["result"]
        return result["recap" if format == "json" else "text"]

    async def import_roster(
        self,
        data: bytes,
        *,
        templates: bool = False,
        dry_run: bool = False,
        skip_existing: bool = False,
        group: str | None = None,
        visibility: str | None = None,
        action_id: str | None = None,
    ) -> JsonObject:
        """As the GM, add all that a file lists or nothing, and give the report with its `seq`.

        A dry run's report has `rows` and `problems` instead. `action_id` is as for `act`.
        """
        _check_action_id(action_id)
        options: JsonObject = {"templates": templates, "dry_run": dry_run, "group": group}
        options |= {"skip_existing": skip_existing, "visibility": visibility}
        ack = await import_file(self._request, data, action_id or secrets.token_hex(12), options)
        return cast(JsonObject, ack["result"]) | {"seq": ack.get("seq")}

    async def export_roster(self, *, templates: bool = False, format: str = "csv") -> JsonObject:
        """As the GM, give a csv, tsv or xlsx file's bytes as `data`, with `count` and `notices`."""
        ack = await self._request("export_roster", templates=templates, format=format)
        return cast(JsonObject, ack["result"]) | {"data": b64decode(ack["result"]["data"])}

    def events(
        self, *, after: int | None = None, on_history_replaced: Callable[[], object] | None = None
    ) -> EventStream:
        """Follow events from now on, or from after a seq. None is missed or repeated.

        If the host restores an earlier copy of the room, the stream goes on with what has happened
        since, and seqs may go down. It calls `on_history_replaced` before giving those events.
        """
        stream = EventStream(self._read_gap, on_history_replaced)
        if after is not None and after < self.seq:
            stream._put(Gap(after, self.seq + 1))
        if self._connection.close_reason:
            stream._end(self._connection.close_reason)
        self._streams.add(stream)
        return stream

    async def wait_for(self, predicate: Callable[[View], T], timeout: float | None = 10) -> T:
        """Wait until `predicate(state)` is truthy, and give that value, or raise TimeoutError.

        It is tried now, after every frame, and on going offline.
        """
        async with asyncio.timeout(timeout):
            return await self._until(lambda: predicate(self.state))

    async def close(self) -> None:
        """Leave the room. Whatever is still waiting raises `Disconnected`."""
        await self._connection.close()

    @asynccontextmanager
    async def _connected(
        self,
        link: Link,
        hello: dict[str, str | None],
        heartbeat: float,
        on_frame: Callable[[str], object] | None,
    ) -> AsyncIterator[Self]:
        fields = {key: value for key, value in hello.items() if value is not None}
        fields.setdefault("join_key", secrets.token_urlsafe(18))
        self._connection = ReconnectingSocket(
            link, fields, _StateUpdater(self), heartbeat, on_frame
        )
        try:
            await self._until(lambda: self.online)
            yield self
        finally:
            await self.close()

    async def _request(
        self, kind: str, request_id: str | None = None, /, **fields: Any
    ) -> JsonObject:
        message = {"type": kind, "id": request_id or secrets.token_hex(12), **fields}
        return await self._connection.request(message)

    async def _read_gap(self, gap: Gap) -> tuple[list[EventView], bool]:
        after = gap.after
        if gap.later_than:
            after = await self._last_seq_until(datetime.fromisoformat(gap.later_than), gap.before)
        return await self.history(after=after, before=gap.before, limit=limits.HISTORY_EVENTS)

    async def _last_seq_until(self, time: datetime, before: int) -> int:
        more = True
        while more:
            events, more = await self.history(before=before, limit=limits.HISTORY_EVENTS)
            for event in reversed(events):
                if datetime.fromisoformat(event["at"]) <= time:
                    return event["seq"]
                before = event["seq"]
        return 0

    async def _until(self, test: Callable[[], T]) -> T:
        if value := test():
            return value
        if self._connection.close_reason:
            raise self._connection.close_reason
        waiter: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiters[waiter] = test
        try:
            return await waiter
        finally:
            del self._waiters[waiter]


def _in_utc(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z") if moment else None


def _check_action_id(action_id: str | None) -> None:
    if action_id is not None and not re.fullmatch(ID_PATTERN, action_id):
        raise BadMessage(f"action_id must match {ID_PATTERN}", field="id")


@define
class _StateUpdater:
    """Applies the frames of a table's connection to the table."""

    table: Table
    #: The latest entry of the history that this client knows. An older server gives no marks.
    seen: MarkView | None = None
    welcomed: bool = False

    def hello_fields(self) -> JsonObject:
        return {"seen": self.seen} if self.seen else {}

    def frame_received(self, frame: JsonObject) -> None:
        table = self.table
        match frame["type"]:
            case "welcome":
                self._welcome(frame)
            case "patch":
                self._apply(frame)
            case "presence":
                table.presence = cast(PresenceFrame, frame)
            case "lease":
                table.holds_lease = frame["held"]
        self._check_waiters()

    def went_offline(self) -> None:
        self.table.online = self.table.holds_lease = False
        self._check_waiters()

    def ended(self, error: Exception) -> None:
        self.went_offline()
        for stream in self.table._streams:
            stream._end(error)
        for waiter in self.table._waiters:
            if not waiter.done():
                waiter.set_exception(error)

    def _welcome(self, welcome: JsonObject) -> None:
        table = self.table
        if self.welcomed:
            self._publish_what_was_missed(welcome)
        table.state, table.seq, table.seat = welcome["state"], welcome["seq"], welcome["seat"]
        table.online = self.welcomed = True
        self.seen = welcome.get("mark")

    def _publish_what_was_missed(self, welcome: JsonObject) -> None:
        table, before = self.table, welcome["seq"] + 1
        if welcome.get("history_replaced") or welcome["seq"] < table.seq:
            table.history_replacements += 1
            self._publish(HistoryReplaced())
            if self.seen:
                self._publish(Gap(0, before, later_than=self.seen["at"]))
            return
        # The server vouches only for `seen`: the histories may have parted after that entry.
        after = self.seen["seq"] if self.seen else table.seq
        if after < welcome["seq"]:
            self._publish(Gap(after, before))

    def _apply(self, patch: JsonObject) -> None:
        if patch["seq"] != self.table.seq + 1:
            raise OutOfSync(f"seq {patch['seq']} came after {self.table.seq}")
        jsonpatch.apply_patch(self.table.state, patch["ops"], in_place=True)
        self.table.seq = patch["seq"]
        for event in patch["events"]:
            self._publish(event)
            if self.seen:
                self.seen = MarkView(seq=event["seq"], at=event["at"])

    def _publish(self, item: StreamItem) -> None:
        for stream in self.table._streams:
            stream._put(item)

    def _check_waiters(self) -> None:
        for waiter, test in self.table._waiters.items():
            if waiter.done():
                continue
            try:
                if value := test():
                    waiter.set_result(value)
            except Exception as error:
                waiter.set_exception(error)


@asynccontextmanager
async def connect(
    link: str | Link,
    *,
    name: str | None = None,
    join_key: str | None = None,
    lease: str | None = None,
    heartbeat: float = limits.PING_SECONDS,
    on_frame: Callable[[str], object] | None = None,
) -> AsyncIterator[Table]:
    """Join a room: `async with connect(link) as table`.

    An invite needs a `name`; with a `join_key` that you have saved, it reopens the same seat each
    time. `heartbeat` is the seconds between pings, and twice that in silence means reconnecting.
    `on_frame` is given the text of each frame received.

    Raises `Disconnected` or a `Refusal` if the first connection fails. After that the client
    reconnects by itself, until the server sends it away for good.
    """
    parsed = link if isinstance(link, Link) else Link.parse(link)
    hello = {"name": name, "join_key": join_key, "lease": lease}
    async with Table()._connected(parsed, hello, heartbeat, on_frame) as table:
        yield table
