"""Positions for the characters of format 1, which had none.

Each gets the one that its `add_character` would give it today, so that `amend` can play that again.
"""

from bisect import bisect_right
from collections.abc import Iterable

from tablewire.protocol.frames import JsonObject
from tablewire.rules.state.positions import new_positions


class OldPositions:
    def __init__(self, present: Iterable[str]):
        # A game's own action may have added a character. Those come first, in their stored order.
        self._otherwise = {key: place / 1000 for place, key in enumerate(present)}
        # An id can be used again once its character has been removed.
        self._given: dict[str, list[float]] = {}

    def note_addition(self, seq: int, args: JsonObject, result: JsonObject) -> None:
        """Call this for each `add_character`, oldest first."""
        ids = result.get("ids", ())
        visible, hidden = ((), ids) if args.get("visibility") == "hidden" else (ids, ())
        for key, position in new_positions(seq, visible, hidden).items():
            self._given.setdefault(key, []).append(position)

    def placed(self, who: JsonObject, seq: float) -> JsonObject:
        """Give a stored character with the position that it had at a seq."""
        given = self._given.get(who["id"], [])
        earlier = given[: bisect_right(given, seq + 1 - 1e-7)]
        return who | {"position": earlier[-1] if earlier else self._otherwise.get(who["id"], 0)}
