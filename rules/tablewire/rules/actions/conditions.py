"""Conditions, and their running out."""

from typing import Annotated, Any

from attrs import frozen

from tablewire.protocol import LimitReached, limits
from tablewire.protocol.fields import StoredName
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import ConditionName, Positive, Targets, suggests
from tablewire.rules.kit.play import AnyPlay, Objection
from tablewire.rules.kit.wording import counted, spoken
from tablewire.rules.state.plain import fields_of
from tablewire.rules.state.table import Character, Condition

RUN_OUT = "which has run out"


@frozen
class AddCondition(Action):
    """Give a condition, in place of any of the same name."""

    permission = "own"

    targets: Targets
    name: ConditionName
    rounds: Annotated[Positive | None, "How many ends of a round it lasts."] = None

    def apply(self, play: AnyPlay) -> None:
        # The args that a game's subclass adds are the fields that its conditions add.
        extras = fields_of(self)
        for common in ("targets", "name", "rounds"):
            del extras[common]
        last_round = self.rounds and play.clock.round + self.rounds - 1
        condition = play.game.condition(name=self.name, last_round=last_round, **extras)
        plain = f"gains the condition {self.name}"
        terms = [f"{spoken(key)} {value}" for key, value in extras.items() if value is not None]
        if self.rounds:
            terms.append(f"for {counted(self.rounds, 'round')}")
        for who in map(play.__getitem__, self.targets):
            if len(who.conditions) >= limits.LIST_ON_A_SHEET and not who.condition(self.name):
                raise LimitReached(f"{who.name} can hold no more conditions; remove one first.")
            play.afflict(who, condition)
            play.tell(who, "condition_added", plain, ", ".join([plain, *terms]))


@frozen
class RemoveCondition(Action):
    """End a condition, for those of the targets that have it."""

    permission = "own"

    targets: Targets
    name: Annotated[StoredName, suggests("conditions")]

    def apply(self, play: AnyPlay) -> None:
        targets = [play[key] for key in self.targets]
        if not any(who.condition(self.name) for who in targets):
            raise no_such_condition(targets[0], self.name)
        for who in targets:
            if held := who.condition(self.name):
                end_condition(play, who, held)
            else:
                play.tell(who, "passed_over", f"is passed over, having no {self.name}")


def no_such_condition(who: Character[Any], name: str) -> Objection:
    return Objection(who, "no_such_condition", f"does not have the condition {name}")


def end_condition(
    play: AnyPlay, who: Character[Any], condition: Condition, why: str = ""
) -> Character[Any]:
    play.tell(who, "condition_ended", f"loses the condition {condition.name}{why and ', ' + why}")
    return play.relieve(who, condition.name)


def expire_conditions(play: AnyPlay) -> None:
    for who in list(play.characters.values()):
        for condition in who.conditions:
            if condition.last_round is not None and condition.last_round <= play.clock.round:
                end_condition(play, who, condition, RUN_OUT)
