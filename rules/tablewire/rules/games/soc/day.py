"""Food, hunger and the end of a day."""

from typing import Annotated

from attrs import evolve, frozen

from tablewire import rules
from tablewire.rules import Action, Actor, Count, Objection, counted, end_condition, guards, limits
from tablewire.rules.games.soc.health import add_marks
from tablewire.rules.games.soc.sheet import Condition, Creature, Grant, Play, capped, with_grant
from tablewire.rules.games.soc.temporary import expire
from tablewire.rules.games.soc.training import expire_leaves

SLOWED = "Slowed"
STARVING_DAYS = 3


@frozen
class Eat(Action):
    """Spend the day's ration, which ends hunger. The unconscious can be fed."""

    permission = "actor"

    actor: Actor

    def apply(self, play: Play) -> None:
        who = play.alive(self.actor)
        if who.sheet.rations is None:
            raise Objection(who, "needs_no_food", "needs no food")
        if who.sheet.meal_day == play.clock.day:
            raise Objection(who, "already_eaten", "has eaten today")
        if who.sheet.rations == 0:
            raise Objection(who, "no_rations", "has no rations; the GM can add some to the sheet")
        _eat(play, who, who.sheet.rations)


@frozen
class EndDay(Action):
    """End the day. A missed meal is taken from the rations, if any, and the day's grants end."""

    day: Annotated[Count | None, guards("day"), "The day meant, so that two GMs end it once."] = (
        None
    )

    def apply(self, play: Play) -> None:
        play.guard("day", self.day)
        today = play.clock.day
        play.announce("day_ended", f"Day {today} ends", day=today)
        for who in play.living():
            expire(play, who, lambda grant: grant.expiry <= (1, today))
            expire_leaves(play, who)
            if who.sheet.rations is None or who.sheet.meal_day == today:
                continue
            if who.sheet.rations:
                _eat(play, who, who.sheet.rations)
            else:
                _go_unfed(play, who)
        play.set_clock(day=today + 1)


def is_hunger(condition: rules.Condition | None) -> bool:
    return isinstance(condition, Condition) and condition.from_hunger


def settle_hunger(play: Play, who: Creature) -> None:
    """The unfed are Slowed until fed, whatever else lifts the condition."""
    slowed = who.condition(SLOWED)
    has_room = len(who.conditions) < limits.LIST_ON_A_SHEET
    if who.sheet.days_unfed and not slowed and has_room and who.status != "dead":
        play.afflict(who, Condition(name=SLOWED, from_hunger=True))
        play.tell(who, "condition_added", "is Slowed", "is Slowed by hunger, until fed")
    elif slowed and is_hunger(slowed) and not who.sheet.days_unfed:
        end_condition(play, who, slowed)


def settle_dates(play: Play, who: Creature) -> None:
    """When an undo turns the day back, what was done on the later day counts as done today."""
    sheet, today = who.sheet, play.clock.day
    for field in ("short_rest_day", "night_rest_day", "meal_day"):
        if (getattr(sheet, field) or 0) > today:
            play.write(who, None, **{field: today})
    tomorrow = today + 1
    if any(leave.last_day > tomorrow for leave in sheet.leaves):
        leaves = (evolve(leave, last_day=min(leave.last_day, tomorrow)) for leave in sheet.leaves)
        play.write(who, leaves=tuple(leaves))
    if any((grant.last_day or 0) > tomorrow for grant in sheet.grants):
        grants: tuple[Grant, ...] = ()
        for grant in sheet.grants:
            last_day = grant.last_day and min(grant.last_day, tomorrow)
            grants = with_grant(grants, evolve(grant, last_day=last_day))
        play.write(who, grants=grants)


def _eat(play: Play, who: Creature, rations: int) -> None:
    play.write(who, rations=rations - 1, days_unfed=0, meal_day=play.clock.day)
    play.tell(who, "ate", "eats", f"eats a ration: {rations - 1} left", rations=rations - 1)


def _go_unfed(play: Play, who: Creature) -> None:
    days = capped(who.sheet.days_unfed + 1)
    who = play.write(who, days_unfed=days)
    full = f"goes unfed: {counted(days, 'day')} without food"
    play.tell(who, "unfed", "goes unfed", full, days_unfed=days)
    if days >= STARVING_DAYS:
        add_marks(play, who, 1, "from starvation")
