"""Starting and ending turns."""

from typing import Any

from attrs import evolve

from tablewire.protocol.frames import JsonObject
from tablewire.rules.actions.turns.lasting import close_round, deal_ongoing, end_those_that
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.parts.turns import ACTED, TURN, turn_order, whose_turn
from tablewire.rules.state.table import Character, Clock, Turn, has_core_field


def perform(play: AnyPlay, action: Action) -> JsonObject:
    """Apply an action, and then keep the turns in step with the clock.

    Going by the clock makes turns work with a game's own `start_combat` or `end_round` too.
    """
    clock = play.clock
    result = action.apply(play) or {}
    if play.clock is not clock and not play.undoing and play.revisions is None:
        _follow_the_clock(play, clock)
    return result


def next_to_act(play: AnyPlay) -> Character[Any] | None:
    """Give the first in the order who has not had a turn, however the order has changed."""
    for key in list(play.touched):
        if key in play.characters:
            play.game.settle(play, play[key])
    # All are asked, and not just up to the first, so that a roll call has everybody.
    able = [who for who in _yet_to_act(play) if not _counts_as_dead(play, who)]
    return able[0] if able else None


def give_missed_turns(play: AnyPlay) -> None:
    """One whom a correction has kept alive had no press of Next, but still suffers and recovers."""
    for who in _yet_to_act(play):
        if who.id in play.characters and play[who.id].status != play.game.dead:
            start_turn(play, play[who.id])
            end_turn(play)


def _yet_to_act(play: AnyPlay) -> list[Character[Any]]:
    acted, now = ACTED.of(play), play.clock.round
    return [who for who in turn_order(play) if acted.get(who.id) != now]


def _counts_as_dead(play: AnyPlay, who: Character[Any]) -> bool:
    really = who.status == play.game.dead
    if play.roll_call is None:
        return really
    return play.roll_call.is_dead(play.clock.round, who.id, really=really)


def start_turn(play: AnyPlay, who: Character[Any]) -> None:
    """What a turn's start brings happens once a round, even if the turn is given again."""
    acted, now = ACTED.of(play), play.clock.round
    if acted.get(who.id) == now:
        TURN.put(play, evolve(TURN.of(play), current=who.id))
        play.tell(who, "turn_started", "has the turn again")
        return
    TURN.put(play, Turn(who.id, TURN.of(play).count + 1))
    ACTED.put(play, {**acted, who.id: now})
    play.tell(who, "turn_started", "has the turn")
    deal_ongoing(play, who)
    end_those_that(play, lambda until: until.turn_of == who.id and until.at == "start")
    if play[who.id].status != play.game.dead:
        play.game.start_turn(play, play[who.id])


def end_turn(play: AnyPlay) -> None:
    who, turn = whose_turn(play), TURN.of(play)
    if turn.current is not None:
        TURN.put(play, evolve(turn, current=None))
    if who is None:
        return
    if who.status != play.game.dead:
        play.game.end_turn(play, who)
    end_those_that(
        play,
        lambda until: until.turn_of == who.id and until.at == "end" and until.given_in < turn.count,
    )


def _follow_the_clock(play: AnyPlay, was: Clock) -> None:
    clock = play.clock
    is_new_round, is_new_fight = clock.round > was.round, clock.combat and not was.combat
    if is_new_round and not play.round_closed:
        end_turn(play)
        close_round(play)
    if has_core_field(type(clock), "combat_round"):
        counted = 1 if is_new_fight else was.combat_round + clock.round - was.round
        play.set_clock(combat_round=counted if clock.combat else 0)
    if was.combat and not clock.combat:
        _clear_the_order(play)
    elif clock.combat and (is_new_round or is_new_fight) and (first := next_to_act(play)):
        start_turn(play, first)


def _clear_the_order(play: AnyPlay) -> None:
    end_turn(play)
    end_those_that(play, lambda until: until.turn_of is not None)
    for who in list(play.characters.values()):
        if who.initiative is not None:
            play.put(evolve(who, initiative=None))
    ACTED.put(play, {})
