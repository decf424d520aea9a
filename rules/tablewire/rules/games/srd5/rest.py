"""Short and long rests."""

from collections.abc import Mapping
from typing import Annotated

from attrs import frozen

from tablewire.rules import (
    Action,
    Actor,
    Between,
    Dice,
    Objection,
    Targets,
    TypedDice,
    counted,
    limits,
    moved,
    plus,
)
from tablewire.rules.games.srd5.concentration import end_concentration
from tablewire.rules.games.srd5.health import come_round, heal
from tablewire.rules.games.srd5.sheet import LARGEST_FIRST, Creature, HitDie, Play, capped


@frozen
class ShortRest(Action):
    """Rest, and spend hit dice to heal. To decide after each die, rest again with another."""

    permission = "actor"

    actor: Actor
    hit_dice: Annotated[
        int | None, Between(0, limits.DICE), "How many to spend; left out, one for each of `rolls`."
    ] = None
    die: Annotated[HitDie | None, "Their size; left out, the largest first."] = None
    rolls: TypedDice = None

    def apply(self, play: Play) -> None:
        who = play.alive(self.actor)
        if who.status == "dying" or play.options.edition == "2024":
            _check_has_hit_points(who)
        chosen = self._chosen(who)
        if not chosen:
            play.tell(who, "short_rest", "takes a short rest")
            come_round(play, who)
            return
        dice = Dice.parse("+".join(f"{count}{die}" for die, count in chosen.items()))
        dice.check(self.rolls)
        rolls = dice.roll(play, self.rolls, who=who, purpose="hit die")
        least, bonus = (1 if play.options.edition == "2024" else 0), who.sheet.constitution
        each = [
            f"{roll}{plus(bonus)}" + (f" (counts as {least})" if roll + bonus < least else "")
            for roll in rolls
        ]
        full = f"takes a short rest, and spends {dice}: {', '.join(each)}"
        play.tell(who, "short_rest", "takes a short rest", full)
        play.write(who, hit_dice_spent=_added(who.sheet.hit_dice_spent, chosen, 1))
        heal(play, who, capped(sum(max(roll + bonus, least) for roll in rolls)))

    def _chosen(self, who: Creature) -> dict[HitDie, int]:
        if self.die and self.hit_dice is None and not self.rolls:
            wanted = 1
        else:
            wanted = len(self.rolls or ()) if self.hit_dice is None else self.hit_dice
        left = {die: n for die, n in who.sheet.hit_dice_left.items() if self.die in (None, die)}
        if wanted > sum(left.values()):
            size = f"{self.die} " if self.die else ""
            has = counted(sum(left.values()), f"{size}hit die", f"{size}hit dice")
            raise Objection(who, "not_enough_hit_dice", f"has {has} left")
        return _largest(left, wanted)


@frozen
class SpendHitDice(Action):
    """Spend hit dice without rolling them, or with a negative number regain some."""

    permission = "actor"

    actor: Actor
    die: Annotated[HitDie, "Their size."]
    count: Annotated[int, Between(-limits.DICE, limits.DICE)] = 1

    def apply(self, play: Play) -> None:
        who = play.alive(self.actor)
        had, in_all = who.sheet.hit_dice_left.get(self.die, 0), who.sheet.hit_dice.get(self.die, 0)
        if self.count > had:
            has = counted(had, f"{self.die} hit die", f"{self.die} hit dice")
            raise Objection(who, "not_enough_hit_dice", f"has {has} left")
        left = min(had - self.count, in_all)
        plain = "regains hit dice" if self.count < 0 else "spends hit dice"
        play.tell(who, "hit_dice", plain, f"{plain}: {moved(self.die, had, left)}")
        play.write(who, hit_dice_spent=_added(who.sheet.hit_dice_spent, {self.die: had - left}, 1))


@frozen
class LongRest(Action):
    """Regain all hit points and some or all hit dice, and lose a level of exhaustion."""

    permission = "own"

    targets: Targets
    fed: Annotated[bool, "By the 2014 rules, exhaustion eases only with food and drink."] = True

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets, _check_has_hit_points):
            self._rest(play, who)

    def _rest(self, play: Play, who: Creature) -> None:
        before, is_2024 = who.sheet, play.options.edition == "2024"
        all_dice = sum(before.hit_dice.values())
        regained = _largest(before.hit_dice_spent, all_dice if is_2024 else max(all_dice // 2, 1))
        after = play.write(
            who,
            temp_hp=0,
            hit_dice_spent=_added(before.hit_dice_spent, regained, -1),
            exhaustion=max(before.exhaustion - (is_2024 or self.fed), 0),
            max_hp_lowered=0 if is_2024 else before.max_hp_lowered,
        ).sheet
        changes = [
            ("maximum HP", before.maximum, after.maximum),
            ("temporary", before.temp_hp, 0),
            ("hit dice", sum(before.hit_dice_left.values()), sum(after.hit_dice_left.values())),
            ("exhaustion", before.exhaustion, after.exhaustion),
        ]
        steps = [moved("HP", before.hp, after.maximum)]
        steps += [moved(what, old, new) for what, old, new in changes if old != new]
        who = play.write(who, hp=after.maximum)
        plain = "takes a long rest"
        play.tell(who, "long_rest", plain, f"{plain}: {', '.join(steps)}", hp=after.maximum)
        come_round(play, who)
        end_concentration(play, who)


def _check_has_hit_points(who: Creature) -> None:
    if who.status != "up":
        raise Objection(who, "no_hit_points", "has no hit points, and cannot rest until healed")


def _largest(dice: Mapping[HitDie, int], count: int) -> dict[HitDie, int]:
    """Give up to `count` of these dice."""
    taken = {}
    for die in LARGEST_FIRST:
        if some := min(dice.get(die, 0), count):
            taken[die] = some
            count -= some
    return taken


def _added(dice: Mapping[HitDie, int], more: Mapping[HitDie, int], sign: int) -> dict[HitDie, int]:
    counts = {die: dice.get(die, 0) + sign * more.get(die, 0) for die in LARGEST_FIRST}
    return {die: count for die, count in counts.items() if count}
