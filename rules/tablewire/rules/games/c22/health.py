"""Losing and regaining Health."""

from tablewire.rules import moved
from tablewire.rules.games.c22.sheet import Hero, Play, fitting


def hurt(play: Play, who: Hero, amount: int) -> None:
    """Take what was not soaked: from temporary Health, and then from Health."""
    who = play[who.id]
    sheet = who.sheet
    absorbed = min(sheet.temp_health, amount)
    through = amount - absorbed
    health = max(0, sheet.health - through)
    first = f"temporary Health absorbs {absorbed}, " if absorbed else ""
    full = f"takes {amount}: {first}{moved('Health', sheet.health, health)}"
    plain = "takes damage" if amount else "is unharmed"
    who = play.write(who, health=health, temp_health=sheet.temp_health - absorbed)
    play.tell(who, "damage", plain, full, amount=amount, absorbed=absorbed, health=health)
    if health > 0 or not through:
        return
    if who.status == "unconscious":
        _die(play, who, "hurt while unconscious")
    elif "unconscious" in fitting(play, who.sheet, who):
        play.tell(play.write(who, "unconscious"), "unconscious", "falls unconscious")
    elif play.options.zero_health == "dead":
        _die(play, who, "having no Health left")
    else:
        _die(play, who, "having no Health left and no cards but the Jokers")


def heal(play: Play, who: Hero, amount: int) -> None:
    sheet = play[who.id].sheet
    health = min(sheet.max_health, sheet.health + amount)
    most = ", the maximum" if sheet.health + amount > health else ""
    full = f"heals {amount}: {moved('Health', sheet.health, health)}{most}"
    plain = "is healed" if amount else "is no better"
    who = play.write(who, health=health)
    play.tell(who, "heal", plain, full, amount=amount, health=health)
    if who.status == "unconscious" and health > 0:
        play.tell(play.write(who, "up"), "woke", "wakes")


def _die(play: Play, who: Hero, why: str) -> None:
    play.tell(play.write(who, "dead"), "died", "dies", f"dies, {why}")
