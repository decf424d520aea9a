"""An encounter's members, as a GM lists them: 3 Goblin, Ogre hidden."""

import re
from collections.abc import Iterator, Sequence

from tablewire.client.terminal.names import NameIndex, Names
from tablewire.client.terminal.values import choices_of
from tablewire.client.terminal.words import Word, folded, joined
from tablewire.protocol.frames import JsonObject

_COUNT = re.compile(r"[x\u00d7]?([0-9]{1,4})[x\u00d7]?")


def is_members(schema: JsonObject) -> bool:
    return "template" in schema.get("items", {}).get("properties", ())


def read_members(schema: JsonObject, words: Sequence[Word], names: Names) -> list[JsonObject]:
    visibilities = choices_of(schema["items"]["properties"]["visibility"])
    templates = names["template"]
    return [_member(item, visibilities, templates) for item in _items(words, templates)]


def _items(words: Sequence[Word], templates: NameIndex) -> Iterator[list[Word]]:
    """Split at each comma and "and" that is not inside a template's name."""
    item: list[Word] = []
    start = 0
    while start < len(words):
        ends = range(min(start + templates.most_words, len(words)), start + 1, -1)
        end = next((end for end in ends if joined(words[start:end]) in templates), start + 1)
        if end > start + 1 or not words[start].is_bare(",", "and"):
            item += words[start:end]
        elif item:
            yield item
            item = []
        start = end
    if item:
        yield item


def _member(words: list[Word], visibilities: list[str], templates: NameIndex) -> JsonObject:
    """The count and the visibility may stand on either side of the name."""
    member: JsonObject = {}
    while len(words) > 1 and not _spelling(words, templates):
        ends = [(words[0], words[1:]), (words[-1], words[:-1])]
        # In "Hidden Blade 3" the first word belongs to the name.
        for word, rest in ends[::-1] if _spelling(words[:-1], templates) else ends:
            count = None if word.quoted else _COUNT.fullmatch(folded(word.text))
            if count and "count" not in member:
                member["count"], words = int(count[1]), rest
                break
            if word.is_bare(*visibilities) and "visibility" not in member:
                member["visibility"], words = folded(word.text), rest
                break
        else:
            break
    if not (name := _spelling(words, templates)):
        raise templates.unknown(joined(words), words[0].at)
    return {"template": name, **member}


def _spelling(words: Sequence[Word], templates: NameIndex) -> str | None:
    text = joined(words)
    forms = (text, text.removesuffix("s"), text.removesuffix("es"))
    return next((templates.find(form, words[0].at) for form in forms if form in templates), None)
