"""The dice, cards and ids of an action that is being played again."""

from collections.abc import Iterable, Mapping, Sequence

from tablewire.rules.state.past import Draw

_Key = tuple[int, str, str]


class Kept:
    """Hands out what an action drew before, to the character and purpose that it was drawn for.

    Draws with neither, as from a game that names none, go in order by their sides.
    """

    def __init__(self, versions: Iterable[tuple[Sequence[Draw], Mapping[str, str]]]):
        """Give the draws and ids of each time that the action was played, the preferred first."""
        self._draws: dict[_Key, list[Draw]] = {}
        self._ids: dict[str, list[str]] = {}
        for draws, ids in versions:
            by_key: dict[_Key, list[Draw]] = {}
            for draw in draws:
                by_key.setdefault((draw.sides, draw.who, draw.purpose), []).append(draw)
            for key, found in by_key.items():
                known = self._draws.setdefault(key, [])
                known += found[len(known) :]
            for made, whose in ids.items():
                if made not in self._ids.setdefault(whose, []):
                    self._ids[whose].append(made)

    def draw(self, sides: int, who: str, purpose: str) -> Draw | None:
        waiting = self._draws.get((sides, who, purpose)) or self._draws.get((sides, "", ""))
        return waiting.pop(0) if waiting else None

    def id(self, whose: str) -> str | None:
        waiting = self._ids.get(whose)
        return waiting.pop(0) if waiting else None
