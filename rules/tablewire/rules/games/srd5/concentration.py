"""Keeping a spell up."""

from typing import Annotated

from attrs import evolve, frozen

from tablewire.rules import Action, Actor, JsonObject, Name, Objection, Prompt, PromptId, limits
from tablewire.rules.games.srd5.conditions import able, is_incapacitated
from tablewire.rules.games.srd5.d20 import (
    Advantage,
    Bonus,
    D20Test,
    Disadvantage,
    TypedD20,
    saving_throw,
)
from tablewire.rules.games.srd5.sheet import Creature, Play

SAVE = "concentration_save"
LOWEST_DC = 10
HIGHEST_DC_IN_2024 = 30


@frozen
class Concentrate(Action):
    """Start to concentrate on a spell, which ends any other."""

    permission = "actor"

    actor: Actor
    spell: Annotated[Name, "The spell's name."]

    def apply(self, play: Play) -> None:
        who = able(play, self.actor)
        end_concentration(play, who)
        who = play.write(who, concentrating=self.spell)
        play.tell(who, "concentration", "concentrates on a spell", f"concentrates on {self.spell}")


@frozen
class EndConcentration(Action):
    """Let the spell go."""

    permission = "actor"

    actor: Actor

    def apply(self, play: Play) -> None:
        who = play.alive(self.actor)
        if who.sheet.concentrating is None:
            raise Objection(who, "not_concentrating", "is not concentrating")
        end_concentration(play, who)


@frozen
class ConcentrationSave(Action):
    """Roll the Constitution save that damage has asked for. The result is `success`."""

    permission = "actor"

    actor: Actor
    roll: TypedD20 = None
    advantage: Advantage = False
    disadvantage: Disadvantage = False
    bonus: Bonus = None
    prompt: PromptId = None

    def apply(self, play: Play) -> JsonObject:
        who = play[self.actor]
        test = saving_throw(
            self.roll, self.bonus, advantage=self.advantage, disadvantage=self.disadvantage
        )
        return {"success": _save(play, who, play.asked(who, SAVE, self.prompt), test)}


def _save(play: Play, who: Creature, prompt: Prompt, test: D20Test) -> bool:
    who, dc = play.close(who, prompt), prompt.details["dc"]
    result = evolve(test, modifier=who.sheet.constitution_save).save(play, who, "concentration")
    success: bool = result.total >= dc
    verdict = f"keeps {who.sheet.concentrating}" if success else "fails"
    full = f"rolls {result.worked} against DC {dc} to concentrate, and {verdict}"
    play.tell(who, SAVE, None, full, total=result.total, dc=dc, success=success)
    if not success:
        end_concentration(play, who)
    return success


def ask_for_save(play: Play, who: Creature, damage: int) -> None:
    """Only those who see the sheet are told, since no save would give away an immunity."""
    if len(who.prompts) >= limits.LIST_ON_A_SHEET:
        _save(play, who, who.prompts[0], D20Test())
    if spell := play[who.id].sheet.concentrating:
        dc = max(LOWEST_DC, damage // 2)
        if play.options.edition == "2024":
            dc = min(dc, HIGHEST_DC_IN_2024)
        play.ask(who, SAVE, f"Roll a Constitution save against DC {dc} to keep {spell}.", dc=dc)
        play.tell(who, "prompt", None, f"owes a save against DC {dc} to keep {spell}", dc=dc)


def end_concentration(play: Play, who: Creature) -> None:
    if spell := play[who.id].sheet.concentrating:
        play.write(who, concentrating=None)
        full = f"stops concentrating on {spell}"
        play.tell(who, "concentration_ended", "stops concentrating", full)
    for prompt in play[who.id].prompts:
        if prompt.action == SAVE:
            play.close(who, prompt)


def settle(play: Play, who: Creature) -> None:
    if who.sheet.concentrating is None or is_incapacitated(who):
        end_concentration(play, who)
