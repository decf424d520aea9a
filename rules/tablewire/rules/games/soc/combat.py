"""Hits, healing, attacks and the end of a round."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from attrs import Factory, frozen

from tablewire import rules
from tablewire.protocol import BadArgs
from tablewire.rules import (
    TARGETS_CHOICE,
    Action,
    Actor,
    Amount,
    CharacterId,
    Dice,
    DiceText,
    InitiativeBySides,
    JsonObject,
    Modifier,
    Objection,
    Positive,
    PromptId,
    Size,
    Target,
    Targets,
    limits,
    plus,
    round_shown,
)
from tablewire.rules.games.soc.dice import D4, D20, AnyDie
from tablewire.rules.games.soc.health import (
    BLEEDING,
    SAVE,
    after_owed_save,
    conscious,
    death_save,
    heal,
    hurt,
)
from tablewire.rules.games.soc.sheet import Creature, Play, use_grants


@frozen
class Damage(Action):
    """Take temporary Health and then Health. A hit on a Dying or Stable creature is one mark."""

    permission = "own"
    targeting = True
    ongoing_defaults: ClassVar = {"attack": False}

    targets: Targets
    amount: Amount
    attack: Annotated[bool, "Whether it is a hit that has landed; a fall or poison is not."] = True

    def apply(self, play: Play) -> None:
        for target in play.each(self.targets):
            if who := after_owed_save(play, target) if self.attack else target:
                hurt(play, who, self.amount, attack=self.attack)


@frozen
class Heal(Action):
    """Return lost Health cards. Any healing wakes the Dying and the Stable, and ends Bleeding."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Amount

    def apply(self, play: Play) -> None:
        for target in play.each(self.targets):
            if who := after_owed_save(play, target) if self.amount else target:
                heal(play, who, self.amount)


@frozen
class Attack(Action):
    """Roll against the target's defence, and on a hit roll damage. The attacker wins a tie.

    The result is `hit` and `critical`.
    """

    permission = "actor"
    targeting = True

    actor: Actor
    target: Target
    dice: Annotated[DiceText, "The damage, such as 2d6+1."]
    modifier: Annotated[Modifier, "Added to the attacker's d20."] = 0
    defence: Annotated[Modifier | None, TARGETS_CHOICE, "Added to the defender's d20."] = None
    roll: Annotated[D20 | None, "The attacker's d20."] = None
    defence_roll: Annotated[D20 | None, TARGETS_CHOICE, "The defender's d20."] = None
    rolls: Annotated[
        tuple[AnyDie, ...] | None,
        Size(0, 2 * limits.DICE),
        "The damage dice; twice as many with a `roll` of 20.",
    ] = None

    def apply(self, play: Play) -> JsonObject:
        attacker, target = conscious(play, self.actor), play.alive(self.target)
        dice = Dice.parse(self.dice)
        (dice.twice() if self.roll == 20 else dice).check(self.rolls)

        roll = play.roll(20, self.roll, who=attacker, purpose="attack")
        full = f"rolls {_summed(roll, self.modifier)} to attack"
        play.tell(attacker, "attack_roll", None, full, toward=target, total=roll + self.modifier)
        defender = target if roll == 1 else after_owed_save(play, target)
        if defender is None:
            return {"hit": False, "critical": False}
        hit, why = self._lands(play, roll, defender)
        verdict = f"{'hits' if hit else 'misses'} {target.name}"
        play.tell(attacker, "attack", verdict, f"{verdict}: {why}", on=target, hit=hit)
        critical = roll == 20
        play.forget_rolls(hit, critical)
        if hit:
            self._wound(play, attacker, defender, dice.twice() if critical else dice)
        return {"hit": hit, "critical": critical}

    def _lands(self, play: Play, roll: int, defender: Creature) -> tuple[bool, str]:
        if roll == 1:
            return False, "a natural 1"
        if roll == 20:
            return True, "a natural 20, which rolls the damage dice twice"
        if defender.status != "up":
            return True, "the unconscious cannot defend"
        defence_roll = play.roll(20, self.defence_roll, who=defender, purpose="defence")
        bonus = self.defence or 0
        attack, defence = roll + self.modifier, defence_roll + bonus
        full = f"rolls {_summed(defence_roll, bonus)} to defend"
        play.tell(defender, "defence_roll", None, full, total=defence)
        tie = ", and a tie goes to the attacker" if attack == defence else ""
        return attack >= defence, f"{attack} against {defence}{tie}"

    def _wound(self, play: Play, attacker: Creature, defender: Creature, dice: Dice) -> None:
        rolls = dice.roll(play, self.rolls, who=attacker, purpose="damage")
        if rolls:
            full = f"rolls {dice.worked(rolls)} for damage"
            play.tell(attacker, "damage_roll", None, full, toward=defender)
        hurt(play, defender, max(0, dice.total(rolls)), attack=True)


def _summed(roll: int, bonus: int) -> str:
    return f"{roll}{plus(bonus)} = {roll + bonus}" if bonus else str(roll)


@frozen
class SpendEnergy(Action):
    """Spend temporary Energy and then Energy."""

    permission = "actor"

    actor: Actor
    amount: Positive

    def apply(self, play: Play) -> None:
        who = conscious(play, self.actor)
        sheet = who.sheet
        temporary = min(sheet.temporary("energy"), self.amount)
        energy = sheet.energy - (self.amount - temporary)
        if energy < 0:
            has = f"has only {sheet.energy + temporary} Energy; a rest restores it"
            raise Objection(who, "not_enough_energy", has)
        play.write(who, energy=energy, grants=use_grants(sheet.grants, "energy", temporary))
        first = f"temporary Energy pays {temporary}, " if temporary else ""
        full = f"spends {self.amount} Energy: {first}Energy {sheet.energy} → {energy}"
        play.tell(who, "energy", "spends Energy", full, amount=-self.amount, energy=energy)


@frozen
class RollInitiative(InitiativeBySides):
    """Put the targets in the turn order by side. Nobody rolls: the GM says which side starts."""


@frozen
class EndRound(rules.EndRound):
    """End the round, in or out of combat: the Bleeding lose 1d4, and then the Dying roll saves."""

    saves: Annotated[Mapping[CharacterId, D20], "Death saves, by character."] = Factory(dict)
    bleed_rolls: Annotated[Mapping[CharacterId, D4], "Bleeding, by character."] = Factory(dict)

    def wind_up(self, play: Play) -> None:
        self._check_typed_dice(play)
        for who in play.living():
            after_owed_save(play, who)
        for who in play.living():
            if who.condition(BLEEDING):
                loss = play.roll(4, self.bleed_rolls.get(who.id), who=who, purpose="bleed")
                play.tell(who, "bleed", "bleeds", f"bleeds: {loss} on 1d4")
                hurt(play, who, loss, attack=False)
                play.forget_rolls("bleeding", who.id)
        for who in play.living():
            if who.status != "dying":
                continue
            if who.id in self.saves or play.options.death_saves == "auto":
                death_save(play, who, self.saves.get(who.id))
                play.forget_rolls("saves", who.id)
            else:
                play.ask(who, SAVE, f"Roll the death save for round {round_shown(play.clock)}.")
                play.tell(who, "prompt", "owes a death save")

    def _check_typed_dice(self, play: Play) -> None:
        for who in map(play.__getitem__, self.bleed_rolls):
            if not _bleeds(who):
                raise BadArgs(f"{who.name} is not Bleeding.", field="bleed_rolls")
        for who in map(play.__getitem__, self.saves):
            # Bleeding comes first, and may yet make a save due.
            if who.status != "dying" and not _bleeds(who):
                raise BadArgs(f"{who.name} is not Dying, so rolls no save.", field="saves")


def _bleeds(who: Creature) -> bool:
    return who.status != "dead" and who.condition(BLEEDING) is not None


@frozen
class DeathSave(Action):
    """Roll the death save that is owed, when the option `death_saves` is `ask`."""

    permission = "actor"

    actor: Actor
    roll: Annotated[D20 | None, "The d20."] = None
    prompt: PromptId = None

    def apply(self, play: Play) -> None:
        who = play[self.actor]
        death_save(play, play.close(who, play.asked(who, SAVE, self.prompt)), self.roll)
