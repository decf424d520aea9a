"""From a table and an action to the next table. Pure: the same inputs give the same outcome."""

from collections.abc import Callable
from math import inf
from typing import Any

from tablewire.protocol import Forbidden, Refusal, RuleViolation, UnknownAction
from tablewire.protocol.decoding import decode
from tablewire.protocol.frames import JsonObject
from tablewire.rules.access.permissions import check_args, check_role
from tablewire.rules.actions.clock import TooMuchFallsDue
from tablewire.rules.actions.turns.passing import perform
from tablewire.rules.engine.game import Game
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.chance import Chance, NoRolls
from tablewire.rules.kit.play import AnyPlay, Objection, Play
from tablewire.rules.parts.outcome import Outcome, RuleBug, finish
from tablewire.rules.state.past import Past
from tablewire.rules.state.sight import GM, Viewer
from tablewire.rules.state.table import Table


def read_action(game: Game[Any], by: Viewer, name: str, args: JsonObject) -> Action:
    kind = game.action(name)
    check_role(by, kind)
    if name not in game.all_actions:
        raise UnknownAction(f"{name} is a request of its own, and not an action.", field="action")
    return decode(kind, args)


def resolve(
    game: Game[Any],
    table: Table,
    by: Viewer,
    action: Action,
    chance: Chance,
    *,
    seq: int = 0,
    past: Past | None = None,
    preview: bool = False,
    most_steps: float = inf,
) -> Outcome:
    """Apply a seat's action whole, or raise a refusal. `past` is for `undo` and `amend`."""
    sees_all_in_full = check_args(by, action, table.characters, table.options)
    if preview and not sees_all_in_full:
        raise _no_preview()
    play: AnyPlay = Play(game, table, by, NoRolls(chance) if preview else chance)
    play.seq, play.past, play.steps_left = seq, past, most_steps
    try:
        result = perform(play, action)
    except Refusal as refusal:
        raise refusal_for(by, refusal, play) from None
    if not sees_all_in_full:
        result = {key: value for key, value in result.items() if isinstance(value, bool)}
    outcome = finish(play, table, result)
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
    return finish(play, table, step(play))


def _no_preview() -> Forbidden:
    return Forbidden("You may preview only what concerns characters whom you see in full.")


def refusal_for(by: Viewer, refusal: Refusal, play: AnyPlay) -> Exception:
    if play.rolled and not isinstance(refusal, TooMuchFallsDue):
        # Nothing is stored for a refusal, so the sender could try again until the roll suits.
        return RuleBug(f"An action was refused after a roll: {refusal}")
    if isinstance(refusal, Objection) and refusal.secret and by.sight(refusal.who) != "full":
        return RuleViolation(
            f"That cannot be done to {refusal.who.name} now; the GM can see why.",
            reason="not_possible",
        )
    return refusal
