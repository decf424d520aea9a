"""What a seat may ask the odds of, as the table to start from and the moves to make on it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from attrs import frozen

from tablewire.protocol import BadArgs, Forbidden, Refusal, UnknownCharacter
from tablewire.protocol.quoting import quoted
from tablewire.protocol.requests import Odds
from tablewire.rules.access.permissions import check_args
from tablewire.rules.actions.turns.passing import end_turn, perform, start_turn
from tablewire.rules.corrections.amend import Amend
from tablewire.rules.corrections.undo import Undo
from tablewire.rules.engine.game import Game
from tablewire.rules.engine.resolve import read_action, refusal_for
from tablewire.rules.kit.action import Action, characters_named
from tablewire.rules.kit.kept import Kept
from tablewire.rules.kit.play import AnyPlay, tentatively
from tablewire.rules.odds.budget import Move
from tablewire.rules.parts.turns import ACTED, turn_order
from tablewire.rules.state.sight import GM, Viewer
from tablewire.rules.state.table import Options, Table, has_core_field


@frozen
class Question:
    game: Game[Any]
    by: Viewer
    table: Table
    moves: Sequence[Move]
    # Whether rounds or repeats go by, in which the saves that are owed already get rolled.
    takes_time: bool
    # The fallen who have a prompt as a round ends, which it may leave as it is.
    owing: Sequence[str]


def read_question(game: Game[Any], table: Table, by: Viewer, request: Odds) -> Question:
    action = _allowed_action(game, table, by, request)
    ends_the_round = request.action == "end_round"
    kept = _characters_kept(table, by, action, request)
    order = [who.id for who in turn_order(table) if by.sight(who) != "hidden"]
    start = Table({**table.parts, "character": {key: table.characters[key] for key in kept}})
    step: Move = partial(perform, action=action)
    if request.whole_round:
        step = partial(_end_round_only, action=action)
    elif ends_the_round:
        living = (key for key in order if table.characters[key].status != game.dead)
        if next(living, None) not in kept:
            step = partial(_end_round_only, action=action)
    first: Move = partial(_as_asked, step=step)
    again: Move = partial(_if_still_possible, step=step)
    before, after = _turns_around(start) if request.whole_round else ([], [])
    repeats = [*before, again, *after] * (request.repeat - 1)
    fallen = (who for who in start.characters.values() if ends_the_round and who.status != "up")
    return Question(
        game,
        by,
        start,
        moves=[*before, first, *after, *repeats],
        takes_time=ends_the_round or request.repeat > 1,
        owing=[who.id for who in fallen if who.prompts],
    )


def _allowed_action(game: Game[Any], table: Table, by: Viewer, request: Odds) -> Action:
    ends_the_round = request.action == "end_round"
    role = GM if ends_the_round and by.role == "player" else by
    action = read_action(game, role, request.action, request.args)
    options: Options = table.options
    if by.role != "gm" and has_core_field(type(options), "show_odds") and not options.show_odds:
        raise Forbidden("The GM has turned the odds off for players.")
    if isinstance(action, Undo | Amend):
        raise BadArgs("A correction has no odds; preview it instead.", field="action")
    if request.whole_round and not ends_the_round:
        raise BadArgs("whole_round is only for end_round.", field="whole_round")
    if not check_args(by, action, table.characters, options):
        raise _not_in_full()
    return action


def _characters_kept(table: Table, by: Viewer, action: Action, request: Odds) -> dict[str, None]:
    """A player's question is played without the hidden, and a round's end without secret sheets.

    Otherwise they would show in a refusal, or in how many samples the budget allows.
    """
    for key in request.only or ():
        if key not in table.characters or by.sight(table.characters[key]) == "hidden":
            raise UnknownCharacter(f"There is no character {quoted(key)}.", field="only")
    wanted = {*(request.only or table.characters), *(key for _, key in characters_named(action))}
    left_out = ("hidden", "summary") if request.action == "end_round" else ("hidden",)
    return {
        key: None
        for key, who in table.characters.items()
        if key in wanted and by.sight(who) not in left_out
    }


def _turns_around(table: Table) -> tuple[list[Move], list[Move]]:
    """Give one turn for each in the order: before the round's end or, if they have acted, after."""
    acted, now = ACTED.of(table), table.clock.round
    before: list[Move] = []
    after: list[Move] = []
    for who in turn_order(table) if table.clock.combat else ():
        (after if acted.get(who.id) == now else before).append(partial(_turn_of, key=who.id))
    return before, after


def _turn_of(play: AnyPlay, key: str) -> None:
    end_turn(play)
    if key in play.characters and play[key].status != play.game.dead:
        start_turn(play, play[key])


def _end_round_only(play: AnyPlay, action: Action) -> None:
    """End the round, and start nobody's turn: it would seem that all have had theirs."""
    acted = ACTED.of(play)
    ACTED.put(play, {**acted, **{who.id: play.clock.round + 1 for who in turn_order(play)}})
    perform(play, action)
    ACTED.put(play, acted)


def _as_asked(play: AnyPlay, step: Move) -> None:
    try:
        step(play)
    except Refusal as refusal:
        raise refusal_for(play.by, refusal, play) from None
    _check_sight(play)


def _if_still_possible(play: AnyPlay, step: Move) -> None:
    """A repeat has no guard. If it is refused, as when its target is dead, nothing happens."""
    play.kept = Kept(())
    tentatively(play, partial(step, play))
    _check_sight(play)


def _check_sight(play: AnyPlay) -> None:
    by = play.by
    if by.role != "gm" and any(by.sight(m) != "full" for e in play.events for m in e.mentions):
        raise _not_in_full()


def _not_in_full() -> Forbidden:
    return Forbidden("You may ask the odds only of what concerns characters whom you see in full.")
