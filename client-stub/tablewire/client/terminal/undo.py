"""Which seq a bare `undo` or `redo` means."""

from tablewire.client.table import Table
from tablewire.client.terminal.words import ParseError
from tablewire.protocol import EventView, limits

# Actions that log one of these cannot be undone.
_ACCESS_EVENTS = {"seat_added", "seat_reset", "seat_removed", "links_reset"}


async def latest(table: Table, *, redo: bool) -> int:
    """Find the latest action, or undo, that still stands: anyone's for a GM, else one's own."""
    actions = await _recent_actions(table)
    undone = set()
    for seq, event in actions.items():
        if seq in undone:
            continue
        undone.add(event["data"].get("undoes"))
        mine = table.seat["role"] == "gm" or event["by"] == table.seat["id"]
        if mine and _is_undo(seq, actions) == redo:
            return seq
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
