"""Meditating and Training."""

from typing import Annotated

from attrs import frozen

from tablewire.protocol import LimitReached, RuleViolation
from tablewire.rules import Action, Actor, Objection, limits, listed, same_name
from tablewire.rules.games.soc.health import conscious
from tablewire.rules.games.soc.sheet import Creature, Leave, Play, SkillName, capped, spelling_in

FIRST_CHOICE_ONLY = ("Might", "Agility", "Will")


@frozen
class Meditate(Action):
    """Raise a skill by 1 and gain an Energy card, for 2 Hero Points.

    It takes a night not spent only in sleep, or a natural 1 on a check of that skill.
    """

    permission = "actor"

    actor: Actor
    skill: SkillName

    def apply(self, play: Play) -> None:
        who = conscious(play, self.actor)
        raised = _practise(play, who, [self.skill], cost=2)
        most = capped(who.sheet.max_energy + 1)
        play.write(who, max_energy=most, energy=capped(who.sheet.energy + 1))
        full = f"meditates for 2 Hero Points: {raised}, and an Energy card makes {most}"
        play.tell(who, "meditate", "meditates", full)


@frozen
class Train(Action):
    """Raise two skills by 1 and gain two Health cards, for 3 Hero Points.

    It takes a night not spent only in sleep, or a natural 1 on a check of one of the skills.
    """

    permission = "actor"

    actor: Actor
    skill: SkillName
    second_skill: Annotated[SkillName, "Another skill, and not Might, Agility or Will."]

    def apply(self, play: Play) -> None:
        who = conscious(play, self.actor)
        if any(same_name(self.second_skill, name) for name in FIRST_CHOICE_ONLY):
            raise RuleViolation(
                "The second skill cannot be Might, Agility or Will.", reason="second_skill"
            )
        if same_name(self.skill, self.second_skill):
            raise RuleViolation("Training raises two different skills.", reason="same_skill")
        raised = _practise(play, who, [self.skill, self.second_skill], cost=3)
        most = capped(who.sheet.max_health + 2)
        play.write(who, max_health=most, health=capped(who.sheet.health + 2))
        full = f"trains for 3 Hero Points: {raised}, and 2 Health cards make {most}"
        play.tell(who, "train", "trains", full)


def allow_practice(play: Play, who: Creature, skill: str | None = None) -> None:
    leave = Leave(play.clock.day + 1, skill)
    play.write(who, leaves=(*play[who.id].sheet.leaves, leave)[-limits.LIST_ON_A_SHEET :])
    raising = f", raising {skill}," if skill else ""
    full = f"may Meditate or Train once{raising} by the end of day {leave.last_day}"
    play.tell(who, "leave", None, full)


def expire_leaves(play: Play, who: Creature) -> None:
    kept = tuple(leave for leave in who.sheet.leaves if leave.last_day > play.clock.day)
    if kept != who.sheet.leaves:
        play.write(who, leaves=kept)
        play.tell(who, "leave_ended", None, "lets a chance to Meditate or Train pass unused")


def _practise(play: Play, who: Creature, names: list[str], cost: int) -> str:
    """Use up a leave and the Hero Points, raise the skills, and say what they now are."""
    sheet = who.sheet
    leaves = list(sheet.leaves)
    leaves.remove(_leave_for(who, names))
    if sheet.hero_points < cost:
        has = f"needs {cost} Hero Points for that, and has {sheet.hero_points}"
        raise Objection(who, "not_enough_hero_points", has)
    raised = {spelling_in(sheet.skills, name): capped(sheet.skill(name) + 1) for name in names}
    skills = {**sheet.skills, **raised}
    if len(skills) > limits.LIST_ON_A_SHEET:
        raise LimitReached(f"{who.name} can hold no more skills; raise one on the sheet.")
    play.write(who, skills=skills, hero_points=sheet.hero_points - cost, leaves=tuple(leaves))
    return listed(f"{name} rises to {modifier:+}" for name, modifier in raised.items())


def _leave_for(who: Creature, names: list[str]) -> Leave:
    """Prefer a leave that is tied to one of the skills, which keeps the freer one for later."""
    leaves = who.sheet.leaves
    for leave in sorted(leaves, key=lambda leave: leave.skill is None):
        if leave.skill is None or any(same_name(leave.skill, name) for name in names):
            return leave
    if leaves:
        raise Objection(who, "wrong_skill", f"must raise {leaves[0].skill}, which rolled the 1")
    raise Objection(
        who, "no_leave", "needs a night not spent only in sleep, or a natural 1 on a check"
    )
