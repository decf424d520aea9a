"""Damage, the Wounded condition and death."""

from attrs import evolve, frozen

from tablewire.rules import Action, Actor, Amount, Objection, PromptId, Target, Targets
from tablewire.rules.games.aal.sheet import (
    STEP_MINUTES,
    Person,
    Play,
    boxes_of,
    fitting,
    with_time_to_die,
)
from tablewire.rules.games.aal.track import Kind, bleed, inflict

CHOICE = "stay_conscious"
DEATH = "confirm_death"


@frozen
class Damage(Action):
    """Mark boxes. A full track is unconscious or, with more Lethal than Bruising, Wounded."""

    permission = "own"
    targeting = True

    targets: Targets
    amount: Amount
    kind: Kind

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            if self.amount:
                self._hurt(play, who)
            else:
                play.tell(who, "damage", "is unharmed", amount=0)

    def _hurt(self, play: Play, who: Person) -> None:
        before, number = who.sheet, who.sheet.injuries_ever + 1
        track = inflict(before.injuries, before.empty, number, self.kind, self.amount)
        after = evolve(before, injuries=track, injuries_ever=number, resting_since=None)
        who = play.put(evolve(who, sheet=with_time_to_die(before, after)))
        beyond = self.amount - before.empty
        turned = who.sheet.lethal - before.lethal - (before.empty if self.kind == "lethal" else 0)
        overflow = f", of which {beyond} overflows"
        overflow += f" and turns {turned} Bruising to Lethal" if turned else ""
        full = f"takes {self.amount} {self.kind.title()}{overflow * (beyond > 0)}"
        full += f": {boxes_of(who.sheet)}"
        play.tell(who, "damage", "takes damage", full, amount=self.amount, kind=self.kind)

        status = fitting(play, who.sheet, who)[0]
        if status == "wounded" != who.status:
            full = "is Wounded, with a full track and more Lethal than Bruising"
            play.tell(play.write(who, status), "wounded", "is Wounded", full)
        elif status == "unconscious" and who.status == "up":
            full = "falls unconscious, with a full track and no more Lethal than Bruising"
            play.tell(play.write(who, status), "unconscious", "falls unconscious", full)


@frozen
class StayConscious(Action):
    """The Wounded's choice: worsen each round, or go under and worsen each 15 minutes.

    Going under is allowed at any time, and coming back never.
    """

    permission = "actor"

    actor: Actor
    conscious: bool
    prompt: PromptId = None

    def apply(self, play: Play) -> None:
        who = play[self.actor]
        if self.prompt is None:
            if play.alive(who.id).status != "wounded":
                raise Objection(who, "not_wounded", "is not Wounded, so has no choice to make")
            if not who.sheet.conscious:
                raise Objection(
                    who, "unconscious", "is unconscious, and cannot come back by choice"
                )
        if self.prompt or self.conscious:
            play.close(who, play.asked(who, CHOICE, self.prompt))
        if self.conscious:
            play.write(who, chose_to_stay_conscious=True)
            play.tell(who, CHOICE, "stays conscious", "stays conscious, and worsens each round")
        else:
            play.write(who, conscious=False, worsens_at=None)
            full = f"goes under, and worsens each {STEP_MINUTES} minutes"
            play.tell(who, "unconscious", "goes under", full)


@frozen
class ConfirmDeath(Action):
    """Let a death that has fallen due happen, when the option `death` is `storyteller`."""

    target: Target
    prompt: PromptId = None

    def apply(self, play: Play) -> None:
        who = play[self.target]
        play.asked(who, DEATH, self.prompt)
        play.tell(play.write(who, "dead"), "died", "dies")


def worsen(play: Play, who: Person) -> None:
    """One Bruising turns Lethal; with none left, death falls due."""
    who = play.write(who, worsens_at=None, filled_this_round=False)
    if who.sheet.bruising:
        who = play.write(who, injuries=bleed(who.sheet.injuries))
        full = f"bleeds, and 1 Bruising turns Lethal: {boxes_of(who.sheet)}"
        play.tell(who, "bleed", "bleeds", full)
    elif play.options.death == "timer":
        play.tell(play.write(who, "dead"), "died", "dies", "dies, with every box Lethal")
    else:
        play.ask(who, DEATH, "Death is due; the Storyteller picks the moment.", arg="target")
        play.tell(who, "prompt", None, "will die when the Storyteller says, unless healed first")


def settle_wounds(play: Play, who: Person) -> None:
    """Keep the choice, the death prompt and the timer in step with the status."""
    counts_rounds = who.status == "wounded" and who.sheet.conscious
    if who.sheet.filled_this_round and not (counts_rounds and who.sheet.all_lethal):
        who = play.write(who, filled_this_round=False)
    if who.status != "wounded":
        for prompt in who.prompts:
            play.close(who, prompt)
        play.write(
            who, conscious=who.status == "up", chose_to_stay_conscious=False, worsens_at=None
        )
        return
    choice, death = who.prompt(CHOICE), who.prompt(DEATH)
    if choice and not who.sheet.conscious:
        play.close(who, choice)
    elif not choice and who.sheet.conscious and not who.sheet.chose_to_stay_conscious:
        play.ask(who, CHOICE, "Stay conscious and worsen each round, or go under?")
    if death and (who.sheet.bruising or play.options.death == "timer"):
        who = play.close(who, death)
    play.write(who, worsens_at=_next_step(play, who))


def _next_step(play: Play, who: Person) -> int | None:
    interval: int | None = STEP_MINUTES
    if who.sheet.conscious:
        interval = None if play.clock.combat else play.options.minutes_per_round
    if interval is None or who.prompt(DEATH):
        return None
    afresh = play.clock.minutes + interval
    return min(who.sheet.worsens_at or afresh, afresh)
