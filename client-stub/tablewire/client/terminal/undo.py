"""Which log entry `undo`, `redo` or `undo 12` means."""

from collections import OrderedDict

from tablewire.client.table import Table
from tablewire.client.terminal.words import ParseError
from tablewire.protocol import EventView, limits
from tablewire.protocol.frames import JsonObject

# Actions that log one of these cannot be undone.
_ACCESS_EVENTS = {"seat_added", "seat_reset", "seat_removed", "links_reset"}


_REMEMBERED_ENTRIES = 10_000


class ShownEntries:
    """The time of each log entry that was printed, since a restore can reuse an entry's seq."""

    def __init__(self, table: Table):
        self._table = table
        self._times: OrderedDict[int, str] = OrderedDict()

    def add(self, event: EventView) -> None:
        self._times[event["seq"]] = event["at"]
        self._times.move_to_end(event["seq"])
        if len(self._times) > _REMEMBERED_ENTRIES:
            self._times.popitem(last=False)

    async def time_of(self, seq: int) -> str | None:
        """Give an entry's time as it was printed, or if it never was, as the server has it."""
        if seq in self._times:
            return self._times[seq]
        if not 0 < seq <= self._table.seq:
            return None
        events, _ = await self._table.history(after=seq - 1, before=seq + 1)
        return events[0]["at"] if events else None


def takes_entry_time(schema: JsonObject) -> bool:
    return "seq" in schema["properties"] and "at" in schema["properties"]


def without_entry_time(action: JsonObject) -> JsonObject:
    """The terminal fills in `at` itself, so it is not typed, completed or listed in help."""
    schema = action["args"]
    if not takes_entry_time(schema):
        return action
    properties = {name: field for name, field in schema["properties"].items() if name != "at"}
    return action | {"args": schema | {"properties": properties}}


async def latest(table: Table, *, redo: bool) -> EventView:
    """Find the latest action, or undo, that still stands: anyone's for a GM, else one's own."""
    actions = await _recent_actions(table)
    undone = set()
    for seq, event in actions.items():
        if seq in undone:
            continue
        undone.add(event["data"].get("undoes"))
        mine = table.seat["role"] == "gm" or event["by"] == table.seat["id"]
        if mine and _is_undo(seq, actions) == redo:
            return event
    raise ParseError(f"There is nothing to {'redo' if redo else 'undo'}.")


async def _recent_actions(table: Table) -> dict[int, EventView]:
    """Give the first event of each action that could be undone, newest first."""
    first: dict[int, EventView] = {}
    before, more = None, True
    while more and len(first) < limits.UNDO_DEPTH:
        events, more = await table.history(before=before, limit=limits.HISTORY_EVENTS)
        for event in reversed(events):
            before = event["seq"]
            if event["by"]:
                first[before] = event
    return {seq: event for seq, event in first.items() if event["kind"] not in _ACCESS_EVENTS}


def _is_undo(seq: int, actions: dict[int, EventView]) -> bool:
    """An undo takes an action back; an undo of that, which is a redo, does not; and so on."""
    depth = 0
    while seq in actions and "undoes" in actions[seq]["data"]:
        seq, depth = actions[seq]["data"]["undoes"], depth + 1
    return depth % 2 == 1
