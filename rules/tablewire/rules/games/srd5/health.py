"""Losing hit points, falling, dying and being healed: the rules that the actions share."""

from typing import Any

from tablewire.rules import Condition, counted, end_condition, limits, moved
from tablewire.rules.games.srd5 import concentration
from tablewire.rules.games.srd5.conditions import UNCONSCIOUS
from tablewire.rules.games.srd5.sheet import DECIDING_SAVES, Creature, Play

_NO_SAVES: dict[str, Any] = {"death_successes": 0, "death_failures": 0}
_NOT_OUT: dict[str, Any] = {"out_since": None, "hours_out": None}


def hurt(
    play: Play, who: Creature, amount: int, shown: str, *, critical: bool, knock_out: bool
) -> None:
    """Take damage that is past all defences. `shown` says how it came to `amount`."""
    sheet = who.sheet
    absorbed = min(sheet.temp_hp, amount)
    through = amount - absorbed
    is_spared = knock_out and 0 < sheet.hp <= through
    hp = 1 if is_spared and play.options.edition == "2024" else max(sheet.hp - through, 0)

    steps = [moved("temporary", sheet.temp_hp, sheet.temp_hp - absorbed)] if absorbed else []
    full = f"takes {shown}: {', '.join([*steps, moved('HP', sheet.hp, hp)])}"
    who = play.write(who, hp=hp, temp_hp=sheet.temp_hp - absorbed)
    # The plain wording is the same for 0, so that it gives away no immunity.
    play.tell(who, "damage", "is hit", full, amount=amount, absorbed=absorbed, hp=hp)

    if is_spared:
        _knock_out(play, who)
    elif hp == 0 and through:
        _hit_the_ground(play, who, through - sheet.hp, critical=critical)
    elif who.sheet.bloodied and not sheet.bloodied:
        play.tell(who, "bloodied", "is Bloodied")
    concentration.settle(play, play[who.id])
    if amount:
        concentration.ask_for_save(play, play[who.id], amount)


def _hit_the_ground(play: Play, who: Creature, left_over: int, *, critical: bool) -> None:
    maximum = who.sheet.maximum
    if who.sheet.dies_at_zero:
        die(play, who)
    elif left_over >= maximum:
        die(play, who, f" outright: {left_over} damage past 0 is at least the maximum, {maximum}")
    elif who.status == "up":
        fall(play, who)
    else:
        if who.status == "stable":
            who = play.write(who, "dying", **_NOT_OUT)
            play.tell(who, "dying", "is dying again")
        count = 2 if critical else 1
        failures = min(who.sheet.death_failures + count, DECIDING_SAVES)
        hit = "a critical hit" if critical else "damage"
        full = f"fails {counted(count, 'death save')} for {hit} at 0 HP: {failures} failed in all"
        play.tell(who, "death_failure", None, full, death_failures=failures)
        fail_saves(play, who, failures)


def _knock_out(play: Play, who: Creature) -> None:
    if who.sheet.hp == 0:
        play.tell(play.write(who, "stable"), "knocked_out", "is knocked out, and is stable")
        return
    if who.condition(UNCONSCIOUS) or len(who.conditions) < limits.LIST_ON_A_SHEET:
        play.afflict(who, Condition(name=UNCONSCIOUS))
    who = play.write(who, knocked_out=True, out_since=play.clock.minutes, hours_out=1)
    play.tell(who, "knocked_out", "is knocked out, and is Unconscious for an hour")


def come_round(play: Play, who: Creature) -> None:
    """End being knocked out at 1 hit point."""
    who = play[who.id]
    if who.sheet.knocked_out:
        play.write(who, knocked_out=False, **_NOT_OUT)
        if held := who.condition(UNCONSCIOUS):
            end_condition(play, who, held)


def fall(play: Play, who: Creature) -> None:
    play.tell(play.write(who, "dying"), "dying", "falls unconscious and is dying")


def fail_saves(play: Play, who: Creature, failures: int) -> None:
    who = play.write(who, death_failures=failures)
    if failures >= DECIDING_SAVES:
        die(play, who)


def die(play: Play, who: Creature, how: str = "") -> None:
    play.tell(play.write(who, "dead"), "died", "dies", f"dies{how}")


def stabilize(play: Play, who: Creature) -> None:
    play.tell(play.write(who, "stable", **_NO_SAVES), "stable", "is stable")


def heal(play: Play, who: Creature, amount: int, why: str = "") -> None:
    """Any healing at all wakes the fallen, and clears their death saves."""
    sheet = play[who.id].sheet
    hp = min(sheet.hp + amount, sheet.maximum)
    full = f"heals {amount}{why}: {moved('HP', sheet.hp, hp)}"
    if sheet.hp + amount > hp:
        full += ", the maximum"
    who = play.write(who, hp=hp)
    play.tell(who, "heal", "is healed" if amount else "is no better", full, amount=amount, hp=hp)
    if amount:
        come_round(play, who)
        if play[who.id].status != "up":
            wake(play, who)


def wake(play: Play, who: Creature) -> None:
    play.tell(play.write(who, "up", **_NO_SAVES, **_NOT_OUT), "woke", "regains consciousness")
