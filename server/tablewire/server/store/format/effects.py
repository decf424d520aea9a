"""A log row's `effect`: what is needed to undo the row, or to play it again."""

from typing import Any, TypedDict, cast

import orjson

from tablewire.protocol.frames import JsonObject


class Effect(TypedDict, total=False):
    """A key is left out where it would be empty or false."""

    # The delta from the state after the row to the state before it, by part and then by key.
    changes: JsonObject
    # Each die and card in order, as the fields of a `Draw`. Format 1 knew only the first three.
    draws: list[list[Any]]
    # The ids that were made, in order. A prompt's has its character, and any other has "".
    ids: dict[str, str]
    # It cannot be undone: it concerns seats or links, or is the clock's.
    fixed: bool
    # For an undo, the `action` and `args` that were first undone.
    began_as: JsonObject
    # For a run of ticks; see `ticks`.
    ticks: list[list[int]]
    # The row was damaged, so the state before it cannot be worked out.
    lost: bool


LOST = Effect(fixed=True, lost=True)


def load_effect(stored: bytes) -> Effect:
    return cast(Effect, orjson.loads(stored))
