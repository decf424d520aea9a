"""What a column's heading means in one game.

A meaning is one of the keys of `_WORDS`, or "sheet." and the name of a field of the game's entry.
"""

import re
import unicodedata
from collections.abc import Mapping

from tablewire.protocol.frames import JsonObject
from tablewire.protocol.schema import schema_of
from tablewire.rules.kit.rulebook import AnyRulebook

SHEET = "sheet."

_HEALTH = ("health", "hp", "hit points", "health points", "life", "life points", "hits")


def _health_with(*words: str, never_alone: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Alone, a word such as "total" is as likely to be about experience or coins."""
    pairs = [(word, health) for word in words + never_alone for health in _HEALTH]
    return (*(f"{a} {b}" for a, b in pairs), *(f"{b} {a}" for a, b in pairs), *words)


# Of two columns with one meaning, the one whose word comes first here is used.
_WORDS: Mapping[str, tuple[str, ...]] = {
    "name": (
        *("name", "character name", "character", "creature name", "creature", "monster name"),
        *("monster", "hero", "template", "names", "characters", "creatures", "monsters"),
    ),
    "player": ("player", "owner", "player name", "played by"),
    "count": ("count", "quantity", "qty", "copies"),
    "group": ("group",),
    "visibility": ("visibility",),
    "status": ("status",),
    "claimable": ("claimable",),
    "note": ("notes", "note"),
    "secret_note": ("secret notes", "secret note", "gm notes", "gm note", "dm notes"),
    "state": ("tablewire state",),
    "max": _health_with("max", "maximum", never_alone=("total",)),
    "value": _health_with("current", "cur", "curr", never_alone=("now", "remaining")),
    # The maximum, unless another column gives that.
    "health": _HEALTH,
    "temp": _health_with("temp", "temporary"),
}
_OTHER_SPELLINGS = {"armor_class": ("ac", "armour class"), "initiative_bonus": ("init bonus",)}
# These say which figure they are, and so come before a bare "constitution".
_CONSTITUTION = tuple(
    f"{ability}_{figure}"
    for figure in ("modifier", "mod", "score")
    for ability in ("constitution", "con")
)


def squeezed(text: str) -> str:
    """Give a word without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


class Headings:
    def __init__(self, game: AnyRulebook):
        self.schemas: Mapping[str, JsonObject] = schema_of(game.entry)["properties"]
        # The fields that take a bar's "max", "value", "lost" and "temp".
        self.bar = self._bar_fields()
        words = dict(_WORDS)
        if "max" not in self.bar:
            del words["max"], words["value"], words["health"]
        if "temp" not in self.bar:
            del words["temp"]
        self._meanings: dict[str, str] = {}
        for meaning, spellings in words.items():
            self._learn(meaning, *spellings)
        if self.is_modifier("constitution"):
            free = (one for one in _CONSTITUTION if one not in self.schemas)
            self._learn(f"{SHEET}constitution", *free)
        figures = {field: figure for figure, field in self.bar.items() if figure in words}
        for field in self.schemas:
            meaning = figures.get(field, SHEET + field)
            # A game's own field comes before our words for health, but not before the rest.
            if field not in figures and self.meaning(field) in ("max", "value", "health", "temp"):
                del self._meanings[squeezed(field)]
            self._learn(meaning, field, SHEET + field, *_OTHER_SPELLINGS.get(field, ()))
        self._ranks = {word: rank for rank, word in enumerate(self._meanings)}

    def meaning(self, heading: str) -> str | None:
        return self._meanings.get(squeezed(heading[:100]))

    def rank(self, heading: str) -> int:
        return self._ranks[squeezed(heading[:100])]

    def is_modifier(self, field: str) -> bool:
        """Tell whether this is a Constitution modifier, for which people type scores."""
        schema = self.schemas.get(field, {})
        bounds = schema.get("minimum"), schema.get("maximum")
        return field == "constitution" and bounds == (-5, 10)

    def of_field(self, field: str) -> str:
        """Give the heading under which a field of the sheet is exported."""
        if self.is_modifier(field) and self.meaning(_CONSTITUTION[0]) == SHEET + field:
            return _CONSTITUTION[0]
        is_taken = self.meaning(field) not in (SHEET + field, "max", "value", "health", "temp")
        return SHEET + field if is_taken else field

    def _learn(self, meaning: str, *spellings: str) -> None:
        for spelling in spellings:
            self._meanings.setdefault(squeezed(spelling), meaning)

    def _bar_fields(self) -> dict[str, str]:
        """A game that has marked no fields is read by their names."""
        numbers = [name for name, field in self.schemas.items() if "integer" in field["type"]]
        found = {field["x-bar"]: name for name, field in self.schemas.items() if "x-bar" in field}
        by_name = {"temp": _WORDS["temp"]}
        if not found:
            by_name |= {"max": _WORDS["max"], "value": _WORDS["value"] + _HEALTH, "lost": ("lost",)}
        for figure, words in by_name.items():
            for name in numbers:
                if squeezed(name) in map(squeezed, words):
                    found.setdefault(figure, name)
        return found
