"""Damage to gear, and repair."""

from attrs import frozen

from tablewire.protocol import LimitReached
from tablewire.rules import Action, Actor, Objection, Target, limits
from tablewire.rules.games.soc.health import conscious
from tablewire.rules.games.soc.sheet import GearName, GearState, Play, spelling_in


@frozen
class SetGear(Action):
    """Give a creature an item, or change its state."""

    target: Target
    name: GearName
    state: GearState

    def apply(self, play: Play) -> None:
        who = play[self.target]
        name = spelling_in(who.sheet.gear, self.name)
        gear = {**who.sheet.gear, name: self.state}
        if len(gear) > limits.LIST_ON_A_SHEET:
            raise LimitReached(f"{who.name} can hold no more gear; edit the sheet to drop some.")
        play.write(who, gear=gear)
        play.tell(who, "gear", None, f"now has {name} {self.state}", name=name, state=self.state)


@frozen
class Repair(Action):
    """Make a damaged item intact. A destroyed one is past repair."""

    permission = "actor"

    actor: Actor
    target: Target
    name: GearName

    def apply(self, play: Play) -> None:
        mender, holder = conscious(play, self.actor), play[self.target]
        name = spelling_in(holder.sheet.gear, self.name)
        match holder.sheet.gear.get(name):
            case None:
                raise Objection(holder, "no_such_gear", f"has no {name}", secret=True)
            case "intact":
                raise Objection(holder, "not_damaged", f"has {name} intact already", secret=True)
            case "destroyed":
                because = f"has {name} destroyed, which is past repair"
                raise Objection(holder, "destroyed", because, secret=True)
        play.write(holder, gear={**holder.sheet.gear, name: "intact"})
        plain, full = (f"repairs {item} for {holder.name}" for item in ("something", name))
        play.tell(mender, "repair", plain, full, on=holder, name=name)
