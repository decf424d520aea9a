"""Games and the downtime between them."""

from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol import RuleViolation
from tablewire.rules import (
    Action,
    CharacterId,
    Count,
    Objection,
    Positive,
    Size,
    Target,
    guards,
    limits,
)
from tablewire.rules.games.aal.healing import kept_bruising, set_track, without_bruising
from tablewire.rules.games.aal.sheet import Play
from tablewire.rules.games.aal.track import clear

KeepBruising = Annotated[
    tuple[CharacterId, ...], Size(0, limits.CHARACTERS), "Those whose Bruising does not heal."
]
PeriodNumber = Annotated[
    Count | None, guards("period_number"), "The period that is ending, so that two GMs end it once."
]


@frozen
class EndGame(Action):
    """Begin a downtime and stop the clock. Bruising heals, and Medicine can help again.

    Bruising that is kept lasts into the next game.
    """

    keep_bruising: KeepBruising = ()
    period_number: PeriodNumber = None

    def apply(self, play: Play) -> None:
        play.guard("period_number", self.period_number)
        for who in play.living():
            if who.status == "wounded":
                because = "is Wounded, which treatment or death must settle before the game ends"
                raise Objection(who, "wounded", because)
        play.announce("game_ended", "A downtime begins, and the clock stops")
        _end_period(play, self.keep_bruising)
        play.set_clock(period="downtime", running=False)


@frozen
class StartGame(Action):
    """Begin a game and run the clock in real time. Medicine can help again.

    Bruising heals, except what `end_game` kept.
    """

    keep_bruising: KeepBruising = ()
    period_number: PeriodNumber = None

    def apply(self, play: Play) -> None:
        play.guard("period_number", self.period_number)
        play.announce("game_started", "A game begins, and the clock runs in real time")
        _end_period(play, self.keep_bruising)
        play.set_clock(period="game", running=True, rate=1)


@frozen
class DowntimeCare(Action):
    """In downtime, remove as much Lethal as the Storyteller decides."""

    target: Target
    amount: Positive

    def apply(self, play: Play) -> None:
        if play.clock.period != "downtime":
            raise RuleViolation(
                "Downtime care must wait until the game has ended.", reason="not_downtime"
            )
        who = play.alive(self.target)
        if not who.sheet.lethal:
            raise Objection(who, "nothing_to_treat", "has no Lethal damage")
        set_track(play, who, clear(who.sheet.injuries, "lethal", self.amount), "by downtime care")


def _end_period(play: Play, keep_bruising: tuple[str, ...]) -> None:
    for who in play.living():
        track = tuple(evolve(injury, treated=False) for injury in who.sheet.injuries)
        keeps_all = who.id in keep_bruising or who.status == "wounded"
        kept = who.sheet.bruising if keeps_all else kept_bruising(play, who)
        who = play.write(who, injuries=track, kept_bruising=kept)
        if who.sheet.bruising > kept:
            set_track(play, who, without_bruising(play, who, who.sheet.bruising), "between games")
    play.set_clock(period_number=play.clock.period_number + 1)
