"""From a table and an action to the next table. Pure: the same inputs give the same outcome."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any

from attrs import frozen

from tablewire.protocol import Forbidden, Refusal, RuleViolation
from tablewire.protocol.decoding import decode
from tablewire.protocol.frames import JsonObject
from tablewire.rules.access.permissions import check_args, check_role
from tablewire.rules.actions.clock import TooMuchFallsDue
from tablewire.rules.engine.game import Game
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.chance import Chance, NoRolls
from tablewire.rules.kit.play import AnyPlay, Objection, Play
from tablewire.rules.parts.tables import changes_in
from tablewire.rules.state.events import Event
from tablewire.rules.state.past import Draw, PastAction
from tablewire.rules.state.sight import GM, Viewer
from tablewire.rules.state.table import Change, Table


class RuleBug(Exception):
    """A game broke one of the promises that the core makes for every game."""


@frozen
class Outcome:
    table: Table
    changes: tuple[Change, ...]
    events: tuple[Event, ...]
    result: JsonObject
    draws: tuple[Draw, ...]
    # As `Play.ids`.
    ids: Mapping[str, str]


def read_action(game: Game[Any], by: Viewer, name: str, args: JsonObject) -> Action:
    kind = game.action(name)
    check_role(by, kind)
    return decode(kind, args)


def resolve(
    game: Game[Any],
    table: Table,
    by: Viewer,
    action: Action,
    chance: Chance,
    *,
    undoing: PastAction | None = None,
    preview: bool = False,
    most_steps: float = inf,
) -> Outcome:
    """Apply a seat's action whole, or raise a refusal. `undoing` is what an undo names."""
    sees_all_in_full = check_args(by, action, table.characters, table.options)
    if preview and not sees_all_in_full:
        raise _no_preview()
    play: AnyPlay = Play(game, table, by, NoRolls(chance) if preview else chance)
    play.undoing, play.steps_left = undoing, most_steps
    try:
        result = action.apply(play) or {}
    except Refusal as refusal:
        raise _refusal_for(by, refusal, play) from None
    if not sees_all_in_full:
        result = {key: value for key, value in result.items() if isinstance(value, bool)}
    outcome = _finish(play, table, result)
    if preview and any(by.sight(m) != "full" for event in outcome.events for m in event.mentions):
        raise _no_preview()
    return outcome


def resolve_for_server(
    game: Game[Any],
    table: Table,
    chance: Chance,
    step: Callable[[AnyPlay], JsonObject],
    most_steps: float = inf,
) -> Outcome:
    """Apply a step that no seat sent: a player joining, or the clock ticking."""
    play: AnyPlay = Play(game, table, GM, chance)
    play.steps_left = most_steps
    return _finish(play, table, step(play))


def _no_preview() -> Forbidden:
    return Forbidden("You may preview only what concerns characters whom you see in full.")


def _refusal_for(by: Viewer, refusal: Refusal, play: AnyPlay) -> Exception:
    if play.rolled and not isinstance(refusal, TooMuchFallsDue):
        # Nothing is stored for a refusal, so the sender could try again until the roll suits.
        return RuleBug(f"An action was refused after a roll: {refusal}")
    if isinstance(refusal, Objection) and refusal.secret and by.sight(refusal.who) != "full":
        return RuleViolation(
            f"That cannot be done to {refusal.who.name} now; the GM can see why.",
            reason="not_possible",
        )
    return refusal


def _finish(play: AnyPlay, before: Table, result: JsonObject) -> Outcome:
    settle_everyone = (
        (play.options is not before.options and play.options != before.options)
        or play.clock.combat != before.clock.combat
        or play.clock.minutes < before.clock.minutes
    )
    for key in list(play.characters if settle_everyone else play.touched):
        if who := play.characters.get(key):
            play.game.settle(play, who)
    if play.untold:
        raise RuleBug("A roll was made that no event tells of.")
    after = Table(play.parts)
    changes = changes_in(play, before)
    return Outcome(after, changes, tuple(play.events), result, tuple(play.draws), play.ids)
