"""A JSON file of one creature or many, from any of the programs that we know."""

from typing import Any

import orjson

from tablewire.protocol import LimitReached, limits
from tablewire.protocol.quoting import printable
from tablewire.server.rosters.cells import is_no_value
from tablewire.server.rosters.formats.creatures import Creature, at
from tablewire.server.rosters.formats.foundry import read_actor
from tablewire.server.rosters.formats.statblocks import (
    read_improved_initiative,
    read_open5e,
    saved_statblocks,
)
from tablewire.server.rosters.headings import SHEET, Headings
from tablewire.server.rosters.roster import (
    Cell,
    Problem,
    Roster,
    Row,
    too_many_rows,
    unreadable,
)

_READERS = {
    "foundry": read_actor,
    "improved_initiative": read_improved_initiative,
    "open5e": read_open5e,
}
_MOST_NOTICES = 10
_KNOWN = "a Foundry actor, an Improved Initiative statblock or an Open5e creature"


def read_json(text: str, headings: Headings) -> Roster:
    entries = _entries(_parsed(text))
    if len(entries) > limits.TEMPLATES:
        raise too_many_rows()
    roster = Roster("", unit="entry")
    for number, entry in enumerate(entries, 1):
        for name, read in _READERS.items():
            if creature := read(entry):
                roster.format = roster.format or name
                roster.add(_row(number, creature, headings, roster))
                break
        else:
            roster.problems.append(Problem(number, None, f"is not {_KNOWN}"))
    if not roster.rows:
        raise unreadable(f"The file is JSON, but nothing in it is {_KNOWN}.")
    return roster


def _parsed(text: str) -> Any:
    # Parsing holds the interpreter, and so every room, for as long as these take to make.
    if text.count("[") + text.count("{") > limits.ROSTER_OBJECTS:
        raise LimitReached(f"The file has more than {limits.ROSTER_OBJECTS:,} lists and objects.")
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise unreadable(
            f"The file is not whole JSON: {error.msg}, at line {error.lineno}, "
            f"column {error.colno}."
        ) from None


def _entries(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    if isinstance(page := at(document, "results"), list):
        return page
    return list(saved_statblocks(document)) or [document]


def _row(number: int, creature: Creature, headings: Headings, roster: Roster) -> Row:
    """Keep what this game's sheet has a field for."""
    cells = creature.cells
    if is_no_value(cells["max"].value):
        roster.problems.append(Problem(number, cells["max"], "is missing, so there is no health"))
    if "value" in cells:
        kept = {
            name: one.value for name, one in creature.figures.items() if name in headings.schemas
        }
        creature.limit_health(kept.get("max_hp_raised", 0) - kept.get("max_hp_lowered", 0))
    for figure in ("max", "value", "temp"):
        if figure in cells and ("temp" if figure == "temp" else "max") not in headings.bar:
            roster.leave_unused(cells.pop(figure).column)
    for field, cell in creature.figures.items():
        if field in headings.schemas:
            cells[SHEET + field] = cell
        else:
            roster.leave_unused(field.replace("_", " "))
    if creature.riders:
        cells["note"] = Cell("note", "\n".join(creature.riders))
    name = str(cells["name"].value)[: limits.NAME_LENGTH]
    if cells["name"].value:
        roster.names[number] = name
    for notice, about in creature.notices[:_MOST_NOTICES]:
        if about is None or about in headings.schemas:
            roster.notices.append(printable(f"{name} {notice}."))
    return Row(number, cells)
