"""Making a table from its parts, and finding what has changed in one."""

from collections.abc import Iterable, Iterator
from typing import Any

from tablewire.protocol.fields import UNSET
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts import PARTS
from tablewire.rules.state.table import Change, Options, Seat, Table


def new_table(game: AnyRulebook, options: Options, seats: dict[str, Seat]) -> Table:
    return Table({**table_from(game, ()).parts, "option": options, "seat": seats})


def table_from(game: AnyRulebook, entries: Iterable[tuple[str, str, Any]]) -> Table:
    """Build a table from each entry's part, key and value."""
    by_part: dict[str, dict[str, Any]] = {name: {} for name in PARTS}
    for part, key, entry in entries:
        by_part[part][key] = entry
    return Table({name: PARTS[name].assemble(game, found) for name, found in by_part.items()})


def changes_in(play: AnyPlay, before: Table) -> tuple[Change, ...]:
    old, new = before.parts, play.parts
    changes: list[Change] = []
    for name, part in PARTS.items():
        if old[name] is not new[name]:
            changes += part.changes(before, play)
    return tuple(changes)


def creation_of(table: Table) -> Iterator[Change]:
    """Give every entry of a table, as a change from nothing."""
    for part in PARTS.values():
        for key, entry in part.entries(part.of(table)).items():
            yield Change(part.name, key, UNSET, entry)
