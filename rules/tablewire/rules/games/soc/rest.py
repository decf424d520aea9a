"""The short rest and the night of rest."""

from typing import Annotated, Literal, get_args

from attrs import frozen

from tablewire.rules import (
    Action,
    Actor,
    Objection,
    PromptId,
    Size,
    Targets,
    end_condition,
    listed,
)
from tablewire.rules.games.soc.day import is_hunger
from tablewire.rules.games.soc.dice import D6
from tablewire.rules.games.soc.health import after_owed_save, heal, remove_marks, restore_energy
from tablewire.rules.games.soc.sheet import Creature, Grant, Play
from tablewire.rules.games.soc.temporary import grant
from tablewire.rules.games.soc.training import allow_practice

PICK = "pick_energy_die"
TOO_HUNGRY_DAYS = 2

EnergyDie = Literal["lowest", "middle", "highest"]


@frozen
class ShortRest(Action):
    """Once a day, roll 3d6: one die restores Energy, and the other two Health."""

    permission = "actor"

    actor: Actor
    rolls: Annotated[tuple[D6, ...] | None, Size(3, 3), "The three dice."] = None
    energy_die: Annotated[EnergyDie | None, "The die for Energy; left out, it is a prompt."] = None

    def apply(self, play: Play) -> None:
        who = play.alive(self.actor)
        _check_may_rest(play, who, who.sheet.short_rest_day, "a short rest")
        if who.prompt(PICK):
            raise Objection(who, "rest_unfinished", "has yet to pick the last short rest's die")
        if _too_hungry(play, who):
            return
        typed = self.rolls or (None, None, None)
        dice = sorted(play.roll(6, die, who=who, purpose="rest") for die in typed)
        who = play.write(who, short_rest_day=play.clock.day)
        rolled = listed(map(str, dice))
        play.tell(who, "short_rest", "takes a short rest", f"takes a short rest and rolls {rolled}")
        if self.energy_die:
            _recover(play, who, dice, self.energy_die)
        else:
            play.ask(who, PICK, f"Which of {rolled} restores Energy?", dice=dice)


@frozen
class PickEnergyDie(Action):
    """Choose which of a short rest's dice restores Energy."""

    permission = "actor"

    actor: Actor
    energy_die: EnergyDie
    prompt: PromptId = None

    def apply(self, play: Play) -> None:
        prompt = play.asked(play[self.actor], PICK, self.prompt)
        if who := after_owed_save(play, play.close(play[self.actor], prompt)):
            _recover(play, who, prompt.details["dice"], self.energy_die)


def _recover(play: Play, who: Creature, dice: list[int], energy_die: EnergyDie) -> None:
    energy = dice[get_args(EnergyDie).index(energy_die)]
    heal(play, who, sum(dice) - energy)
    restore_energy(play, who, energy)


@frozen
class NightRest(Action):
    """Refill Health and Energy, discard a mark and end conditions, once a day.

    Take it before `end_day`.
    """

    permission = "own"

    targets: Targets
    sleep_only: Annotated[
        bool, "Sleep adds 3 temporary Health and 2 Energy; otherwise one may Meditate or Train."
    ] = True

    def apply(self, play: Play) -> None:
        def check(who: Creature) -> None:
            _check_may_rest(play, who, who.sheet.night_rest_day, "a night of rest")

        for who in play.each(self.targets, check):
            if not _too_hungry(play, who):
                self._rest(play, who)

    def _rest(self, play: Play, who: Creature) -> None:
        sheet, today = who.sheet, play.clock.day
        play.tell(who, "night_rest", "rests for the night")
        if sheet.closer_to_death:
            count = sheet.closer_to_death if play.options.healing_clears_marks else 1
            remove_marks(play, who, count, "after a night of rest")
        for condition in who.conditions:
            if not is_hunger(condition):
                end_condition(play, who, condition, "after a night of rest")
        who = play.write(who, night_rest_day=today)
        if sheet.health < sheet.max_health:
            heal(play, who, sheet.max_health - sheet.health)
        if sheet.energy < sheet.max_energy:
            restore_energy(play, who, sheet.max_energy - sheet.energy)
        if self.sleep_only:
            grant(play, who, Grant(health=3, energy=2, last_day=today + 1))
        else:
            allow_practice(play, who)


def _check_may_rest(play: Play, who: Creature, last_taken: int | None, rest: str) -> None:
    if who.status == "dying":
        raise Objection(who, "dying", "is Dying and cannot rest until Stable or healed")
    if last_taken == play.clock.day:
        raise Objection(who, "already_rested", f"has had {rest} today", secret=True)


def _too_hungry(play: Play, who: Creature) -> bool:
    days = who.sheet.days_unfed
    if days >= TOO_HUNGRY_DAYS:
        plain = "gains nothing from resting"
        play.tell(who, "passed_over", plain, f"{plain} after {days} days unfed")
    return days >= TOO_HUNGRY_DAYS
