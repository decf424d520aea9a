"""Losing and recharging Discipline."""

from attrs import frozen

from tablewire.rules import Action, Amount, Targets, moved
from tablewire.rules.games.covenant.sheet import Kind, Person, Play


@frozen
class Damage(Action):
    """Turn free Discipline into damage. At 0, scene damage disables and any other devastates."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Amount
    kind: Kind

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            taken = f"takes {self.amount} {called(self.kind)}"
            if who.status == "up" and self.amount:
                lose(play, who, self.amount, self.kind, "damage", "takes damage", taken)
            elif who.status == "disabled" and self.kind != "scene" and self.amount:
                self._convert(play, who, taken)
            else:
                play.tell(who, "damage", "is no worse", f"{taken}, which changes nothing", amount=0)

    def _convert(self, play: Play, who: Person, taken: str) -> None:
        amount = min(self.amount, who.sheet.scene_damage)
        _add(play, _add(play, who, "scene", -amount), self.kind, amount)
        full = f"{taken} while disabled, in place of {amount} scene damage"
        play.tell(who, "damage", "takes damage", full, amount=amount)
        _fall(play, who, self.kind)


@frozen
class Heal(Action):
    """Recharge damage at no cost and in any phase: replacement parts, or the story."""

    targets: Targets
    amount: Amount
    kind: Kind

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            recharge(play, who, self.amount, self.kind)


def lose(
    play: Play, who: Person, amount: int, kind: Kind, event: str, plain: str, full: str
) -> None:
    """Free Discipline stops at 0, and the hit that brings it there decides what follows."""
    free = who.sheet.free
    amount = min(amount, free)
    _add(play, who, kind, amount)
    full = f"{full}: {moved('free Discipline', free, free - amount)}"
    play.tell(who, event, plain, full, amount=amount, free=free - amount)
    if amount == free:
        _fall(play, who, kind)


def recharge(play: Play, who: Person, amount: int, kind: Kind, why: str = "") -> None:
    """A single point is enough to get up again."""
    who = play[who.id]
    amount, free = min(amount, who.sheet.damage(kind)), who.sheet.free
    _add(play, who, kind, -amount)
    full = (
        f"recharges {amount} {called(kind)}{why}: {moved('free Discipline', free, free + amount)}"
    )
    plain = "recovers" if amount else "is no better"
    play.tell(who, "heal", plain, full, amount=amount, free=free + amount)
    if amount and who.status != "up":
        play.tell(play.write(who, "up"), "woke", "is back up")


def called(kind: Kind) -> str:
    return f"{kind.replace('_', '-')} damage"


def _add(play: Play, who: Person, kind: Kind, amount: int) -> Person:
    return play.write(who, None, **{f"{kind}_damage": who.sheet.damage(kind) + amount})


def _fall(play: Play, who: Person, kind: Kind) -> None:
    scene = "the scene" if play.clock.phase == "scene" else "the next scene"
    if kind == "scene":
        play.tell(play.write(who, "disabled"), "disabled", f"is disabled until {scene} ends")
    else:
        plain = f"is devastated, and leaves play unless healed before {scene} ends"
        play.tell(play.write(who, "devastated"), "devastated", plain)
