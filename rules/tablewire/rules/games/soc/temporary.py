"""Temporary Health and Energy."""

from collections.abc import Callable
from typing import Annotated

from attrs import frozen

from tablewire.protocol import BadArgs, LimitReached
from tablewire.rules import Action, Amount, Minutes, Targets, limits, listed
from tablewire.rules.games.soc.sheet import Creature, Grant, Play, with_grant


@frozen
class GrantTemporary(Action):
    """Give temporary Health or Energy. It is used first, and neither wakes nor stabilises."""

    permission = "own"

    targets: Targets
    health: Amount = 0
    energy: Amount = 0
    minutes: Annotated[Minutes | None, "How long it lasts; left out, until it is used."] = None

    def apply(self, play: Play) -> None:
        if not self.health and not self.energy:
            raise BadArgs("Give health or energy of 1 or more.", field="health")
        until = self.minutes and play.clock.minutes + self.minutes
        new = Grant(self.health, self.energy, until)
        for who in play.each(self.targets):
            if len(with_grant(who.sheet.grants, new)) > limits.LIST_ON_A_SHEET:
                raise LimitReached(f"{who.name} can hold no more grants with an end of their own.")
            grant(play, who, new)


def grant(play: Play, who: Creature, new: Grant) -> None:
    play.write(who, grants=with_grant(play[who.id].sheet.grants, new))
    if new.until_minute is not None:
        end = "until {}:{:02}".format(*divmod(new.until_minute, 60))
    else:
        end = "until used" if new.last_day is None else f"to the end of day {new.last_day}"
    full = f"gains {_cards(new)}, {end}"
    play.tell(who, "temporary", "is bolstered", full, health=new.health, energy=new.energy)


def expire(play: Play, who: Creature, is_over: Callable[[Grant], bool]) -> None:
    """What is left of a grant goes; real Health and Energy are never touched."""
    for old in filter(is_over, who.sheet.grants):
        play.write(who, grants=tuple(g for g in play[who.id].sheet.grants if g != old))
        full = f"loses {_cards(old)}, whose time is up"
        play.tell(who, "temporary_ended", None, full, health=old.health, energy=old.energy)


def next_expiry(play: Play, who: Creature) -> int | None:
    return who.sheet.grants[0].until_minute if who.sheet.grants else None


def expire_by_the_minute(play: Play, who: Creature) -> None:
    now = play.clock.minutes
    expire(play, who, lambda old: old.until_minute is not None and old.until_minute <= now)


def _cards(cards: Grant) -> str:
    kinds = {"Health": cards.health, "Energy": cards.energy}
    return listed(f"{count} temporary {kind}" for kind, count in kinds.items() if count)
