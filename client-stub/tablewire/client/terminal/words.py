"""A typed line as words, and names compared as people expect."""

import re
import unicodedata
from collections.abc import Sequence

from attrs import frozen

from tablewire.protocol import TablewireError

# Enough for 500 targets whose names are as long as a name can be.
LINE_LENGTH = 50_000
LINE_TOO_LONG = f"A line can have at most {LINE_LENGTH:,} characters."

_EXCERPT_LENGTH = 100
_APOSTROPHES = "'\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
_QUOTES = '"“”„«»'
# An apostrophe quotes only from the start of a word to the end of one, so O'Brien is a name.
# The search for the closing one is bounded, or many unclosed ones would take quadratic time.
_QUOTED = (
    rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]"
    rf"|(?<![^\s,=.])[{_APOSTROPHES}].{{0,1000}}?[{_APOSTROPHES}](?![^\s,=.])"
)
_PIECE = re.compile(rf"(?P<quoted>{_QUOTED})|[^\s,=.{_QUOTES}]+|\.")
_TOKEN = re.compile(rf"(?P<comment>#(?!\S))|[,=]|(?:{_QUOTED}|[^\s,={_QUOTES}])+|(?P<open>\S)")
_INVISIBLE = dict.fromkeys(map(ord, "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}"))


class ParseError(TablewireError):
    """A line cannot be understood. `at` is the place of the word at fault."""

    def __init__(self, message: str, at: int = 0):
        super().__init__(message)
        self.at = at


class Ambiguous(ParseError):
    """The words fit more than one way, so no other reading should be tried in their place."""


@frozen
class Word:
    text: str
    at: int
    quoted: bool
    # The text split at its unquoted dots, for a key such as skills."Animal Handling".
    path: tuple[str, ...]

    def is_bare(self, *texts: str) -> bool:
        return not self.quoted and self.text.casefold() in texts


def split_line(line: str) -> list[Word]:
    """Split into words, commas and equals signs, leaving out any comment."""
    if len(line) > LINE_LENGTH:
        raise ParseError(LINE_TOO_LONG)
    line = unicodedata.normalize("NFC", line).translate(_INVISIBLE).strip()
    words: list[Word] = []
    for token in () if line.startswith(("#", "//")) else _TOKEN.finditer(line):
        if token["comment"]:
            break
        if token["open"]:
            raise ParseError("A quotation mark is not closed.")
        words.append(_word(token[0], len(words)))
    return words


def bare_word(text: str, at: int) -> Word:
    return Word(text, at, False, (text,))


def _word(token: str, at: int) -> Word:
    if token in ",=":
        return bare_word(token, at)
    path, quoted = [""], False
    for piece in _PIECE.finditer(token):
        quoted |= bool(piece["quoted"])
        if piece[0] == ".":
            path.append("")
        else:
            path[-1] += piece[0][1:-1] if piece["quoted"] else piece[0]
    return Word(".".join(path), at, quoted, tuple(path))


def joined(words: Sequence[Word]) -> str:
    return "".join(w.text if w.is_bare(",") else f" {w.text}" for w in words).removeprefix(" ")


def excerpt(text: str) -> str:
    """Quote what was typed, briefly, for an error message."""
    return f"“{text}”" if len(text) <= _EXCERPT_LENGTH else f"“{text[:_EXCERPT_LENGTH]}…”"


def folded(name: str) -> str:
    """Drop the differences of case, spacing, and curly apostrophes and dashes."""
    name = unicodedata.normalize("NFKC", name).casefold()
    name = re.sub(rf"[{_APOSTROPHES}]", "'", name)
    return " ".join(re.sub(r"[\u2010-\u2015\u2212]", "-", name).split())


def unaccented(name: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(name)))


def keyword(text: str) -> str:
    """Give "End Round" and "end-round" as end_round."""
    return re.sub(r"[ -]", "_", folded(text))


def quote_if_needed(name: str) -> str:
    """Quote a name if it would not otherwise be read back as itself."""
    if re.fullmatch(rf"[^,=#{_QUOTES}]+", name):
        return name
    return f"'{name}'" if re.search(f"[{_QUOTES}]", name) else f'"{name}"'
