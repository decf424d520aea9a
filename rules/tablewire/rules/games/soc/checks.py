"""Skill checks, and the two uses of Medicine."""

from typing import Annotated

from attrs import frozen

from tablewire.rules import (
    Action,
    Actor,
    Amount,
    Dice,
    JsonObject,
    Modifier,
    Objection,
    Size,
    Target,
    limits,
    plus,
    same_name,
)
from tablewire.rules.games.soc.dice import D6, D20
from tablewire.rules.games.soc.health import (
    BLEEDING,
    after_owed_save,
    conscious,
    heal,
    stop_bleeding,
)
from tablewire.rules.games.soc.sheet import Creature, Grant, Play, SkillName
from tablewire.rules.games.soc.temporary import grant
from tablewire.rules.games.soc.training import allow_practice

MEDICINE = "Medicine"
MEDICINE_DC = 15

MedicineModifier = Annotated[Modifier | None, "Left out, the actor's Medicine."]
CheckRoll = Annotated[D20 | None, "The d20."]


@frozen
class Check:
    """A d20 and a modifier against a DC. A natural 1 or 20 decides it."""

    roll: int
    modifier: int
    dc: int

    @property
    def total(self) -> int:
        return self.roll + self.modifier

    @property
    def passed(self) -> bool:
        return self.roll == 20 or (self.roll != 1 and self.total >= self.dc)


def make_check(
    play: Play,
    who: Creature,
    skill: str,
    dc: int,
    typed: int | None,
    modifier: int | None = None,
    toward: Creature | None = None,
) -> Check:
    die = play.roll(20, typed, who=who, purpose="check")
    check = Check(die, who.sheet.skill(skill) if modifier is None else modifier, dc)
    verdict = "passes" if check.passed else "fails"
    roll = f"a natural {check.roll}" if check.roll in (1, 20) else str(check.roll)
    total = f"{plus(check.modifier)} = {check.total}" if check.modifier else ""
    full = f"{verdict} a check of {skill}: {roll}{total} against DC {dc}"
    figures: JsonObject = {"skill": skill, "total": check.total, "dc": dc, "passed": check.passed}
    play.tell(who, "check", f"{verdict} a check", full, toward=toward, **figures)
    if check.roll == 1:
        allow_practice(play, who, skill)
    return check


@frozen
class SkillCheck(Action):
    """Roll a d20 and add the skill; meeting the DC passes. The result is `passed` and `total`."""

    permission = "actor"

    actor: Actor
    skill: SkillName
    dc: Amount
    roll: CheckRoll = None

    def apply(self, play: Play) -> JsonObject:
        who = play.alive(self.actor)
        if who.status != "up" and not same_name(self.skill, "Will"):
            full = f"fails a check of {self.skill}, being unconscious"
            play.tell(who, "check", "fails a check", full, skill=self.skill, passed=False)
            return {"passed": False, "total": None}
        check = make_check(play, who, self.skill, self.dc, self.roll)
        return {"passed": check.passed, "total": check.total}


@frozen
class Stabilize(Action):
    """Roll Medicine against 15 to stop a creature Dying and Bleeding.

    The result is `passed`.
    """

    permission = "actor"

    actor: Actor
    target: Target
    modifier: MedicineModifier = None
    roll: CheckRoll = None

    def apply(self, play: Play) -> JsonObject:
        medic, patient = conscious(play, self.actor), play.alive(self.target)
        if not _needs_stabilising(patient):
            raise Objection(patient, "not_dying", "is neither Dying nor Bleeding")
        survivor = after_owed_save(play, patient)
        if survivor is None or not _needs_stabilising(survivor):
            play.tell(medic, "passed_over", f"need not stabilise {patient.name}", on=patient)
            return {"passed": False}
        check = make_check(play, medic, MEDICINE, MEDICINE_DC, self.roll, self.modifier, patient)
        if not check.passed:
            play.tell(medic, "stabilize", f"fails to stabilise {patient.name}", on=patient)
            return {"passed": False}
        play.tell(medic, "stabilize", f"stabilises {patient.name}", on=patient)
        if stop_bleeding(play, survivor).status == "dying":
            play.tell(play.write(patient, "stable"), "stable", "is Stable, and still unconscious")
        return {"passed": True}


def _needs_stabilising(who: Creature) -> bool:
    return who.status == "dying" or who.condition(BLEEDING) is not None


@frozen
class Tend(Action):
    """An hour's care: a Medicine total of 15 heals 1d6, and each band of five above it 1d6 more.

    Each die also gives 1 temporary Energy. The result is `passed`.
    """

    permission = "actor"

    actor: Actor
    target: Target
    modifier: MedicineModifier = None
    roll: CheckRoll = None
    rolls: Annotated[tuple[D6, ...] | None, Size(0, limits.DICE), "The healing dice."] = None

    def apply(self, play: Play) -> JsonObject:
        medic = conscious(play, self.actor)
        modifier = medic.sheet.skill(MEDICINE) if self.modifier is None else self.modifier
        if self.roll is not None and (typed := Check(self.roll, modifier, MEDICINE_DC)).passed:
            _tending_dice(typed).check(self.rolls)
        patient = after_owed_save(play, play.alive(self.target))
        if patient is None:
            return {"passed": False}
        check = make_check(play, medic, MEDICINE, MEDICINE_DC, self.roll, modifier, patient)
        if not check.passed:
            play.tell(medic, "tend", f"tends {patient.name} in vain", on=patient)
            return {"passed": False}
        dice = _tending_dice(check).roll(play, self.rolls, who=medic, purpose="healing")
        plain = f"tends {patient.name}"
        full = f"{plain} for {len(dice)}d6: {' + '.join(map(str, dice))}"
        play.tell(medic, "tend", plain, full, on=patient)
        heal(play, patient, sum(dice))
        grant(play, patient, Grant(energy=len(dice)))
        return {"passed": True}


def _tending_dice(check: Check) -> Dice:
    # The author's fourth band runs from 30 to 35, one wider than the others.
    count = 4 if check.total == 35 else (check.total - 10) // 5
    return Dice.parse(f"{min(max(count, 1), limits.DICE)}d6")
