"""A hit: its dice, and its way through a target's defences."""

from collections.abc import Iterator, Set
from itertools import islice
from typing import Annotated, Literal

from attrs import frozen

from tablewire.protocol import BadArgs
from tablewire.rules import (
    UNSET,
    Action,
    Amount,
    Dice,
    DiceText,
    Size,
    SomeTargets,
    Targets,
    TypedDice,
    Unless,
    Unset,
    check_among_targets,
    counted,
    limits,
    listed,
)
from tablewire.rules.games.srd5.conditions import PETRIFIED
from tablewire.rules.games.srd5.health import hurt
from tablewire.rules.games.srd5.sheet import Creature, DamageType, Play, capped

MOST_PARTS = 20

_Type = Annotated[DamageType | None, "Left out, only defences against all damage count."]
_Defence = Literal["resistance", "vulnerability", "immunity"]
_Defences = Annotated[
    tuple[_Defence, ...] | None,
    Size(0, 3),
    "Those that count against this damage, in place of the target's own.",
]


@frozen(kw_only=True)
class Part:
    amount: Annotated[Amount | Unset, Unless(("dice",))] = UNSET
    dice: Annotated[DiceText | None, "In place of `amount`."] = None
    type: _Type = None
    defences: _Defences = None


@frozen
class _Dealt:
    """All of a hit that is of one type, before any defence."""

    type: DamageType | None
    defences: frozenset[_Defence] | None
    amount: int
    # The parts as they were written, such as "2d6+3".
    written: str


@frozen
class Damage(Action):
    """Deal damage: less any reduction, halved on a save, then resisted, then doubled if vulnerable.

    Temporary hit points go first.
    """

    permission = "own"
    targeting = True

    targets: Targets
    amount: Annotated[Amount | Unset, Unless(("dice", "parts"))] = UNSET
    type: _Type = None
    dice: Annotated[DiceText | None, "In place of `amount`: 8d6, rolled once for all."] = None
    parts: Annotated[
        tuple[Part, ...] | None,
        Size(1, MOST_PARTS),
        "In place of `amount` and `type`, for one hit of several types.",
    ] = None
    halved: Annotated[SomeTargets, "The targets who take half, as after a save."] = None
    doubled: Annotated[SomeTargets, "The targets who take double."] = None
    reduction: Annotated[Amount, "Taken off the hit first, for each target."] = 0
    defences: _Defences = None
    critical: Annotated[
        bool, "Rolls any dice twice, and counts as two failed saves at 0 hit points."
    ] = False
    knock_out: Annotated[bool, "Knocks out one whom it would bring to 0 hit points."] = False
    rolls: TypedDice = None

    def __attrs_post_init__(self) -> None:
        self._sums()

    def apply(self, play: Play) -> None:
        check_among_targets(play, self)
        sums = self._sums()
        self._check_roll_count(sum(len(dice.sides) for _, dice in sums))
        targets = play.each(self.targets)
        hit = self._roll(play, sums, in_private=play.by.sight(targets[0]) != "full")
        for who in targets:
            taken = list(self._taken_by(play, who, hit))
            total = capped(sum(amount for amount, _ in taken))
            shown = listed(words for _, words in taken)
            shown += f", {total} in all" if len(taken) > 1 else ""
            shown += " from a critical hit" if self.critical else ""
            hurt(play, who, total, shown, critical=self.critical, knock_out=self.knock_out)

    def _sums(self) -> list[tuple[Part, Dice]]:
        """Give each part with its dice. A plain amount is a sum with no dice in it."""
        if self.parts and (self.amount is not UNSET or self.dice or self.type):
            raise BadArgs("With parts, leave out amount, dice and type.", field="parts")
        field = "parts" if self.parts else "dice"
        sums = []
        for part in self.parts or [Part(amount=self.amount, dice=self.dice, type=self.type)]:
            if part.dice and part.amount is not UNSET:
                raise BadArgs("Give either amount or dice, not both.", field=field)
            dice = Dice.parse(part.dice or str(part.amount), field=field)
            sums.append((part, dice.twice() if self.critical else dice))
        if sum(len(dice.sides) for _, dice in sums) > limits.DICE:
            raise BadArgs(f"One hit may roll at most {limits.DICE} dice.", field=field)
        return sums

    def _check_roll_count(self, count: int) -> None:
        if self.rolls is not None and len(self.rolls) != count:
            why = " for a critical hit" if self.critical and count else ""
            wanted = counted(count, "die", "dice")
            raise BadArgs(f"rolls must have {wanted}{why}, not {len(self.rolls)}", field="rolls")

    def _roll(self, play: Play, sums: list[tuple[Part, Dice]], *, in_private: bool) -> list[_Dealt]:
        typed = iter(self.rolls or ())
        given = [list(islice(typed, len(dice.sides))) for _, dice in sums]
        for (_, dice), values in zip(sums, given, strict=True):
            dice.check(values or None)
        alike: dict[
            tuple[DamageType | None, frozenset[_Defence] | None], list[tuple[Dice, int]]
        ] = {}
        worked = []
        for (part, dice), values in zip(sums, given, strict=True):
            rolled = dice.roll(play, values, purpose="amount")
            named = self.defences if part.defences is None else part.defences
            kind = (part.type, None if named is None else frozenset(named))
            alike.setdefault(kind, []).append((dice, max(dice.total(rolled), 0)))
            worked += [f"{dice}: {dice.worked(rolled)}"] if rolled else []
        if worked and in_private:
            play.confide("roll", f"The dice are {'; '.join(worked)}")
        return [
            _Dealt(*kind, sum(n for _, n in parts), "+".join(str(dice) for dice, _ in parts))
            for kind, parts in alike.items()
        ]

    def _taken_by(self, play: Play, who: Creature, hit: list[_Dealt]) -> Iterator[tuple[int, str]]:
        """Give what is left of each type, and words such as "22 fire (28, resisted)"."""
        reduction = self.reduction
        for dealt in hit:
            amount, rolled = dealt.amount, dealt.written != str(dealt.amount)
            start = f"{dealt.written} = {amount}" if rolled else dealt.written
            own = _defences_of(play, who, dealt.type)
            defences = own if dealt.defences is None else dealt.defences
            if "immunity" in defences:
                amount, steps = 0, [start, "immune"]
            else:
                cut = min(reduction, amount)
                reduction -= cut
                if cut:
                    start += f", less {cut}" if rolled else f" \N{MINUS SIGN} {cut}"
                amount, steps = self._scaled(who, defences, amount - cut)
                steps.insert(0, start)
            words = f"{amount} {dealt.type}" if dealt.type else str(amount)
            yield amount, words if steps == [str(amount)] else f"{words} ({', '.join(steps)})"

    def _scaled(self, who: Creature, defences: Set[_Defence], amount: int) -> tuple[int, list[str]]:
        steps = []
        if who.id in (self.halved or ()):
            amount //= 2
            steps.append("halved")
        if who.id in (self.doubled or ()):
            amount *= 2
            steps.append("doubled")
        if "resistance" in defences:
            amount //= 2
            steps.append("resisted")
        if "vulnerability" in defences:
            amount *= 2
            steps.append("vulnerable")
        return capped(amount), steps


def _covers(types: tuple[str, ...], kind: DamageType | None) -> bool:
    return kind in types or "all" in types


def _defences_of(play: Play, who: Creature, kind: DamageType | None) -> Set[_Defence]:
    is_stone = bool(who.condition(PETRIFIED))
    is_proof = is_stone and kind == "poison" and play.options.edition == "2014"
    has: dict[_Defence, bool] = {
        "resistance": is_stone or _covers(who.sheet.resistances, kind),
        "vulnerability": _covers(who.sheet.vulnerabilities, kind),
        "immunity": is_proof or _covers(who.sheet.immunities, kind),
    }
    return {defence for defence, applies in has.items() if applies}
