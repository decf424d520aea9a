"""What the words that have no `name=` mean in an amend, where they may be only part of a line."""

from collections.abc import Sequence
from contextlib import suppress

from tablewire.client.terminal.choices import merged, say_which, split_off_choices
from tablewire.client.terminal.commands import (
    Named,
    fields_not_named,
    named_args,
    positional_args,
    read_bare,
)
from tablewire.client.terminal.names import Names
from tablewire.client.terminal.values import dice_in_place_of, is_free_text, read_arg
from tablewire.client.terminal.words import (
    Ambiguous,
    ParseError,
    Word,
    excerpt,
    joined,
    quote_if_needed,
)
from tablewire.protocol import View
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import suggestion


class Retyping:
    """`old` is the action's args, and `named` and `chosen` what the rest of the line gives."""

    def __init__(
        self, schema: JsonObject, old: JsonObject, named: Named, chosen: JsonObject, state: View
    ):
        self._schema = schema
        self._old = old
        self._named = named
        self._chosen = chosen
        self._state = state
        self._names = Names(state)
        self._fields = fields_not_named(schema, named)
        self._order = [name for name in positional_args(schema) if name in self._fields]

    def read_choices(self, words: Sequence[Word]) -> JsonObject | None:
        """Give the args, if the words are nothing but choices, as in `amend 12 hidden`."""
        rest, args = split_off_choices(self._fields, words, is_whole=lambda _: False)
        if rest:
            return None
        if args and self._order and self._names_someone(self._order[0], words):
            raise say_which(words, args | {self._order[0]: _as_value(words)})
        return merged(args, self._chosen)

    def read_line(self, words: Sequence[Word]) -> JsonObject:
        """Read the words that follow the action's name, as that action does."""
        try:
            return read_bare(self._schema, words, self._named, self._chosen, self._state, None)
        except Ambiguous:
            raise
        except ParseError:
            value, _ = split_off_choices(self._fields, words, is_whole=lambda rest: len(rest) == 1)
            if args := self._args_that_take(value):
                raise say_which(value, dict.fromkeys(args, _as_value(value))) from None
            raise

    def read_without_the_action(self, words: Sequence[Word]) -> JsonObject:
        """Read the words as a line, unless they may as well be meant for one arg."""
        args = self.read_line(words)
        first = next(iter(self._order), None)
        if first is None:
            return args
        if self._takes_any_text(first):
            if first in args and not words[0].quoted and len(self._schema["properties"]) > 1:
                raise self._quote_it(first, args[first])
        elif self._names_someone(first, words) and args != self._value(first, words) | self._chosen:
            raise Ambiguous(
                f"Type {first}={_as_value(words)} if that is all {first}; "
                "if not, put the action before it, or give each arg as name=value."
            )
        return args

    def _args_that_take(self, words: Sequence[Word]) -> list[str]:
        """Give the args that the words are likeliest to be a new value of."""
        offered = [name for name in named_args(self._schema) if name in self._fields]
        dice = {dice_in_place_of(name, self._fields) for name in self._order}
        fits = [name for name in (*self._order, *offered) if self._value(name, words)]
        exact = [name for name in fits if name not in dice and not self._takes_any_text(name)]
        in_the_line = [name for name in exact if name in self._order or name in self._old]
        text = [name for name in fits if name in self._order and len(words) == 1]
        return in_the_line or exact or text

    def _takes_any_text(self, arg: str) -> bool:
        return is_free_text(self._fields[arg]) and "x-dice" not in self._fields[arg]

    def _names_someone(self, arg: str, words: Sequence[Word]) -> bool:
        field = self._fields[arg]
        return "x-names" in field.get("items", field) and bool(self._value(arg, words))

    def _value(self, arg: str, words: Sequence[Word]) -> JsonObject:
        with suppress(ParseError):
            return read_arg(arg, self._fields, words, self._names)
        return {}

    def _quote_it(self, arg: str, text: str) -> Ambiguous:
        choices = [c for field in self._fields.values() for c in field.get("enum", ()) if c]
        flags = [name for name, field in self._fields.items() if field.get("type") == "boolean"]
        hint = suggestion(text, [*map(str, choices), *flags]) or "."
        return Ambiguous(f"If {excerpt(text)} is the new {arg}, put it in quotes{hint}")


def _as_value(words: Sequence[Word]) -> str:
    return quote_if_needed(words[0].text) if len(words) == 1 else joined(words)
