"""Healing, temporary hit points, and changes to the maximum."""

from typing import Annotated, Literal

from attrs import frozen

from tablewire.protocol import BadArgs
from tablewire.rules import (
    TARGETS_CHOICE,
    UNSET,
    Action,
    Amount,
    Between,
    Dice,
    DiceText,
    Positive,
    Targets,
    TypedDice,
    Unless,
    Unset,
    moved,
)
from tablewire.rules.games.srd5.health import heal
from tablewire.rules.games.srd5.sheet import FATAL_EXHAUSTION, Creature, Play, capped


@frozen
class Heal(Action):
    """Restore hit points, up to the maximum. Any healing wakes the dying and the stable."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Amount

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            heal(play, who, self.amount)


@frozen
class GrantTemporary(Action):
    """Give temporary hit points. They do not add up, and they wake nobody."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Annotated[Amount | Unset, Unless(("dice",))] = UNSET
    replace: Annotated[bool | None, TARGETS_CHOICE, "Take the new ones even if they are fewer."] = (
        None
    )
    dice: Annotated[DiceText | None, "In place of `amount`: 1d4+4, rolled once for all."] = None
    rolls: TypedDice = None

    def apply(self, play: Play) -> None:
        if self.dice and self.amount is not UNSET:
            raise BadArgs("Give either amount or dice, not both.", field="dice")
        dice = Dice.parse(self.dice or str(self.amount))
        dice.check(self.rolls)
        targets = play.each(self.targets)
        rolled = dice.roll(play, self.rolls, purpose="amount")
        if rolled and play.by.sight(targets[0]) != "full":
            play.confide("roll", f"The dice are {dice}: {dice.worked(rolled)}")
        amount = max(dice.total(rolled), 0)
        how = f" ({dice} = {dice.total(rolled)})" if self.dice else ""
        for who in targets:
            had = who.sheet.temp_hp
            temp = amount if self.replace else max(had, amount)
            if temp != amount:
                full = f"keeps {had} temporary HP rather than take {amount}{how}"
            else:
                full = f"gains {temp} temporary HP{how}" + (f" in place of {had}" if had else "")
            play.tell(
                play.write(who, temp_hp=temp), "temporary", "is bolstered", full, temp_hp=temp
            )


@frozen
class RaiseMaximum(Action):
    """Raise the hit point maximum for now, and heal by as much."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Positive

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            raised = capped(who.sheet.max_hp_raised + self.amount)
            _change(play, who, "is fortified", max_hp_raised=raised)
            heal(play, who, self.amount)


@frozen
class LowerMaximum(Action):
    """Lower the hit point maximum for now. It deals no damage, but hit points stay within it."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Positive

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            lowered = capped(who.sheet.max_hp_lowered + self.amount)
            _change(play, who, "is drained", max_hp_lowered=lowered)


@frozen
class RestoreMaximum(Action):
    """End the raising and the lowering of the hit point maximum. It heals nothing."""

    permission = "own"
    targeting = True

    targets: Targets
    only: Annotated[Literal["raised", "lowered"] | None, "End just this one."] = None

    def apply(self, play: Play) -> None:
        ended = {f"max_hp_{how}": 0 for how in ("raised", "lowered") if self.only in (None, how)}
        for who in play.each(self.targets):
            _change(play, who, "has the maximum restored", **ended)


@frozen
class Exhaust(Action):
    """Add levels of exhaustion, or with a negative number take them away. Six kill."""

    permission = "own"

    targets: Targets
    levels: Annotated[int, Between(-FATAL_EXHAUSTION, FATAL_EXHAUSTION)] = 1

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            level = max(0, min(who.sheet.exhaustion + self.levels, FATAL_EXHAUSTION))
            plain = "tires" if self.levels > 0 else "recovers"
            _change(play, who, plain, exhaustion=level)


def _change(play: Play, who: Creature, plain: str, **fields: int) -> None:
    """Write fields on which the maximum depends, and say what follows from them."""
    before, after = who.sheet, play.write(who, None, **fields).sheet
    hp = min(after.hp, after.maximum)
    steps = []
    if "exhaustion" in fields:
        steps.append(moved("exhaustion", before.exhaustion, after.exhaustion))
    if after.maximum != before.maximum or not steps:
        steps.append(moved("maximum HP", before.maximum, after.maximum))
    if hp != before.hp:
        steps.append(moved("HP", before.hp, hp))
    full = f"{plain}: {', '.join(steps)}"
    who = play.write(who, hp=hp)
    if "exhaustion" in fields:
        play.tell(who, "exhaustion", plain, full, exhaustion=after.exhaustion)
    else:
        play.tell(who, "maximum", plain, full, current_max_hp=after.maximum)
