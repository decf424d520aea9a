"""Which log entry `undo`, `redo` or `amend 12` means."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping

from attrs import define

from tablewire.client.table import Table
from tablewire.client.terminal.words import ParseError
from tablewire.protocol import EventView, limits
from tablewire.protocol.frames import JsonObject, StatusView

_REMEMBERED_ENTRIES = 10_000


@define
class ShownEntry:
    seq: int
    at: str
    by: str | None
    # Its first sentence.
    text: str
    status: StatusView | None


class ShownEntries:
    """Each log entry that was printed. Its time is kept, since a restore can reuse its seq."""

    def __init__(self, table: Table):
        self._table = table
        self._entries: OrderedDict[int, ShownEntry] = OrderedDict()

    def add(self, event: EventView) -> None:
        seq, known = event["seq"], self._entries.get(event["seq"])
        if known is None or known.at != event["at"]:
            entry = ShownEntry(seq, event["at"], event["by"], event["text"], event.get("status"))
            self._entries[seq] = entry
            self._entries.move_to_end(seq)
        for restated in event.get("restates", ()):
            if earlier := self._entries.get(restated["seq"]):
                earlier.status = restated["status"]
        if len(self._entries) > _REMEMBERED_ENTRIES:
            self._entries.popitem(last=False)

    def open_to(self, action: str) -> Iterator[ShownEntry]:
        """Give the entries that this seat could "undo" or "amend", the latest first."""
        seat = self._table.seat
        for entry in reversed(self._entries.values()):
            if not (status := entry.status):
                continue
            if seat["role"] == "gm":
                if status["undo"] if action == "undo" else status["amend"]:
                    yield entry
            elif action == "undo" and status["undo"] == "author" and entry.by == seat["id"]:
                yield entry

    async def time_of(self, seq: int) -> str | None:
        """Give an entry's time as it was printed, or if it never was, as the server has it."""
        if seq in self._entries:
            return self._entries[seq].at
        if not 0 < seq <= self._table.seq:
            return None
        events, _ = await self._table.history(after=seq - 1, before=seq + 1)
        return events[0]["at"] if events else None


def takes_entry_time(schema: JsonObject) -> bool:
    return "seq" in schema["properties"] and "at" in schema["properties"]


async def latest(table: Table, *, redo: bool) -> EventView:
    """Find the latest action, or undo, that still stands: anyone's for a GM, else one's own."""
    actions = await _recent_actions(table)
    for event in actions.values():
        if "status" not in event:
            raise ParseError("This server is an older one; give undo the action's number.")
        mine = table.seat["role"] == "gm" or event["by"] == table.seat["id"]
        if mine and event["status"]["undo"] and _is_undo(event, actions) == redo:
            return event
    raise ParseError(f"There is nothing to {'redo' if redo else 'undo'}.")


async def _recent_actions(table: Table) -> dict[int, EventView]:
    """Give an event of each action that is within an undo's reach, newest first."""
    found: dict[int, EventView] = {}
    before, more = None, True
    while more and len(found) < limits.UNDO_DEPTH:
        events, more = await table.history(before=before, limit=limits.HISTORY_EVENTS)
        for event in reversed(events):
            before = event["seq"]
            if event["by"]:
                found[before] = event
    return found


def _is_undo(event: EventView, actions: Mapping[int, EventView]) -> bool:
    """A `take back` has an undo's status, but whoever regrets one will type undo, not redo."""
    first = event
    while first["data"].get("undoes") in actions:
        first = actions[first["data"]["undoes"]]
    began_as_take_back = first["status"]["redo"] and "undoes" not in first["data"]
    return event["status"]["redo"] != began_as_take_back
