"""A creature's sheet, and the game's options."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from attrs import Factory, evolve, fields_dict, frozen

from tablewire import rules
from tablewire.protocol import BadArgs
from tablewire.rules import (
    UNSET,
    Amount,
    Bar,
    Between,
    Modifier,
    Name,
    Positive,
    Size,
    Unset,
    entered,
    from_bar,
    limits,
    on_clock,
)

DECIDING_SAVES = 3
HALVING_EXHAUSTION = 4
FATAL_EXHAUSTION = 6

Edition = Literal["2024", "2014"]
DamageType = Literal[
    "acid",
    "bludgeoning",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "piercing",
    "poison",
    "psychic",
    "radiant",
    "slashing",
    "thunder",
]
HitDie = Literal["d4", "d6", "d8", "d10", "d12", "d20"]
LARGEST_FIRST: tuple[HitDie, ...] = get_args(HitDie)[::-1]

_Types = Annotated[tuple[Literal[DamageType, "all"], ...], Size(0, limits.LIST_ON_A_SHEET)]
# Scores run from 1 to 30. The bound also catches most scores that are typed here by mistake.
_AbilityModifier = Annotated[int, Between(-5, 10)]
_Saves = Annotated[int, Between(0, DECIDING_SAVES)]


@frozen(kw_only=True)
class Options(rules.Options):
    edition: Annotated[Edition, "Which year's rules apply."] = "2024"
    death_saves: Annotated[
        Literal["auto", "ask"], "Whether the server rolls a death save at once, or prompts for it."
    ] = "ask"


@frozen(kw_only=True)
class Entry:
    max_hp: Annotated[Positive, from_bar("max"), "The usual hit point maximum."] = 10
    hp: Annotated[Amount | Unset, from_bar("value"), "Left out, full."] = UNSET
    temp_hp: Annotated[Amount, "Temporary hit points."] = 0
    armor_class: Annotated[Amount, "Shown to those who see the sheet."] = 10
    initiative_bonus: Annotated[Modifier, "Added to the d20 for initiative."] = 0
    constitution: Annotated[_AbilityModifier, "The modifier, not the score."] = 0
    constitution_save: Annotated[
        Modifier | Unset, "The bonus to saves. Left out, it follows the modifier."
    ] = UNSET
    hit_dice: Annotated[Mapping[HitDie, Amount], "How many of each size, in all."] = Factory(dict)
    hit_dice_spent: Annotated[Mapping[HitDie, Amount], "How many are spent."] = Factory(dict)
    resistances: Annotated[_Types, "Damage types that are halved, or all."] = ()
    immunities: Annotated[_Types, "Damage types that do nothing, or all."] = ()
    vulnerabilities: Annotated[_Types, "Damage types that are doubled, or all."] = ()
    dies_at_zero: Annotated[
        bool | Unset, "Dies at 0 hit points with no saves. Left out, true until it has an owner."
    ] = UNSET
    death_successes: Annotated[_Saves, "Three make the dying stable."] = 0
    death_failures: Annotated[_Saves, "Three kill."] = 0
    exhaustion: Annotated[int, Between(0, FATAL_EXHAUSTION), "Its level; six kills."] = 0
    concentrating: Annotated[Name | None, "The spell that is being kept up."] = None
    max_hp_raised: Annotated[Amount, "By how much the maximum is raised for now."] = 0
    max_hp_lowered: Annotated[Amount, "By how much the maximum is lowered for now."] = 0


@frozen(kw_only=True)
class _Shown:
    max_hp: int
    hp: int
    temp_hp: int = 0
    armor_class: int = 10
    initiative_bonus: int = 0
    constitution: int = 0
    constitution_save: int = 0
    hit_dice: Mapping[HitDie, int] = Factory(dict)
    hit_dice_spent: Mapping[HitDie, int] = Factory(dict)
    resistances: tuple[str, ...] = ()
    immunities: tuple[str, ...] = ()
    vulnerabilities: tuple[str, ...] = ()
    dies_at_zero: bool
    death_successes: int = 0
    death_failures: int = 0
    exhaustion: int = 0
    concentrating: str | None = None
    max_hp_raised: int = 0
    max_hp_lowered: int = 0


@frozen(kw_only=True)
class Sheet(_Shown):
    # A copy of the room's option, since the bar is made from the sheet alone.
    edition: Edition = "2024"
    # Whether `dies_at_zero` is true only because there has been no owner.
    presumed_monster: bool = False
    knocked_out: bool = False
    # The minute at which it became stable or was knocked out, and the hours that it lies so.
    out_since: Annotated[int | None, on_clock("minutes")] = None
    hours_out: int | None = None

    @property
    def maximum(self) -> int:
        """The hit point maximum as it now stands."""
        most = min(self.max_hp + self.max_hp_raised - self.max_hp_lowered, limits.AMOUNT)
        if self.edition == "2024":
            return max(most, 0)
        return max(most // 2 if self.exhaustion >= HALVING_EXHAUSTION else most, 1)

    @property
    def bloodied(self) -> bool:
        return self.edition == "2024" and 2 * self.hp <= self.maximum

    @property
    def hit_dice_left(self) -> dict[HitDie, int]:
        left = {d: self.hit_dice.get(d, 0) - self.hit_dice_spent.get(d, 0) for d in LARGEST_FIRST}
        return {die: count for die, count in left.items() if count > 0}


@frozen(kw_only=True)
class View(_Shown):
    current_max_hp: Annotated[int, "The maximum as it is raised, lowered or halved."]
    bloodied: Annotated[bool, "At half the maximum or less, by the 2024 rules."]


Creature = rules.Character[Sheet]
Play = rules.Play[Sheet, Options, rules.Clock]


def capped(figure: int) -> int:
    return max(-limits.AMOUNT, min(figure, limits.AMOUNT))


def new_sheet(entry: Entry, owned: bool) -> Sheet:
    fresh = Sheet(
        max_hp=entry.max_hp, hp=limits.AMOUNT, dies_at_zero=not owned, presumed_monster=not owned
    )
    return edit_sheet(fresh, entered(entry))


def edit_sheet(sheet: Sheet, named: Mapping[str, Any]) -> Sheet:
    fields = dict(named)
    for types in fields.keys() & {"resistances", "immunities", "vulnerabilities"}:
        fields[types] = tuple(dict.fromkeys(fields[types]))
    if "dies_at_zero" in fields:
        fields["presumed_monster"] = False
    if "constitution" in fields:
        proficiency = sheet.constitution_save - sheet.constitution
        fields.setdefault("constitution_save", capped(fields["constitution"] + proficiency))
    sheet = evolve(sheet, **fields)

    if "hp" in named and sheet.hp > sheet.maximum:
        raise BadArgs(f"sheet.hp is above the maximum, {sheet.maximum}", field="sheet.hp")
    spent = {die: min(n, sheet.hit_dice.get(die, 0)) for die, n in sheet.hit_dice_spent.items()}
    if "hit_dice_spent" in named and spent != sheet.hit_dice_spent:
        problem = "sheet.hit_dice_spent has more of a die than hit_dice does"
        raise BadArgs(problem, field="sheet.hit_dice_spent")
    spent = {die: count for die, count in spent.items() if count}
    return evolve(sheet, hp=min(sheet.hp, sheet.maximum), hit_dice_spent=spent)


def view_of(who: Creature) -> View:
    sheet = who.sheet
    shown = {name: getattr(sheet, name) for name in fields_dict(_Shown)}
    return View(**shown, current_max_hp=sheet.maximum, bloodied=sheet.bloodied)


def bar(sheet: Sheet) -> Bar:
    return Bar(sheet.hp, sheet.maximum, sheet.temp_hp)


def fitting(play: Play, sheet: Sheet, before: Creature | None) -> tuple[str, ...]:
    is_drained = play.options.edition == "2024" and sheet.maximum == 0
    if is_drained or sheet.exhaustion >= FATAL_EXHAUSTION:
        return ("dead",)
    if sheet.hp > 0:
        return ("up",)
    if sheet.death_failures >= DECIDING_SAVES:
        return ("dead",)
    if sheet.death_successes >= DECIDING_SAVES:
        return ("stable",)
    otherwise = "dead" if sheet.dies_at_zero else "dying"
    if before and before.status == "stable" and not sheet.death_failures:
        return ("stable", otherwise)
    return (otherwise, "stable")


def template_of(sheet: Sheet) -> dict[str, Any]:
    lasting = [
        "max_hp",
        "armor_class",
        "initiative_bonus",
        "constitution",
        "constitution_save",
        "hit_dice",
        "resistances",
        "immunities",
        "vulnerabilities",
    ]
    lasting += [] if sheet.presumed_monster else ["dies_at_zero"]
    return {name: getattr(sheet, name) for name in lasting}
