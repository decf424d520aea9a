"""The parts of a room's state. Each is declared once: its storage, its views and its undo."""

from typing import Any

from tablewire.rules.parts.characters import CharactersPart
from tablewire.rules.parts.clock import ClockPart
from tablewire.rules.parts.library import ENCOUNTERS, TEMPLATES
from tablewire.rules.parts.options import OptionsPart
from tablewire.rules.parts.part import Part
from tablewire.rules.parts.seats import SeatsPart
from tablewire.rules.parts.turns import ACTED, TURN

# By name, in the order in which their changes are sent and undone.
PARTS: dict[str, Part[Any]] = {
    part.name: part
    for part in (
        OptionsPart(),
        ClockPart(),
        SeatsPart(),
        CharactersPart(),
        TURN,
        ACTED,
        TEMPLATES,
        ENCOUNTERS,
    )
}
