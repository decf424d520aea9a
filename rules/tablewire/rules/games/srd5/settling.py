"""What follows from a sheet, whether an action, an edit, an undo or an option changed it."""

from typing import Any

from tablewire.rules import moved
from tablewire.rules.games.srd5 import concentration, dying, health
from tablewire.rules.games.srd5.conditions import UNCONSCIOUS
from tablewire.rules.games.srd5.sheet import FATAL_EXHAUSTION, Creature, Play, fitting


def settle(play: Play, who: Creature) -> None:
    for step in (_follow_the_room, _keep_within_maximum, _fit_status, _count_saves, _time_waking):
        step(play, play[who.id])
    concentration.settle(play, play[who.id])


def _follow_the_room(play: Play, who: Creature) -> None:
    _update(play, who, edition=play.options.edition)
    if who.owner and who.sheet.presumed_monster:
        play.write(who, dies_at_zero=False, presumed_monster=False)


def _keep_within_maximum(play: Play, who: Creature) -> None:
    hp, maximum = who.sheet.hp, who.sheet.maximum
    if hp > maximum:
        full = f"has a maximum of {maximum}: {moved('HP', hp, maximum)}"
        play.tell(play.write(who, hp=maximum), "maximum", None, full, current_max_hp=maximum)


def _fit_status(play: Play, who: Creature) -> None:
    fits = fitting(play, who.sheet, who)
    if who.status in ("dead", *fits):
        return
    if who.sheet.exhaustion >= FATAL_EXHAUSTION:
        health.die(play, who, " of exhaustion")
    elif fits[0] == "dead":
        health.die(play, who, "" if who.sheet.maximum else ", with a maximum of 0")
    else:
        {"up": health.wake, "dying": health.fall, "stable": health.stabilize}[fits[0]](play, who)


def _count_saves(play: Play, who: Creature) -> None:
    if who.status in ("up", "stable"):
        _update(play, who, death_successes=0, death_failures=0)
    if who.status != "dying" and (prompt := who.prompt(dying.SAVE)):
        play.close(who, prompt)


def _time_waking(play: Play, who: Creature) -> None:
    if who.sheet.knocked_out and who.status != "up":
        # From here on the status says that it is unconscious, and healing must wake it.
        play.relieve(who, UNCONSCIOUS)
    if who.sheet.knocked_out and not play[who.id].condition(UNCONSCIOUS):
        who = play.write(who, knocked_out=False, out_since=None, hours_out=None)
    if who.status == "stable" or who.sheet.knocked_out:
        # An undo can turn the clock back past the minute.
        now, since = play.clock.minutes, who.sheet.out_since
        _update(play, who, out_since=now if since is None else min(since, now))
    else:
        _update(play, who, out_since=None, hours_out=None)


def _update(play: Play, who: Creature, **fields: Any) -> None:
    if any(getattr(who.sheet, name) != value for name, value in fields.items()):
        play.write(who, None, **fields)
