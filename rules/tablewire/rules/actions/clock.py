"""Rounds, combat and game time."""

import heapq
from typing import Annotated

from attrs import frozen

from tablewire.protocol import LimitReached, limits
from tablewire.protocol.constraints import Between
from tablewire.protocol.fields import Count
from tablewire.rules.actions.conditions import expire_conditions
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import Minutes, guards
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import counted


class TooMuchFallsDue(LimitReached):
    """The one refusal that may follow a roll: no die can change how much falls due."""


@frozen
class StartCombat(Action):
    """Start combat. The round keeps counting from where it is."""

    def apply(self, play: AnyPlay) -> None:
        play.announce("combat_started", "Combat goes on" if play.clock.combat else "Combat starts")
        play.set_clock(combat=True)


@frozen
class EndCombat(Action):
    """End combat."""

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
        play.announce("round_ended", f"Round {play.clock.round} ends", round=play.clock.round)
        self.wind_up(play)
        expire_conditions(play)
        play.set_clock(round=play.clock.round + 1)

    def wind_up(self, play: AnyPlay) -> None:
        """Do what the game does as a round ends, while `clock.round` is still that round."""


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
    game, end = play.game, play.clock.minutes + minutes
    agenda = [
        (due, order, who.id)
        for order, who in enumerate(play.living())
        if (due := game.next_due(play, who)) is not None
    ]
    heapq.heapify(agenda)
    steps = 0
    while agenda and agenda[0][0] <= end:
        if (steps := steps + 1) > limits.FALLING_DUE:
            raise TooMuchFallsDue("Too much would happen in that time; advance in shorter steps.")
        due, order, key = heapq.heappop(agenda)
        # An undo can bring back a character with something overdue.
        play.set_clock(minutes=max(due, play.clock.minutes))
        game.fall_due(play, play[key])
        game.settle(play, play[key])
        if play[key].status != game.dead and (then := game.next_due(play, play[key])) is not None:
            if then <= due:
                raise RuntimeError(f"{game.id}: fall_due left minute {then} still due.")
            heapq.heappush(agenda, (then, order, key))
    play.set_clock(minutes=end)
