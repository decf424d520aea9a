"""A creature's sheet, and the game's options and clock."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from attrs import Factory, evolve, frozen

from tablewire import rules
from tablewire.protocol import BadArgs
from tablewire.rules import (
    UNSET,
    Amount,
    Bar,
    Modifier,
    Name,
    Positive,
    Size,
    Unset,
    entered,
    fields_of,
    from_bar,
    keep_within_maximum,
    limits,
    on_clock,
    same_name,
    suggests,
)

FATAL_MARKS = 3
STARTING_RATIONS = 7

GearState = Literal["intact", "damaged", "destroyed"]
SkillName = Annotated[Name, suggests("skills")]
GearName = Annotated[Name, suggests("gear")]
_LIST_SIZE = Size(0, limits.LIST_ON_A_SHEET, capacity=True)


@frozen(kw_only=True)
class Options(rules.Options):
    death_saves: Annotated[
        Literal["auto", "ask"], "Whether the server rolls a death save at once, or prompts for it."
    ] = "auto"
    healing_clears_marks: Annotated[
        bool, "Whether any healing discards all Closer to Death cards."
    ] = False


@frozen(kw_only=True)
class Clock(rules.Clock):
    day: int = 1


@frozen(kw_only=True)
class Condition(rules.Condition):
    from_hunger: bool = False


@frozen(kw_only=True)
class Entry:
    max_health: Annotated[Positive, from_bar("max"), "Health cards when unhurt."] = 5
    health: Annotated[Amount | Unset, from_bar("value"), "Left out, full."] = UNSET
    temp_health: Annotated[Amount, "Temporary Health, from all grants."] = 0
    max_energy: Annotated[Amount, "Energy cards when fresh."] = 3
    energy: Annotated[Amount | Unset, "Left out, full."] = UNSET
    temp_energy: Annotated[Amount, "Temporary Energy, from all grants."] = 0
    closer_to_death: Annotated[Amount, "Marks; three is death."] = 0
    hero_points: Annotated[Amount, "What Meditating and Training cost."] = 0
    rations: Annotated[
        Amount | Unset | None, "Null needs no food. Left out, 7 with an owner and else null."
    ] = UNSET
    days_unfed: Annotated[Amount, "Days in a row without a meal."] = 0
    skills: Annotated[Mapping[Name, Modifier], _LIST_SIZE, "Modifiers by name; absent is 0."] = (
        Factory(dict)
    )
    gear: Annotated[Mapping[Name, GearState], _LIST_SIZE, "States by name."] = Factory(dict)
    dies_at_zero: Annotated[bool, "Dies at 0 Health with no saves; for rabble."] = False


@frozen
class Grant:
    """Temporary cards that end together: at a minute, at a day's end, or else when used."""

    health: int = 0
    energy: int = 0
    until_minute: Annotated[int | None, on_clock("minutes")] = None
    last_day: Annotated[int | None, on_clock("day")] = None

    @property
    def expiry(self) -> tuple[int, int]:
        # A day's end also ends the grants timed in minutes, so those always go first.
        if self.until_minute is not None:
            return (0, self.until_minute)
        return (2, 0) if self.last_day is None else (1, self.last_day)


@frozen
class Leave:
    """Permission to Meditate or Train once. If a natural 1 earned it, `skill` must be raised."""

    last_day: Annotated[int, on_clock("day")]
    skill: str | None = None


@frozen(kw_only=True)
class Sheet:
    max_health: int
    health: int
    max_energy: int
    energy: int
    closer_to_death: int = 0
    hero_points: int = 0
    rations: int | None
    days_unfed: int = 0
    skills: Mapping[str, int] = Factory(dict)
    gear: Mapping[str, GearState] = Factory(dict)
    dies_at_zero: bool = False
    grants: Annotated[tuple[Grant, ...], "Temporary cards, in the order of use."] = ()
    leaves: Annotated[tuple[Leave, ...], "Unused leaves to Meditate or Train."] = ()
    short_rest_day: Annotated[int | None, on_clock("day"), "The day of the last short rest."] = None
    night_rest_day: Annotated[int | None, on_clock("day"), "The day of the last night of rest."] = (
        None
    )
    meal_day: Annotated[int | None, on_clock("day"), "The day of the last meal."] = None

    def skill(self, name: str) -> int:
        return self.skills.get(spelling_in(self.skills, name), 0)

    def temporary(self, kind: Literal["health", "energy"]) -> int:
        return capped(sum(getattr(grant, kind) for grant in self.grants)) if self.grants else 0


@frozen(kw_only=True)
class View(Sheet):
    temp_health: int
    temp_energy: int


Creature = rules.Character[Sheet]
Play = rules.Play[Sheet, Options, Clock]


def capped(figure: int) -> int:
    return min(figure, limits.AMOUNT)


def spelling_in(names: Iterable[str], name: str) -> str:
    """Give a skill's or item's name as the sheet already spells it."""
    return next((held for held in names if same_name(held, name)), name)


def with_grant(grants: tuple[Grant, ...], new: Grant) -> tuple[Grant, ...]:
    for old in grants:
        if old.expiry == new.expiry:
            new = evolve(new, health=old.health + new.health, energy=old.energy + new.energy)
    others = (old for old in grants if old.expiry != new.expiry)
    return tuple(sorted([*others, new], key=lambda grant: grant.expiry))


def use_grants(
    grants: tuple[Grant, ...], kind: Literal["health", "energy"], amount: int
) -> tuple[Grant, ...]:
    """Take up to `amount` temporary cards, from the grants that end soonest."""
    if not amount:
        return grants
    left = []
    for grant in grants:
        used = min(getattr(grant, kind), amount)
        amount -= used
        left.append(evolve(grant, **{kind: getattr(grant, kind) - used}))
    return tuple(grant for grant in left if grant.health or grant.energy)


def new_sheet(entry: Entry, owned: bool) -> Sheet:
    fresh = Sheet(
        max_health=entry.max_health,
        health=entry.max_health,
        max_energy=entry.max_energy,
        energy=entry.max_energy,
        rations=STARTING_RATIONS if owned else None,
    )
    return edit_sheet(fresh, entered(entry))


def edit_sheet(sheet: Sheet, named: Mapping[str, Any]) -> Sheet:
    fields = dict(named)
    kind: Literal["health", "energy"]
    for kind in ("health", "energy"):
        keep_within_maximum(sheet, fields, kind)
        if f"temp_{kind}" in fields:
            sheet = _with_temporary(sheet, kind, fields.pop(f"temp_{kind}"))
    for names in ("skills", "gear"):
        for name in fields.get(names, ()):
            if (first := spelling_in(fields[names], name)) != name:
                raise BadArgs(f"sheet.{names} has both {first} and {name}", field=f"sheet.{names}")
    return evolve(sheet, **fields)


def _with_temporary(sheet: Sheet, kind: Literal["health", "energy"], total: int) -> Sheet:
    more = total - sum(getattr(grant, kind) for grant in sheet.grants)
    if more > 0:
        return evolve(sheet, grants=with_grant(sheet.grants, Grant(**{kind: more})))
    return evolve(sheet, grants=use_grants(sheet.grants, kind, -more))


def view_of(who: Creature) -> dict[str, Any]:
    """Give the fields of a `View`, which would take longer to build than the hit itself."""
    sheet = who.sheet
    return fields_of(sheet) | {
        "temp_health": sheet.temporary("health"),
        "temp_energy": sheet.temporary("energy"),
    }


def bar(sheet: Sheet) -> Bar:
    return Bar(sheet.health, sheet.max_health, sheet.temporary("health"))


def fitting(play: Play, sheet: Sheet, before: Creature | None) -> tuple[str, ...]:
    if sheet.closer_to_death >= FATAL_MARKS or (sheet.dies_at_zero and sheet.health == 0):
        return ("dead",)
    if sheet.health > 0:
        return ("up",)
    no_new_mark = before and sheet.closer_to_death <= before.sheet.closer_to_death
    if before and before.status == "stable" and no_new_mark:
        return ("stable", "dying")
    return ("dying", "stable")


def template_of(sheet: Sheet) -> dict[str, Any]:
    lasting = ("max_health", "max_energy", "hero_points", "skills", "gear", "dies_at_zero")
    return {name: getattr(sheet, name) for name in lasting}
