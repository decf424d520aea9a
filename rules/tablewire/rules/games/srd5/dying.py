"""Death saves, first aid, and waking in time."""

from typing import Annotated

from attrs import frozen

from tablewire import rules
from tablewire.rules import (
    Action,
    Actor,
    CharacterId,
    JsonObject,
    Modifier,
    Objection,
    PromptId,
    Target,
    counted,
    in_turn_order,
    plus,
)
from tablewire.rules.games.srd5 import health
from tablewire.rules.games.srd5.conditions import able
from tablewire.rules.games.srd5.d20 import (
    Advantage,
    Bonus,
    D20Test,
    Disadvantage,
    TypedD20,
    saving_throw,
)
from tablewire.rules.games.srd5.sheet import DECIDING_SAVES, Creature, Play

SAVE = "death_save"
SAVE_DC = 10
MEDICINE_DC = 10
HOUR = 60


@frozen
class DeathSave(Action):
    """Roll the death save that is owed: 10 succeeds, a 1 fails twice and a 20 gives 1 hit point."""

    permission = "actor"

    actor: Actor
    roll: TypedD20 = None
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    bonus: Bonus = None
    prompt: PromptId = None

    def apply(self, play: Play) -> None:
        who = play[self.actor]
        test = saving_throw(
            self.roll, self.bonus, advantage=self.advantage, disadvantage=self.disadvantage
        )
        _death_save(play, play.close(who, play.asked(who, SAVE, self.prompt)), test)


def _death_save(play: Play, who: Creature, test: D20Test) -> None:
    result = test.save(play, who, "death save")
    successes, failures = who.sheet.death_successes, who.sheet.death_failures
    if result.die == 20:
        verdict = "a natural 20"
    elif result.die == 1:
        verdict, failures = "a natural 1, which fails twice", min(failures + 2, DECIDING_SAVES)
    elif result.total >= SAVE_DC:
        verdict, successes = "a success", successes + 1
    else:
        verdict, failures = "a failure", failures + 1
    full = f"rolls {result.worked} on a death save, {verdict}"
    if result.die != 20:
        full += f": {successes} passed and {failures} failed"
    figures = {"total": result.total, "death_successes": successes, "death_failures": failures}
    play.tell(who, SAVE, "rolls a death save", full, on=None, toward=None, **figures)

    if result.die == 20:
        health.heal(play, who, 1)
    elif successes >= DECIDING_SAVES:
        health.stabilize(play, who)
    else:
        health.fail_saves(play, play.write(who, death_successes=successes), failures)


def owe_a_save(play: Play, who: Creature) -> None:
    """One that is still owed is rolled first, so that waiting cannot dodge it."""
    if who.status == "dying" and (overdue := who.prompt(SAVE)):
        _death_save(play, play.close(who, overdue), D20Test())
    who = play[who.id]
    if who.status != "dying":
        return
    if play.options.death_saves == "auto":
        _death_save(play, who, D20Test())
    else:
        play.ask(who, SAVE, "Roll a death save.")
        play.tell(who, "prompt", "owes a death save")


@frozen
class EndRound(rules.EndRound):
    """End the round, in or out of combat. The dying who take no turns owe a death save."""

    def wind_up(self, play: Play) -> None:
        for who in play.living():
            if not (play.clock.combat and in_turn_order(who)):
                owe_a_save(play, who)


@frozen(kw_only=True)
class Stabilize(Action):
    """Give first aid, a Medicine check at DC 10, to one who is dying or knocked out.

    The result is `success`.
    """

    permission = "actor"

    actor: Annotated[
        CharacterId | None, "Who gives it. With no actor and no roll, it simply works."
    ] = None
    target: Target
    modifier: Annotated[Modifier, "The actor's Medicine bonus."] = 0
    roll: TypedD20 = None
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    automatic: Annotated[bool, "It needs no check, as with a healer's kit or a spell."] = False

    def apply(self, play: Play) -> JsonObject:
        healer = able(play, self.actor) if self.actor else None
        patient = play.alive(self.target)
        if patient.status != "dying" and not patient.sheet.knocked_out:
            raise Objection(patient, "not_dying", "is not dying")
        success = self._tend(play, healer, patient)
        if success and patient.status == "dying":
            health.stabilize(play, patient)
        elif success:
            health.come_round(play, patient)
        return {"success": success}

    def _tend(self, play: Play, healer: Creature | None, patient: Creature) -> bool:
        if healer and self.automatic:
            play.tell(healer, "first_aid", f"gives first aid to {patient.name}", on=patient)
        elif healer:
            test = D20Test(
                typed=self.roll,
                advantage=self.advantage,
                disadvantage=self.disadvantage,
                modifier=self.modifier,
            )
            result = test.check(play, healer, "medicine")
            full = f"rolls {result.worked} for Medicine, against DC {MEDICINE_DC}"
            play.tell(healer, "medicine", None, full, toward=patient, total=result.total)
            success = result.total >= MEDICINE_DC
            verb = "gives first aid to" if success else "fails to help"
            play.tell(healer, "first_aid", f"{verb} {patient.name}", on=patient)
            return success
        elif self.roll and not self.automatic:
            total = play.roll(20, self.roll, who=patient, purpose="medicine") + self.modifier
            plain = "gets first aid" if total >= MEDICINE_DC else "is not helped by first aid"
            full = f"{plain}: {self.roll}{plus(self.modifier)} against DC {MEDICINE_DC}"
            play.tell(patient, "first_aid", plain, full, total=total)
            return total >= MEDICINE_DC
        else:
            play.tell(patient, "first_aid", "gets first aid")
        return True


def next_waking(play: Play, who: Creature) -> int | None:
    """The d4 is rolled after the first hour, however the creature came to be stable."""
    since = who.sheet.out_since
    return None if since is None else since + HOUR * (who.sheet.hours_out or 1)


def wake_in_time(play: Play, who: Creature) -> None:
    if who.sheet.knocked_out:
        play.tell(who, "woke", "comes round")
        health.come_round(play, who)
        return
    if who.sheet.hours_out is None:
        hours = play.roll(4, who=who, purpose="waking")
        who = play.write(who, hours_out=hours)
        full = f"needs {counted(hours, 'hour')} in all to wake, by 1d4"
        play.tell(who, "waking", None, full, hours=hours)
    if (next_waking(play, who) or 0) <= play.clock.minutes:
        health.heal(play, who, 1, " with time")
