"""Rounds, combat and game time."""

import heapq
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from attrs import evolve, frozen

from tablewire.protocol import LimitReached, limits
from tablewire.protocol.constraints import Between
from tablewire.protocol.fields import Count
from tablewire.rules.actions.conditions import RUN_OUT, end_condition, expire_conditions
from tablewire.rules.actions.turns.lasting import close_round, end_those_that, timed_conditions
from tablewire.rules.actions.turns.passing import end_turn
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import Minutes, guards
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import counted, round_shown
from tablewire.rules.state.table import Character, Until


class TooMuchFallsDue(LimitReached):
    """The one refusal that may follow a roll: no die can change how much falls due."""


@frozen
class StartCombat(Action):
    """Start combat, and give the turn to the first in the order."""

    def apply(self, play: AnyPlay) -> None:
        play.announce("combat_started", "Combat goes on" if play.clock.combat else "Combat starts")
        play.set_clock(combat=True)


@frozen
class EndCombat(Action):
    """End combat, and clear the turn order."""

    def apply(self, play: AnyPlay) -> None:
        play.announce("combat_ended", "Combat ends" if play.clock.combat else "There is no combat")
        play.set_clock(combat=False)


@frozen
class EndRound(Action):
    """End the round, in or out of combat."""

    round: Annotated[
        Count | None, guards("round"), "The round meant, so that two GMs end it once."
    ] = None

    def apply(self, play: AnyPlay) -> None:
        play.guard("round", self.round)
        end_turn(play)
        text = f"Round {round_shown(play.clock)} ends"
        play.announce("round_ended", text, round=play.clock.round)
        self.wind_up(play)
        close_round(play)
        expire_conditions(play)
        play.set_clock(round=play.clock.round + 1)

    def wind_up(self, play: AnyPlay) -> None:
        """Do what the game does as a round ends, while `clock.round` is still that round."""

    def end_round_of(self, play: AnyPlay, fighters: Iterable[Character[Any]]) -> None:
        """Do to some characters' conditions what a round's end does, while the room's goes on."""
        fighters = list(fighters)
        close_round(play, fighters)
        for who in fighters:
            for held in play[who.id].conditions:
                if held.last_round is not None and held.last_round <= play.clock.round:
                    end_condition(play, who, held, RUN_OUT)
            shortened = (
                held if held.last_round is None else evolve(held, last_round=held.last_round - 1)
                for held in play[who.id].conditions
            )
            play.put(evolve(play[who.id], conditions=tuple(shortened)))


@frozen
class AdvanceTime(Action):
    """Let game time pass. One long step does what many short ones do."""

    minutes: Minutes

    def apply(self, play: AnyPlay) -> None:
        advance_time(play, self.minutes)


@frozen
class RunClock(Action):
    """Have the server advance game time by itself, or stop it."""

    running: bool
    rate: Annotated[int, Between(1, limits.CLOCK_RATE), "Game minutes a real minute."] = 1

    def apply(self, play: AnyPlay) -> None:
        if self.running:
            play.set_clock(running=True, rate=self.rate)
            pace = counted(self.rate, "game minute")
            play.announce("clock_started", f"The clock runs at {pace} a minute", rate=self.rate)
        else:
            stop_clock(play)


def stop_clock(play: AnyPlay, why: str = "") -> None:
    play.set_clock(running=False)
    play.announce("clock_stopped", f"The clock stops{why and ', ' + why}")


def advance_time(play: AnyPlay, minutes: int) -> None:
    """Let game time pass and log that, as the action `advance_time` does."""
    text = f"{counted(minutes, 'minute')} {'passes' if minutes == 1 else 'pass'}"
    play.announce("time_passed", text, minutes=minutes)
    pass_time(play, minutes)


def pass_time(play: AnyPlay, minutes: int) -> None:
    """Jump from one thing that falls due to the next, so that empty minutes cost nothing."""
    end = play.clock.minutes + minutes
    everyone = enumerate(play.characters.values())
    agenda = [item for order, who in everyone if (item := _next_on_the_agenda(play, order, who))]
    heapq.heapify(agenda)
    steps = 0
    while agenda and agenda[0][0] <= end:
        if (steps := steps + 1) > limits.FALLING_DUE:
            raise TooMuchFallsDue("Too much would happen in that time; advance in shorter steps.")
        due, order, key, is_the_games = heapq.heappop(agenda)
        # An undo can bring back a character with something overdue.
        play.set_clock(minutes=max(due, play.clock.minutes))
        if is_the_games:
            play.game.fall_due(play, play[key])
        if play[key].conditions:
            end_those_that(play, partial(_is_due_by, due), [play[key]])
        play.game.settle(play, play[key])
        if item := _next_on_the_agenda(play, order, play[key]):
            if item[0] <= due:
                raise RuntimeError(f"{play.game.id}: fall_due left minute {item[0]} still due.")
            heapq.heappush(agenda, item)
    play.set_clock(minutes=end)


def _next_on_the_agenda(
    play: AnyPlay, order: int, who: Character[Any]
) -> tuple[int, int, str, bool] | None:
    """Give a character's next minute, place and id, and whether the game has anything due then."""
    games = None if who.status == play.game.dead else play.game.next_due(play, who)
    minutes = [games, *(until.minute for _, until in timed_conditions(who))]
    due = min((minute for minute in minutes if minute is not None), default=None)
    return None if due is None else (due, order, who.id, due == games)


def _is_due_by(minute: int, until: Until) -> bool:
    return until.minute is not None and until.minute <= minute
