"""Changing the room's options."""

from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol.decoding import decode_some
from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import differences
from tablewire.rules.state.plain import plain_json


@frozen
class SetOptions(Action):
    """Change the options named."""

    options: Annotated[JsonObject, "The options to change."]

    def apply(self, play: AnyPlay) -> None:
        before = play.options
        play.options = evolve(before, **decode_some(type(before), self.options, at="options"))
        found = ", ".join(differences(plain_json(before), plain_json(play.options)))
        play.announce("options_set", f"Options are set: {found or 'nothing changes'}")
