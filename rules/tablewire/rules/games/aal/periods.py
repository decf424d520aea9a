"""Games and the downtime between them."""

from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol import RuleViolation
from tablewire.rules import Action, CharacterId, Objection, Positive, Size, Target, limits
from tablewire.rules.games.aal.healing import set_track
from tablewire.rules.games.aal.sheet import Play
from tablewire.rules.games.aal.track import clear

KeepBruising = Annotated[
    tuple[CharacterId, ...], Size(0, limits.CHARACTERS), "Those whose Bruising does not heal."
]


@frozen
class EndGame(Action):
    """Begin a downtime and stop the clock. Bruising heals, and Medicine can help again."""

    keep_bruising: KeepBruising = ()

    def apply(self, play: Play) -> None:
        for who in play.living():
            if who.status == "wounded":
                because = "is Wounded, which treatment or death must settle before the game ends"
                raise Objection(who, "wounded", because)
        play.set_clock(period="downtime", running=False)
        play.announce("game_ended", "A downtime begins, and the clock stops")
        _new_period(play, self.keep_bruising)


@frozen
class StartGame(Action):
    """Begin a game and run the clock in real time. Bruising heals, and Medicine can help again."""

    keep_bruising: KeepBruising = ()

    def apply(self, play: Play) -> None:
        play.set_clock(period="game", running=True, rate=1)
        play.announce("game_started", "A game begins, and the clock runs in real time")
        _new_period(play, self.keep_bruising)


@frozen
class DowntimeCare(Action):
    """In downtime, remove as much Lethal as the Storyteller decides."""

    target: Target
    amount: Positive

    def apply(self, play: Play) -> None:
        if play.clock.period != "downtime":
            raise RuleViolation("Downtime care must wait for end_game.", reason="not_downtime")
        who = play.alive(self.target)
        if not who.sheet.lethal:
            raise Objection(who, "nothing_to_treat", "has no Lethal damage")
        set_track(play, who, clear(who.sheet.injuries, "lethal", self.amount), "by downtime care")


def _new_period(play: Play, keep_bruising: tuple[str, ...]) -> None:
    for who in play.living():
        track = tuple(evolve(injury, treated=False) for injury in who.sheet.injuries)
        who = play.write(who, injuries=track)
        if who.sheet.bruising and who.id not in keep_bruising and who.status != "wounded":
            set_track(play, who, clear(track, "bruising", who.sheet.bruising), "between games")
