"""An undo that moves the clock under conditions that were given since."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from tablewire.protocol import Refusal
from tablewire.rules.corrections.correction import Correction, work_out
from tablewire.rules.corrections.plan import Rewording
from tablewire.rules.corrections.reverting import table_with_values_back
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.past import Past
from tablewire.rules.state.table import Change, Character, Table


def with_conditions_redated(
    play: AnyPlay, past: Past, changes: Sequence[Change]
) -> Correction | None:
    """Give the target's taking back, if that differs from an undo only in when conditions end.

    A condition holds the round or minute at which it ends, and not that at which it was given. So
    only playing again can tell how much of it is left on the earlier clock.
    """
    if not any(change.part == "clock" for change in changes) or not _may_have_been_given(
        play, past
    ):
        return None
    try:
        correction = work_out(play, past, Rewording(), may_roll=False)
    except Refusal:
        return None
    undone, replayed = table_with_values_back(play, past.target, changes), correction.after.table
    if undone == replayed or correction.dropped or _undated(undone) != _undated(replayed):
        return None
    return correction


def _may_have_been_given(play: AnyPlay, past: Past) -> bool:
    return any(
        part == "character" and key in play.characters and play[key].conditions
        for entry in past.entries.values()
        if entry.seq > past.target.seq
        for part, key in entry.touches
    )


def _undated(table: Table) -> Mapping[str, Any]:
    def undated(who: Character[Any]) -> tuple[object, ...]:
        return evolve(who, conditions=()), [held.name for held in who.conditions]

    return {**table.parts, "character": {k: undated(who) for k, who in table.characters.items()}}
