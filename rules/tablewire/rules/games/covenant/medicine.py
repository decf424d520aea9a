"""Medicine bids, which heal one kind of damage or one condition."""

from collections.abc import Callable
from typing import Annotated, cast

from attrs import frozen

from tablewire import rules
from tablewire.protocol import BadArgs, RuleViolation
from tablewire.rules import (
    Action,
    Actor,
    Amount,
    ConditionName,
    JsonObject,
    Name,
    Objection,
    Positive,
    Targets,
    counted,
    end_condition,
    no_such_condition,
    same_name,
)
from tablewire.rules.games.covenant.bids import bidder, contest, pay
from tablewire.rules.games.covenant.discipline import called, recharge
from tablewire.rules.games.covenant.sheet import Condition, Kind, Person, Play

USUAL_DIFFICULTY = 10

Spend = Annotated[Positive, "The Discipline that the healer pays, used or not."]


@frozen
class Treat(Action):
    """Heal damage: 1 Discipline recharges 2 scene or 1 chapter damage, and 2 recharge 1 long-term.

    Long-term damage must wait for an intermission.
    """

    permission = "actor"

    actor: Actor
    targets: Targets
    kind: Kind
    spend: Spend
    bonus: Annotated[Amount, "From advantages spent; each point heals 1 more."] = 0

    def apply(self, play: Play) -> None:
        if self.kind == "long_term" and self.spend % 2:
            raise BadArgs("spend must be even: long-term damage costs 2 a point.", field="spend")
        if self.kind == "long_term" and play.clock.phase != "intermission":
            message = "Long-term damage must wait for an intermission, after the chapter ends."
            raise RuleViolation(message, reason="not_intermission")
        healer = bidder(play, self.actor, self.spend)
        patients = _patients(play, healer, self.targets, self._check_hurt)
        bought = {"scene": self.spend * 2, "chapter": self.spend, "long_term": self.spend // 2}
        points = bought[self.kind] + self.bonus
        worth = f"{bought[self.kind]}{_and_bonus(self.bonus)} {called(self.kind)}"
        _pay(play, healer, self.spend)
        needs = [play[who.id].sheet.damage(self.kind) for who in patients]
        for who, share in zip(patients, shares_of(points, needs), strict=True):
            plain = f"treats {who.name}"
            play.tell(healer, "treat", plain, f"{plain}, with a bid that is worth {worth}", on=who)
            recharge(play, who, share, self.kind)

    def _check_hurt(self, who: Person) -> None:
        if not who.sheet.damage(self.kind):
            raise Objection(who, "nothing_to_heal", f"has no {called(self.kind)}", secret=True)


@frozen
class Cure(Action):
    """Bid against a condition's target, on each patient. A bid that fails is still paid for.

    The result is `cured`, the ids of those who were.
    """

    permission = "actor"

    actor: Actor
    targets: Targets
    condition: ConditionName
    spend: Spend
    bonus: Annotated[Amount, "From advantages spent; each point adds 1 to the bid."] = 0

    def apply(self, play: Play) -> JsonObject:
        healer = bidder(play, self.actor, self.spend)
        patients = _patients(play, healer, self.targets, self._curable)
        _pay(play, healer, self.spend)
        cured = []
        for who in patients:
            held = self._curable(who)
            target = USUAL_DIFFICULTY if held.difficulty is None else held.difficulty
            won, why = contest(play, self.spend + self.bonus, target)
            verdict = f"{'cures' if won else 'fails to cure'} {who.name} of {held.name}"
            full = f"{verdict} with {self.spend}{_and_bonus(self.bonus)}: {why}"
            play.tell(healer, "cure", verdict, full, on=who, won=won)
            if won:
                cured.append(end_condition(play, who, held).id)
        return {"cured": cured}

    def _curable(self, who: Person) -> Condition:
        held = cast(Condition | None, who.condition(self.condition))
        if held is None:
            raise no_such_condition(who, self.condition)
        if held.special_cure:
            because = f"needs {held.special_cure} for {held.name}; medicine cannot cure it"
            raise Objection(who, "special_cure", because, secret=True)
        return held


@frozen
class AddCondition(rules.AddCondition):
    """Give a condition, in place of any of the same name."""

    difficulty: Annotated[Amount | None, "The target for curing it; left out, 10."] = None
    special_cure: Annotated[Name | None, "What alone can cure it, which medicine cannot."] = None


def shares_of(points: int, needs: list[int]) -> list[int]:
    """Deal points out one at a time, in turn, passing over those who need no more."""
    shares = [0] * len(needs)
    while points and (waiting := [i for i, need in enumerate(needs) if shares[i] < need]):
        # Whole rounds at once, so that a million points take no longer than ten.
        rounds = max(1, min(points // len(waiting), *(needs[i] - shares[i] for i in waiting)))
        for i in waiting[:points]:
            shares[i] += rounds
            points -= rounds
    return shares


def _patients(
    play: Play, healer: Person, targets: tuple[str, ...], check: Callable[[Person], object]
) -> list[Person]:
    sheet = healer.sheet
    if len(targets) > sheet.patients:
        because = f"can heal only {counted(sheet.patients, 'patient')} with one bid"
        raise Objection(healer, "too_many_patients", because)
    if healer.id in targets and not sheet.heals_self:
        raise Objection(healer, "not_on_self", "can heal only others, without gear or an ability")
    for who in map(play.__getitem__, targets):
        near = sheet.heals_any_area or same_name(who.sheet.area, sheet.area)
        if not near and who.status != "removed":
            raise Objection(who, "different_area", "is not in the healer's area", secret=True)
    return play.each(targets, check)


def _pay(play: Play, healer: Person, spend: int) -> None:
    """The event does not say what the bid is for, since its patients may be hidden."""
    pay(play, healer, spend, "bids", f"bids {spend}")


def _and_bonus(bonus: int) -> str:
    return f" + a bonus of {bonus}" if bonus else ""
