"""A log row's `effect`: what is needed to undo the row, or to play it again."""

from typing import Any, TypedDict, cast

import orjson

from tablewire.protocol.frames import JsonObject


class Playing(TypedDict, total=False):
    """What playing an action did. A key is left out where it would be empty or false."""

    # The delta from the state after the row to the state before it, by part and then by key.
    changes: JsonObject
    # Each die and card in order, as the fields of a `Draw`. Format 1 knew only the first three.
    draws: list[list[Any]]
    # The ids that were made, in order. A prompt's has its character, and any other its purpose.
    ids: dict[str, str]


class Revised(Playing, total=False):
    """An earlier row as a correction played it again. With no `args`, it was not played."""

    args: JsonObject
    events: list[list[Any]]
    # See `Version` and `Revision`.
    rate: int
    overruled: list[list[Any]]
    first_draws: list[list[Any]]


class Effect(Playing, total=False):
    # Only a correction has this, even if it is empty. By seq.
    revised: dict[str, Revised]
    # The new `gone` and `amended_for` of earlier rows, by seq.
    restates: dict[str, list[str | None]]
    # For an undo, the `action` and `args` that were first undone.
    began_as: JsonObject
    # For a run of ticks; see `ticks`.
    ticks: list[list[int]]
    # The row was damaged, so the state before it cannot be worked out.
    lost: bool


LOST = Effect(lost=True)


def load_effect(stored: bytes) -> Effect:
    return cast(Effect, orjson.loads(stored))
