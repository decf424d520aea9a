"""Finding a character, a seat, a group or a template by a typed name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tablewire.client.terminal.words import Ambiguous, ParseError, excerpt, folded, unaccented
from tablewire.protocol import CharacterView, View
from tablewire.protocol.quoting import suggestion

_MOST_LISTED = 10


class UnknownName(ParseError):
    """The hint is slow to find and most such errors are discarded, so it is made when shown."""

    def __init__(self, message: str, at: int, hint: Callable[[], str]):
        super().__init__(message, at)
        self._hint = hint

    def __str__(self) -> str:
        return super().__str__() + self._hint()


class NameIndex:
    """The names of one kind of thing, indexed so that a look-up does not scan them."""

    def __init__(self, kind: str, by_id: Mapping[str, str]):
        self.by_id = by_id
        self._kind = kind
        self._by_name = self._grouped(str)
        self._by_folded = self._grouped(folded)
        self._by_unaccented = self._grouped(unaccented)
        self._by_first_word = self._grouped(lambda name: unaccented(name).partition(" ")[0])
        #: No name takes more words than this. A comma is a word of its own.
        self.most_words = max(map(_word_count, self._by_folded), default=1)

    def find(self, text: str, at: int = 0) -> str:
        """Give the id that a name means. The strictest match wins."""
        found = (
            self._by_name.get(text)
            or self._by_folded.get(folded(text))
            or ([text] if text in self.by_id else None)
            or self._by_unaccented.get(unaccented(text))
        )
        if not found:
            return self._find_by_first_word(text, at)
        if len(found) > 1:
            which = _listed(f"{key} ({self.by_id[key]})" for key in found)
            raise Ambiguous(f"{excerpt(text)} could be any of several; use its id: {which}.", at)
        return found[0]

    def __contains__(self, text: str) -> bool:
        """Tell whether this is a whole name."""
        return unaccented(text) in self._by_unaccented

    def unknown(self, text: str, at: int) -> UnknownName:
        return UnknownName(
            f"There is no {self._kind} {excerpt(text)}",
            at,
            lambda: suggestion(text, self.by_id.values(), unaccented) or ".",
        )

    def has_one_like(self, word: str) -> bool:
        return bool(suggestion(word, self._by_first_word, unaccented))

    def _find_by_first_word(self, text: str, at: int) -> str:
        found = self._by_first_word.get(unaccented(text), [])
        if len(found) > 1:
            raise UnknownName(
                f"There is no {self._kind} just {excerpt(text)}",
                at,
                lambda: f"; say which of {_listed(self.by_id[key] for key in found)}.",
            )
        # A first name is enough, but "goblin 3" must never become Goblin 1 and an amount of 3.
        if found and not self.by_id[found[0]][-1].isdigit():
            return found[0]
        raise self.unknown(text, at)

    def _grouped(self, spelling: Callable[[str], str]) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for key, name in self.by_id.items():
            ids[spelling(name)].append(key)
        return dict(ids)


class Names(dict[str, NameIndex]):
    """An index for each value of `x-names`, and for groups and the library once they are needed."""

    def __init__(self, state: View | None):
        """Before a room is made there is no state, and nothing has a name."""
        self._state: dict[str, Any] = dict(state or {})
        for kind in ("character", "seat") if state else ():
            held = self._state[f"{kind}s"]
            self[kind] = NameIndex(kind, {key: one["name"] for key, one in held.items()})

    def __missing__(self, kind: str) -> NameIndex:
        groups = (who.get("group") for who in self._state["characters"].values())
        library = self._state.get("library", {})
        held = filter(None, groups) if kind == "group" else library.get(f"{kind}s", ())
        return self.setdefault(kind, NameIndex(kind, {name: name for name in held}))

    def members_of(self, group: str) -> list[str]:
        characters = self._state["characters"]
        return [key for key in by_position(characters) if characters[key]["group"] == group]


def by_position(characters: Mapping[str, CharacterView]) -> list[str]:
    """An older server gives no positions, and its characters are in order already."""
    return sorted(characters, key=lambda key: characters[key].get("position", 0))


def _word_count(name: str) -> int:
    return len(name.replace(",", " , ").split())


def _listed(names: Iterable[str]) -> str:
    return ", ".join(list(names)[:_MOST_LISTED])
