"""Closing a draft: settling the characters, and finding what changed."""

from collections.abc import Mapping

from attrs import define

from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.health_changes import add_untold_change
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.parts.placing import place_newcomers
from tablewire.rules.parts.tables import changes_in
from tablewire.rules.state.events import Event
from tablewire.rules.state.past import Draw, Revision
from tablewire.rules.state.standing import Standing
from tablewire.rules.state.table import Change, Table


class RuleBug(Exception):
    """A game broke one of the promises that the core makes for every game."""


@define
class Outcome:
    table: Table
    changes: tuple[Change, ...]
    events: tuple[Event, ...]
    result: JsonObject
    # These are as on `Play`.
    draws: tuple[Draw, ...]
    ids: Mapping[str, str]
    revisions: Mapping[int, Revision] | None
    restates: Mapping[int, Standing]


def finish(play: AnyPlay, before: Table, result: JsonObject) -> Outcome:
    # A correction's table comes from actions that were each settled as they were played.
    if play.revisions is None:
        if not play.undoing:
            place_newcomers(play, before)
        settle_draft(play, before)
    if play.untold:
        raise RuleBug("A roll was made that no event tells of.")
    for key, old in play.last_told.items():
        add_untold_change(play.game, play.events, old, play[key])
    return Outcome(
        Table(play.parts),
        changes_in(play, before),
        tuple(play.events),
        result,
        tuple(play.draws),
        play.ids,
        play.revisions,
        play.restates,
    )


def settle_draft(play: AnyPlay, before: Table) -> None:
    everyone = (
        (play.options is not before.options and play.options != before.options)
        or play.clock.combat != before.clock.combat
        or play.clock.minutes < before.clock.minutes
        or (play.undoing and play.clock != before.clock)
    )
    for key in list(play.characters if everyone else play.touched):
        if who := play.characters.get(key):
            play.game.settle(play, who)
