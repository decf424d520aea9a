"""A client's own text inside an error message or a log line."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

import orjson


def quoted(value: object) -> str:
    """Show a value that a client sent, briefly and without raw control characters."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, str) and len(value) > 40:
        value = value[:40] + "…"
    return printable(orjson.dumps(value).decode())


def printable(text: str) -> str:
    """Spell out whatever a terminal would act on, line breaks included."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def suggestion(word: str, known: Iterable[str], fold: Callable[[str], str] = str.casefold) -> str:
    """Give "; did you mean …?" where one of `known` is close, else nothing."""
    by_folded = {fold(name): name for name in known}
    close = get_close_matches(fold(word[:100]), by_folded, n=1)
    return f"; did you mean {by_folded[close[0]]}?" if close else ""
