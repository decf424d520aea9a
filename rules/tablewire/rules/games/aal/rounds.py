"""Initiative, and the end of a round: the whole venue's, or one fight's."""

from typing import Annotated

from attrs import frozen

from tablewire import rules
from tablewire.protocol import Stale
from tablewire.rules import Count, Initiative, Targets, guards
from tablewire.rules.games.aal.sheet import Person, Play
from tablewire.rules.games.aal.wounds import DEATH, worsen


@frozen
class RollInitiative(Initiative):
    """Give each target their Dexterity + Composure. No card is turned."""

    def initiative_of(self, play: Play, who: Person) -> tuple[float, str]:
        dexterity, composure = who.sheet.dexterity, who.sheet.composure
        return dexterity + composure, f"Dexterity {dexterity} + Composure {composure}"


@frozen
class EndRound(rules.EndRound):
    """End the round, in or out of combat. The conscious Wounded worsen by a step."""

    targets: Annotated[
        Targets | None, "One fight's characters: only they take a step, and the room's round stays."
    ] = None
    fight_rounds: Annotated[
        Count | None,
        guards("fight_rounds"),
        "With `targets`: refused if a round has ended for any of them since the clock showed this.",
    ] = None

    def apply(self, play: Play) -> None:
        if self.targets is None:
            super().apply(play)
            return
        self._guard(play, self.targets)
        play.set_clock(fight_rounds=play.clock.fight_rounds + 1)
        fighters = play.each(self.targets)
        for who in fighters:
            who = play.write(who, last_fight_round=play.clock.fight_rounds)
            play.tell(who, "fight_round_ended", "ends a round")
            _step(play, who)
        self.end_round_of(play, fighters)

    def _guard(self, play: Play, targets: tuple[str, ...]) -> None:
        """Another fight's round makes no tap stale."""
        play.guard("round", self.round)
        if self.fight_rounds is None or play.replaying:
            return
        for who in map(play.__getitem__, targets):
            if who.sheet.last_fight_round > self.fight_rounds:
                raise Stale(f"That round has ended already for {who.name}.", field="fight_rounds")

    def wind_up(self, play: Play) -> None:
        for who in play.living():
            _step(play, who)


def _step(play: Play, who: Person) -> None:
    if who.sheet.filled_this_round:
        play.write(who, filled_this_round=False)
        play.tell(who, "last_round", None, "has every box Lethal, and one round left to live")
    elif who.status == "wounded" and who.sheet.conscious and not who.prompt(DEATH):
        worsen(play, who)
