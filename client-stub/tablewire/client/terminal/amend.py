"""From `amend 12 amount=3` to the `args` and `without` of an amend."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from tablewire.client.terminal.commands import (
    add_named,
    find_key,
    full_path,
    is_filled_in,
    split_args,
    split_off_trailing_choices,
)
from tablewire.client.terminal.names import Names
from tablewire.client.terminal.parts import is_parts
from tablewire.client.terminal.retyping import Retyping
from tablewire.client.terminal.values import dice_in_place_of
from tablewire.client.terminal.words import ParseError, Word, joined, keyword, quote_if_needed
from tablewire.protocol import View
from tablewire.protocol.frames import JsonObject


def read_rewording(
    past: JsonObject, schema: JsonObject, words: Sequence[Word], state: View
) -> JsonObject:
    """`past` is what `Table.past_action` gives, and `schema` is that action's."""
    old: JsonObject = past["args"]
    after = _after_the_action(past["action"], words)
    bare, named = split_args(schema, after)
    unwanted = [word for key, value in named if key.is_bare("without") for word in value]
    named = [pair for pair in named if not pair[0].is_bare("without")]
    named, chosen = split_off_trailing_choices(schema, named, Names(state))
    retyping, retyped = Retyping(schema, old, named, chosen, state), {}
    if (choices := retyping.read_choices(bare)) is not None:
        chosen = choices
    elif len(after) < len(words):
        retyped = retyping.read_line(bare)
    else:
        retyped = retyping.read_without_the_action(bare)
    # An object such as `sheet` is replaced whole, so one field is changed in a copy of it.
    new = deepcopy(old) | chosen | retyped
    add_named(new, schema, named, state)
    for word in unwanted:
        if not word.is_bare(",", "and"):
            _remove(new, schema, word, Names(state))
    _drop_what_is_replaced(schema, old, new)
    if is_parts(parts := schema["properties"].get("parts", {})) and "parts" in new:
        _keep_one_form_of_the_hit(parts, old, new, is_retyped=bool(retyped))
    args = {name: value for name, value in new.items() if name not in old or old[name] != value}
    without = [name for name in old if name not in new]
    # With neither `args` nor `without`, an amend would take the action back.
    return {"args": args, "without": without} if without else {"args": args}


def as_typed(past: JsonObject, schema: JsonObject, state: View) -> str:
    """Give a logged action as a line that could have been typed."""
    pairs = _pairs("", schema, past["args"], Names(state))
    return " ".join([past["action"].replace("_", " "), *pairs])


def _after_the_action(action: str, words: Sequence[Word]) -> Sequence[Word]:
    """The whole line may be typed again, as in `amend 12 damage bram 3`."""
    for count in range(1, action.count("_") + 2):
        is_a_key = any(word.is_bare("=") for word in words[count : count + 1])
        if keyword(joined(words[:count])) == action and not is_a_key:
            return words[count:]
    return words


def _remove(args: JsonObject, schema: JsonObject, word: Word, names: Names) -> None:
    *outer, last = full_path(schema, word.path)
    place = args
    for step in outer:
        step, schema = find_key(schema, step, place, names)
        place = place.get(step) or {}
    last, _ = find_key(schema, last, place, names)
    if last not in place:
        raise ParseError(f"That action was given no {word.text}.")
    del place[last]


def _drop_what_is_replaced(schema: JsonObject, old: JsonObject, new: JsonObject) -> None:
    """An amount takes the place of dice, and whoever is no longer a target is not halved."""
    fields = schema.get("properties", {})
    for name, field in fields.items():
        if (dice := dice_in_place_of(name, fields)) and name in new and dice in new:
            for rival in old.keys() & {name, dice}:
                del new[rival]
        if "x-among" in field and new.get(name) and new[name] == old.get(name):
            new[name] = [key for key in new[name] if key in new[field["x-among"]]]
        if isinstance(old.get(name), dict) and isinstance(new.get(name), dict):
            _drop_what_is_replaced(field, old[name], new[name])


def _keep_one_form_of_the_hit(
    parts: JsonObject, old: JsonObject, new: JsonObject, *, is_retyped: bool
) -> None:
    """Parts take the place of an amount and type, and a line typed again that of the parts.

    A bare `amount=3` could be meant for one of the parts, so it is left for the server to refuse.
    """
    single = new.keys() & parts["items"]["properties"].keys()
    if "parts" not in old:
        for name in single & old.keys():
            del new[name]
    elif is_retyped and single:
        del new["parts"]


def _pairs(prefix: str, schema: JsonObject, values: JsonObject, names: Names) -> Iterator[str]:
    for key, value in values.items():
        field = schema.get("properties", {}).get(key) or schema.get("additionalProperties") or {}
        name = prefix + _written(key, schema.get("propertyNames", {}), names, in_a_key=True)
        if isinstance(value, dict):
            yield from _pairs(f"{name}.", field, value, names)
        elif not is_filled_in(field) and key != "prompt":
            yield f"{name}={_written(value, field, names)}"


def _written(value: Any, field: JsonObject, names: Names, *, in_a_key: bool = False) -> str:
    if isinstance(value, list):
        return ", ".join(_written(item, field.get("items", {}), names) for item in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return f"({' '.join(_pairs('', field, value, names))})"
    if value is None:
        return "none"
    index = names.get(field.get("x-names", ""))
    text = index.by_id.get(value, value) if index else str(value)
    return f'"{text}"' if in_a_key and not text.isidentifier() else quote_if_needed(text)
