"""The seats' names and roles, which everybody sees. Their tokens are the server's business."""

from typing import Any

from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts.part import Collection, from_json
from tablewire.rules.state.table import Change, Seat


class SeatsPart(Collection[Seat]):
    name = "seat"
    path = ("seats",)

    def load_entry(self, game: AnyRulebook, key: str, stored: Any) -> Seat:
        return from_json(stored, Seat)

    def label(self, play: AnyPlay, change: Change) -> str:
        return "A seat"
