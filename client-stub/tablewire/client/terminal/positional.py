"""Assigning the words that have no `name=` to an action's args."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from tablewire.client.terminal.names import Names, UnknownName
from tablewire.client.terminal.values import (
    check_note,
    check_text,
    choices_of,
    is_free_text,
    is_number,
    looks_like_dice,
    read_arg,
    read_list_prefix,
    read_value,
    type_of,
)
from tablewire.client.terminal.words import (
    Ambiguous,
    ParseError,
    Word,
    bare_word,
    excerpt,
    folded,
    joined,
    keyword,
)
from tablewire.protocol import limits
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import suggestion

# These bound the splits that are tried, so that the time to read a line is linear in its length.
_MOST_WORDS_IN_A_NAME = limits.NAME_LENGTH // 2
_MOST_WORDS_GIVEN_BACK_BY_A_LIST = 12


class PositionalReader:
    """A name may have several words, so this tries each split of the words among the args."""

    def __init__(self, fields: JsonObject, positional: Sequence[str], names: Names):
        self._fields = fields
        self._optional = {name: field for name, field in fields.items() if name not in positional}
        self._names = names
        # In "damage ada 1 2" the 2 is a slip, and must not become a soak or a reduction.
        self._takes_more_numbers = "amount" not in positional

    def read(self, order: list[str], words: Sequence[Word]) -> JsonObject:
        """Read the args in `order`, and then any optional ones. Every word must be used."""
        if not order:
            return self._read_optional(words)
        if len(words) < len(order):
            raise ParseError(f"{order[len(words)]} is missing.", words[-1].at if words else 0)
        name, *rest = order
        field = self._fields[name]
        errors = []
        for end in self._possible_ends(name, words, len(rest)):
            try:
                args = read_arg(name, self._fields, words[:end], self._names)
                args |= self.read(rest, words[end:])
                if is_free_text(field):
                    self._check_text(name, words[:end], rest, words[end:])
                return args
            except Ambiguous:
                raise
            except ParseError as error:
                errors.append(error)
        if type_of(field) == "array":
            items, used, _ = read_list_prefix(name, field, words, self._names)
            # In "damage rat 1" the name may as well be the fault, and the 1 an amount.
            is_plain = len(items) > 1 or 0 < used < len(words)
            if is_plain and (missing := self._first_missing(rest, words[used:])):
                raise ParseError(f"{missing} is missing.", words[-1].at)
        # Report the split that got furthest. Of several, an unknown name is the likeliest cause.
        raise max(errors, key=lambda error: (error.at, isinstance(error, UnknownName)))

    def _first_missing(self, order: list[str], words: Sequence[Word]) -> str | None:
        """Name the arg that a line lacks, if all its words fit the args before that one."""
        if len(words) >= len(order):
            return None
        try:
            for name, word in zip(order, words, strict=False):
                read_arg(name, self._fields, [word], self._names)
        except ParseError:
            return None
        return order[len(words)]

    def _possible_ends(self, name: str, words: Sequence[Word], args_after: int) -> Sequence[int]:
        """Give the numbers of words that an arg could take, the likeliest first."""
        field, most = self._fields[name], len(words) - args_after
        if type_of(field) == "array":
            _, used, error = read_list_prefix(name, field, words[:most], self._names)
            # The word that stopped the list is tried too, in case the fault is a misspelt item.
            longest = min(max(used, error.at - words[0].at if error else 0) + 1, most)
            return range(longest, max(longest - _MOST_WORDS_GIVEN_BACK_BY_A_LIST, 0), -1)
        if "x-dice" in field:
            ends = range(min(most, limits.DICE_LENGTH), 0, -1)
            # The server says best what is wrong with text that is no dice.
            return [end for end in ends if looks_like_dice(words[:end])][:1] or [most]
        if not is_free_text(field):
            return range(min(most, _MOST_WORDS_IN_A_NAME), 0, -1)
        if args_after:
            return range(1, min(most, _MOST_WORDS_IN_A_NAME) + 1)
        return range(max(most - len(self._optional) - 1, 1), most + 1)

    def _check_text(
        self, name: str, text: Sequence[Word], rest: list[str], after: Sequence[Word]
    ) -> None:
        check_text(name, text, self._fields)
        check_note(name, text, self._fields, after)
        if rest and is_free_text(self._fields[rest[0]]) and len(after) > len(rest):
            raise Ambiguous(f"Put {name} and {rest[0]} in quotes, to show where each ends.")
        may_be_a_target = "targets" in self._fields and len(text) > 1 and not text[0].quoted
        first = text[0].text
        if may_be_a_target and (
            folded(first) == "and" or self._names["character"].has_one_like(first)
        ):
            typed = excerpt(joined(text))
            raise Ambiguous(f"If {typed} is all {name}, put it in quotes; if not, check the names.")

    def _read_optional(self, words: Sequence[Word]) -> JsonObject:
        args: JsonObject = {}
        for word in self._with_flags_joined(words):
            fits = dict(self._args_that_fit(word, args))
            if len(fits) > 1:
                ways = " or ".join(f"{name}={word.text}" for name in fits)
                raise Ambiguous(f"Say what {word.text} is for: {ways}.", word.at)
            if not fits:
                choices = [c for field in self._optional.values() for c in field.get("enum", ())]
                others = [c for c in choices if isinstance(c, str) and c != keyword(word.text)]
                hint = suggestion(word.text, others) or "."
                raise ParseError(f"{excerpt(word.text)} is left over{hint}", word.at)
            args |= fits
        return args

    def _with_flags_joined(self, words: Sequence[Word]) -> Iterator[Word]:
        """Read "knock out" as the one word that names the arg."""
        start = 0
        while start < len(words):
            pair = words[start : start + 2]
            name = keyword(joined(pair))
            is_a_flag = len(pair) == 2 and type_of(self._optional.get(name, {})) == "boolean"
            yield bare_word(name, pair[0].at) if is_a_flag else pair[0]
            start += 2 if is_a_flag else 1

    def _args_that_fit(self, word: Word, taken: JsonObject) -> Iterator[tuple[str, Any]]:
        for name, field in self._optional.items():
            if name in taken or word.quoted:
                continue
            # "add character Goblin 2" is a name, not a count.
            takes_a_number = is_number(field) and field.get("x-given-by") != "gm"
            if type_of(field) == "boolean" and keyword(word.text) == name:
                yield name, True
            elif choices_of(field) or (takes_a_number and self._takes_more_numbers):
                with suppress(ParseError):
                    yield name, read_value(name, field, [word], self._names)
