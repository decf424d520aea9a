"""The standard conditions, as far as they bear on hit points and on our rolls."""

from attrs import frozen

from tablewire import rules
from tablewire.protocol import BadArgs
from tablewire.rules import Objection, same_name
from tablewire.rules.games.srd5.sheet import Creature, Play

INVISIBLE = "Invisible"
PETRIFIED = "Petrified"
POISONED = "Poisoned"
UNCONSCIOUS = "Unconscious"

INCAPACITATING = ("Incapacitated", "Paralyzed", PETRIFIED, "Stunned", UNCONSCIOUS)
_OTHERS = ("Blinded", "Charmed", "Deafened", "Frightened", "Grappled", "Prone", "Restrained")
STANDARD = tuple(sorted((*INCAPACITATING, *_OTHERS, INVISIBLE, POISONED)))


def is_incapacitated(who: Creature) -> bool:
    return who.status != "up" or any(map(who.condition, INCAPACITATING))


def able(play: Play, actor: str) -> Creature:
    who = play.alive(actor)
    if is_incapacitated(who):
        raise Objection(who, "incapacitated", "is incapacitated and can take no actions")
    return who


@frozen
class AddCondition(rules.AddCondition):
    """Give a condition, in place of any of the same name. Some end concentration."""

    def apply(self, play: Play) -> None:
        if same_name(self.name, "exhaustion"):
            raise BadArgs("Exhaustion has levels; give it with the action exhaust.", field="name")
        super().apply(play)
