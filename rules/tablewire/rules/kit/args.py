"""Types for the args of actions. Their tags drive permissions, forms and the terminal."""

from typing import Annotated, Literal

from tablewire.protocol import limits
from tablewire.protocol.constraints import Between, Distinct, Size, Tag
from tablewire.protocol.fields import Id, Name

NAMES_CHARACTER = Tag("names", "character")
NAMES_SEAT = Tag("names", "seat")
NAMES_PROMPT = Tag("names", "prompt")

# A physical die or card, which the `typed_rolls` option can reserve for the GM.
TYPED = Tag("typed")
# An arg that a player may not give at all.
GM_ONLY = Tag("given-by", "gm")
# A choice of the target's, which only its owner or the GM may give.
TARGETS_CHOICE = Tag("given-by", "owner")

# A list of characters who must also be in `targets`.
AMONG_TARGETS = Tag("among", "targets")

CharacterId = Annotated[Id, NAMES_CHARACTER]
SeatId = Annotated[Id, NAMES_SEAT]

Actor = Annotated[CharacterId, "The character who acts."]
Target = Annotated[CharacterId, "The character acted on."]
Targets = Annotated[
    tuple[CharacterId, ...], Size(1, limits.CHARACTERS), Distinct(), "The characters acted on."
]
SomeTargets = Annotated[
    tuple[CharacterId, ...] | None, Size(0, limits.CHARACTERS), Distinct(), AMONG_TARGETS
]
PromptId = Annotated[Id | None, NAMES_PROMPT, "The prompt to answer; left out, the oldest."]

Amount = Annotated[int, Between(0, limits.AMOUNT)]
Positive = Annotated[int, Between(1, limits.AMOUNT)]
Modifier = Annotated[int, Between(-limits.AMOUNT, limits.AMOUNT)]
Minutes = Annotated[int, Between(1, limits.MINUTES)]


def guards(clock_field: str) -> Tag:
    """Mark an arg that a client should fill in from this field of the clock."""
    return Tag("guards", clock_field)


def suggests(names: str) -> Tag:
    """Mark text that is often a key of this mapping on a sheet, or one of the "conditions"."""
    return Tag("suggests", names)


def picks_from(sheet_list: str) -> Tag:
    """Mark an arg that is the `id` of an entry in this list on the target's sheet."""
    return Tag("from", sheet_list)


ConditionName = Annotated[Name, suggests("conditions")]


def from_bar(figure: Literal["max", "value", "lost"]) -> Tag:
    """Mark the field of an entry that takes this figure when a tabletop's bar is imported."""
    return Tag("bar", figure)


def on_clock(clock_field: str) -> Tag:
    """Mark a stored time, so that a roster can move it to another room's clock."""
    return Tag("clock", clock_field)
