"""Words such as "hidden" and "knock out", which say by themselves what arg they are for."""

from collections.abc import Callable, Sequence

from tablewire.client.terminal.values import type_of
from tablewire.client.terminal.words import Ambiguous, ParseError, Word, joined, keyword
from tablewire.protocol.frames import JsonObject


def split_off_choices(
    fields: JsonObject, words: Sequence[Word], is_whole: Callable[[Sequence[Word]], bool]
) -> tuple[Sequence[Word], JsonObject]:
    """Take choices off the end until the other words are whole. Give those, and the args."""
    args: JsonObject = {}
    while (last := _last_choice(fields, words)) and not is_whole(words):
        count, fits = last
        if len(fits) > 1:
            raise say_which(words[-count:], fits)
        args, words = merged(args, fits), words[:-count]
        if words[1:] and words[-1].is_bare(","):
            words = words[:-1]
    return words, args


def merged(args: JsonObject, more: JsonObject) -> JsonObject:
    if twice := args.keys() & more.keys():
        raise ParseError(f"{min(twice)} is given twice.")
    return args | more


def say_which(words: Sequence[Word], ways: JsonObject) -> Ambiguous:
    """`ways` has each arg that the words could be for, and how its value would be typed."""
    pairs = (f"{name}={'yes' if value is True else value}" for name, value in ways.items())
    return Ambiguous(f"Say what {joined(words)} is for: {' or '.join(pairs)}.", words[-1].at)


def _last_choice(fields: JsonObject, words: Sequence[Word]) -> tuple[int, JsonObject] | None:
    """Give how many of the last words make a choice, and each arg that it could be for."""
    for count in (2, 1):
        ending = words[-count:]
        if len(ending) < count or any(word.quoted for word in ending):
            continue
        if fits := _args_chosen_by(keyword(joined(ending)), fields):
            return count, fits
    return None


def _args_chosen_by(typed: str, fields: JsonObject) -> JsonObject:
    fits: JsonObject = {}
    for name, field in fields.items():
        if type_of(field) == "boolean" and name == typed:
            fits[name] = True
        for choice in field.get("enum", ()):
            if isinstance(choice, str) and keyword(choice) == typed:
                fits[name] = choice
    return fits
