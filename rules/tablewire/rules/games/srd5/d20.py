"""Saves and checks: a d20 with advantage, disadvantage and exhaustion."""

from collections.abc import Mapping
from typing import Annotated

from attrs import Factory, evolve, frozen

from tablewire.rules import TYPED, Between, CharacterId, Dice, DiceText, Initiative, Modifier, plus
from tablewire.rules.games.srd5.conditions import INVISIBLE, POISONED, is_incapacitated
from tablewire.rules.games.srd5.sheet import Creature, Play, capped

D20 = Annotated[int, Between(1, 20), TYPED]
TypedD20 = Annotated[D20 | None, "A physical d20; of two, the one that counts."]
Advantage = Annotated[bool, "Roll two d20 and keep the higher."]
Disadvantage = Annotated[bool, "Roll two d20 and keep the lower."]
Bonus = Annotated[DiceText | None, "Added to this roll, such as 3 or 1d4."]

# The levels of exhaustion that bring disadvantage by the 2014 rules.
_HAMPERS_CHECKS = 1
_HAMPERS_SAVES = 3


@frozen
class Result:
    die: int
    total: int
    worked: str


@frozen(kw_only=True)
class D20Test:
    typed: int | None = None
    advantage: bool = False
    disadvantage: bool = False
    modifier: int = 0
    bonus: Dice | None = None

    def save(self, play: Play, who: Creature, purpose: str) -> Result:
        return self._roll(play, who, purpose, hampered=_is_worn_to(play, who, _HAMPERS_SAVES))

    def check(self, play: Play, who: Creature, purpose: str) -> Result:
        hampered = _is_worn_to(play, who, _HAMPERS_CHECKS) or bool(who.condition(POISONED))
        return self._roll(play, who, purpose, hampered=hampered)

    def _roll(self, play: Play, who: Creature, purpose: str, *, hampered: bool) -> Result:
        die = play.roll(20, self.typed, who=who, purpose=purpose)
        notes = []
        if self.typed is None and self.advantage != (self.disadvantage or hampered):
            other = play.roll(20, who=who, purpose=purpose)
            notes.append(f"{'advantage' if self.advantage else 'disadvantage'}: {die} and {other}")
            die = max(die, other) if self.advantage else min(die, other)
        terms = [self.modifier]
        if self.bonus:
            values = self.bonus.roll(play, who=who, purpose=f"{purpose} bonus")
            terms.append(self.bonus.total(values))
            notes += [f"{self.bonus} = {terms[-1]}"] if values else []
        if play.options.edition == "2024" and who.sheet.exhaustion:
            terms.append(-2 * who.sheet.exhaustion)
            notes.append(f"exhaustion {who.sheet.exhaustion}")
        total = die + sum(terms)
        worked = f"{die}{''.join(map(plus, terms))} = {total}" if any(terms) else str(die)
        return Result(die, total, f"{worked} ({'; '.join(notes)})" if notes else worked)


def saving_throw(
    typed: int | None, bonus: str | None, *, advantage: bool, disadvantage: bool
) -> D20Test:
    dice = None if bonus is None else Dice.parse(bonus, field="bonus")
    return D20Test(typed=typed, advantage=advantage, disadvantage=disadvantage, bonus=dice)


def _is_worn_to(play: Play, who: Creature, level: int) -> bool:
    return play.options.edition == "2014" and who.sheet.exhaustion >= level


@frozen
class RollInitiative(Initiative):
    """Roll a d20 for each target, and add its initiative bonus."""

    modifier: Annotated[Modifier, "Added besides the sheet's bonus."] = 0
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    rolls: Annotated[Mapping[CharacterId, D20], "The d20, by character."] = Factory(dict)

    def initiative_of(self, play: Play, who: Creature) -> tuple[float, str]:
        test = D20Test(
            typed=self.rolls.get(who.id),
            advantage=self.advantage,
            disadvantage=self.disadvantage,
            modifier=who.sheet.initiative_bonus + self.modifier,
        )
        if play.options.edition == "2024":
            test = evolve(
                test,
                advantage=self.advantage or bool(who.condition(INVISIBLE)),
                disadvantage=self.disadvantage or is_incapacitated(who),
            )
        result = test.check(play, who, "initiative")
        return capped(result.total), f"rolled {result.worked}"
