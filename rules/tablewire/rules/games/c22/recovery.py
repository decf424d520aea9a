"""The six Recovery Skills, and the actions of a round."""

from typing import Annotated, Any, Literal, cast

from attrs import evolve, frozen

from tablewire import rules
from tablewire.protocol import BadArgs, RuleViolation
from tablewire.rules import (
    Action,
    Actor,
    Amount,
    ConditionName,
    Objection,
    Positive,
    Target,
    Targets,
    counted,
    end_condition,
    name_of,
    no_such_condition,
    round_shown,
    spoken,
)
from tablewire.rules.games.c22.health import heal
from tablewire.rules.games.c22.rest import HOUR, interrupt
from tablewire.rules.games.c22.sheet import Condition, Hero, Play, Skill, Tier

MAIN_ACTIONS = 2

SkillAmount = Annotated[Amount | None, "Left out, the room's `skill_amounts`."]


@frozen
class AdrenalineRush(Action):
    """Reaction: temporary Health for two rounds. It works while a soak is open."""

    permission = "actor"

    actor: Actor
    amount: SkillAmount = None

    def apply(self, play: Play) -> None:
        amount = _amount(play, self, self.amount)
        who = _pay_for_skill(play, self, self.actor, "reaction")
        had, last = who.sheet.temp_health, play.clock.round + 1
        if amount < had:
            full = f"keeps {had} temporary Health, which is more than {amount}"
            play.tell(who, "temporary", None, full, health=had)
        else:
            play.write(who, temp_health=amount, rush_last_round=last)
            instead = f" in place of {had}" if had else ""
            shown = round_shown(play.clock, last)
            full = f"gains {amount} temporary Health{instead}, to the end of round {shown}"
            play.tell(who, "temporary", None, full, health=amount)


@frozen
class Comfort(Action):
    """Main: heal another, and lift one condition of tier 1."""

    permission = "actor"

    actor: Actor
    target: Target
    amount: SkillAmount = None
    condition: Annotated[ConditionName | None, "The minor condition to lift."] = None

    def apply(self, play: Play) -> None:
        amount, patient = _amount(play, self, self.amount), play.alive(self.target)
        if self.target == self.actor:
            raise Objection(patient, "not_on_self", "can comfort only another")
        minor = _condition_of(patient, self.condition) if self.condition else None
        if minor and minor.tier > 1:
            because = f"has {minor.name} at tier {minor.tier}, and Comfort lifts only tier 1"
            raise Objection(patient, "not_minor", because, secret=True)
        _pay_for_skill(play, self, self.actor, "main", toward=patient)
        heal(play, patient, amount)
        if minor:
            end_condition(play, patient, minor)


@frozen
class FirstAid(Action):
    """Outside combat: heal oneself or another."""

    permission = "actor"

    actor: Actor
    target: Target
    amount: SkillAmount = None

    def apply(self, play: Play) -> None:
        amount, patient = _amount(play, self, self.amount), play.alive(self.target)
        if play.clock.combat:
            raise RuleViolation("First Aid must wait until combat ends.", reason="in_combat")
        _pay_for_skill(play, self, self.actor, "non-combat", toward=patient)
        heal(play, patient, amount)


@frozen
class Rally(Action):
    """Main: heal each of the nearby allies that are named, but not its user."""

    permission = "actor"

    actor: Actor
    targets: Targets
    amount: SkillAmount = None

    def apply(self, play: Play) -> None:
        def check(who: Hero) -> None:
            if who.id == self.actor:
                raise Objection(who, "not_on_self", "can rally only others")

        amount = _amount(play, self, self.amount)
        allies = play.each(self.targets, check)
        best_known = min(allies, key=lambda ally: ally.visibility == "hidden")
        _pay_for_skill(play, self, self.actor, "main", toward=best_known)
        for ally in allies:
            heal(play, ally, amount)


@frozen
class Recuperate(Action):
    """Main: heal oneself."""

    permission = "actor"

    actor: Actor
    amount: SkillAmount = None

    def apply(self, play: Play) -> None:
        amount = _amount(play, self, self.amount)
        heal(play, _pay_for_skill(play, self, self.actor, "main"), amount)


@frozen
class ShakeItOff(Action):
    """Reaction: lower one of one's own conditions. Below tier 1 it ends."""

    permission = "actor"

    actor: Actor
    condition: ConditionName
    tiers: Annotated[Positive | None, "Left out, the room's `skill_amounts`, or else 1."] = None

    def apply(self, play: Play) -> None:
        who = _pay_for_skill(play, self, self.actor, "reaction")
        held = _condition_of(who, self.condition)
        tier = held.tier - (self.tiers or play.options.skill_amounts.get("shake_it_off") or 1)
        if tier < 1:
            end_condition(play, who, held)
        else:
            play.afflict(who, evolve(held, tier=tier))
            plain = f"lessens the condition {held.name}"
            play.tell(who, "condition_lowered", plain, f"{plain}: tier {held.tier} → {tier}")


@frozen
class Act(Action):
    """Report any other action. All but a social one restart a rest; combat allows two Main."""

    permission = "actor"

    actor: Actor
    type: Literal["main", "movement", "reaction", "social"]

    def apply(self, play: Play) -> None:
        who = _able_to_act(play, self.actor, self.type)
        play.tell(who, "act", f"takes a {self.type} action")
        _note_action(play, who, self.type)


@frozen
class AddCondition(rules.AddCondition):
    """Give a condition, in place of any of the same name."""

    tier: Annotated[Tier, "Tier 1 is minor."] = 1


@frozen
class EndRound(rules.EndRound):
    """End the round, in or out of combat. An Adrenaline Rush ends with its second round."""

    def wind_up(self, play: Play) -> None:
        for who in play.living():
            if who.sheet.main_actions:
                play.write(who, main_actions=0)
            last = who.sheet.rush_last_round
            if last is not None and last <= play.clock.round:
                end_rush(play, who)


def rush_fades_at(play: Play, who: Hero) -> int | None:
    """Any time outside combat is longer than two rounds, and so is an hour's rest in combat."""
    since, next_minute = who.sheet.resting_since, play.clock.minutes + 1
    if who.sheet.rush_last_round is None:
        return None
    if not play.clock.combat:
        return next_minute
    return None if since is None else max(since + HOUR, next_minute)


def fade_rush(play: Play, who: Hero) -> None:
    """End a rush whose minute, by `rush_fades_at`, has come."""
    since = who.sheet.resting_since
    rested = since is not None and play.clock.minutes >= since + HOUR
    if who.sheet.rush_last_round is not None and (rested or not play.clock.combat):
        end_rush(play, who)


def settle_rush(play: Play, who: Hero) -> None:
    """A rush ends when it is used up, and by the next round even if an undo turns rounds back."""
    last = who.sheet.rush_last_round
    if last is not None:
        last = min(last, play.clock.round + 1) if who.sheet.temp_health else None
        play.write(who, rush_last_round=last)


def end_rush(play: Play, who: Hero) -> None:
    play.write(who, temp_health=0, rush_last_round=None)
    full = f"loses {who.sheet.temp_health} temporary Health as the Adrenaline Rush fades"
    play.tell(who, "temporary_ended", None, full, health=who.sheet.temp_health)


def _skill(action: Any) -> Skill:
    return cast(Skill, name_of(type(action)))


def _amount(play: Play, action: Action, given: int | None) -> int:
    """We found no published amounts for the skills, and invent none."""
    amount = play.options.skill_amounts.get(_skill(action)) if given is None else given
    if amount is None:
        hint = "or have the GM set this skill's amount in the options"
        raise BadArgs(f"An amount is needed here; give one, {hint}.", field="amount")
    return amount


def _pay_for_skill(
    play: Play, action: Action, actor: str, kind: str, toward: Hero | None = None
) -> Hero:
    who, skill = _able_to_act(play, actor, kind), _skill(action)
    cost, points = play.options.skill_costs.get(skill, 1), who.sheet.recovery_points
    if points < cost:
        has = f"has {points} of the {cost} recovery points needed"
        because = f"{has if points else 'has no recovery points left'}; an hour's rest returns one"
        raise Objection(who, "no_recovery_points", because)
    play.write(who, recovery_points=points - cost)
    plain = f"uses {spoken(skill).title()}"
    full = f"{plain} for {counted(cost, 'recovery point')}: {points - cost} left"
    play.tell(who, skill, plain, full, toward=toward, cost=cost)
    _note_action(play, who, kind)
    return play[actor]


def _able_to_act(play: Play, actor: str, kind: str) -> Hero:
    who = play.alive(actor)
    if who.status == "unconscious":
        raise Objection(who, "unconscious", "is unconscious and cannot act")
    if kind == "main" and who.sheet.main_actions >= MAIN_ACTIONS:
        raise Objection(who, "no_main_actions", "has taken both Main actions of this round")
    return who


def _note_action(play: Play, who: Hero, kind: str) -> None:
    if kind == "main" and play.clock.combat:
        play.write(who, main_actions=who.sheet.main_actions + 1)
    if kind != "social":
        interrupt(play, who, "by acting")


def _condition_of(who: Hero, name: str) -> Condition:
    held = who.condition(name)
    if not isinstance(held, Condition):
        raise no_such_condition(who, name)
    return held
