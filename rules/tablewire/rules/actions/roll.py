"""A plain roll, which changes nothing."""

from typing import Annotated

from attrs import frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.dice import Dice, DiceText, TypedDice
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.events import Event


@frozen
class Roll(Action):
    """Roll dice for the log. The result is `total`."""

    permission = "player"

    dice: Annotated[DiceText, "Such as d20+5."]
    secret: Annotated[bool, "Only the roller and the GM learn of it."] = False
    rolls: TypedDice = None

    def apply(self, play: AnyPlay) -> JsonObject:
        dice = Dice.parse(self.dice)
        dice.check(self.rolls)
        values = dice.roll(play, self.rolls, purpose="roll")
        seat = play.seats.get(play.by.seat or "")
        roller = seat.name if seat else "Someone"
        figures, play.untold = {"total": dice.total(values), **play.untold}, {}
        if self.secret:
            text = f"{roller} rolls {dice} in secret: {dice.worked(values)}"
            play.events.append(Event("roll", None, text, figures=figures, confided_to=play.by.seat))
        else:
            play.announce("roll", f"{roller} rolls {dice}: {dice.worked(values)}", **figures)
        return {"total": figures["total"]}
