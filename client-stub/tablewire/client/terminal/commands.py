"""From a typed line to an action and its args.

The required args come first, in order. The others are `name=value`, or a bare value where only
one of them could take it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from tablewire.client.terminal.choices import merged, split_off_choices
from tablewire.client.terminal.members import is_members, read_members
from tablewire.client.terminal.names import Names
from tablewire.client.terminal.parts import gather_parts, is_parts, read_parts, split_off_parts
from tablewire.client.terminal.phrases import is_duration, read_duration, read_span
from tablewire.client.terminal.positional import PositionalReader
from tablewire.client.terminal.values import (
    check_note,
    check_text,
    choices_of,
    is_free_text,
    read_arg,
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
from tablewire.protocol import View
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import suggestion

Named = list[tuple[Word, list[Word]]]


def find_command(words: Sequence[Word], known: Sequence[str]) -> tuple[str, Sequence[Word]]:
    """Split off the command: its whole name, or its first word if no other begins with that."""
    for count in range(min(len(words), 4), 0, -1):
        if (name := keyword(joined(words[:count]))) in known:
            return name, words[count:]
    candidates = [name for name in known if name.startswith(f"{keyword(words[0].text)}_")]
    if len(candidates) == 1:
        return candidates[0], words[1:]
    labels = [name.replace("_", " ") for name in candidates or known]
    hint = (
        suggestion(joined(words[:2]), labels) if candidates else suggestion(words[0].text, labels)
    )
    if candidates and not (hint and words[1:]):
        raise ParseError(f"“{words[0].text}” could be {', '.join(labels)}.")
    typed = joined(words[: 2 if candidates else 1])
    raise ParseError(f"There is no command {excerpt(typed)}{hint or '; help lists them.'}")


def positional_args(schema: JsonObject) -> list[str]:
    """Give the args that are typed without their names."""
    return [
        name
        for name, field in schema["properties"].items()
        if name in schema["required"] or name == "actor"
        if type_of(field) != "object" and not is_members(field)
    ]


def is_filled_in(field: JsonObject) -> bool:
    """Tell whether an arg is a guard, which the terminal gives as it last saw the table."""
    return "x-guards" in field or "x-guards-turn" in field


def named_args(schema: JsonObject) -> list[str]:
    """Give the args that are offered as `name=`."""
    left_out = (*positional_args(schema), "prompt")
    fields = schema["properties"]
    return [name for name in fields if name not in left_out and not is_filled_in(fields[name])]


def usage(action: str, schema: JsonObject) -> str:
    first, rest = map(str.upper, positional_args(schema)), (f"[{n}=]" for n in named_args(schema))
    return " ".join([action.replace("_", " "), *first, *rest])


def read_args(
    schema: JsonObject, words: Sequence[Word], state: View, seat: str | None
) -> JsonObject:
    bare, named = split_args(schema, words)
    named, chosen = split_off_trailing_choices(schema, named, Names(state))
    args = read_bare(schema, bare, named, chosen, state, seat)
    if "parts" in args and any(key.is_bare("parts") for key, _ in named):
        raise ParseError("Give each part once: 1d8+4 piercing and 3d6 poison.")
    add_named(args, schema, named, state)
    for name, field in schema["properties"].items():
        if is_members(field) and name not in args:
            raise ParseError("List its members after the word with: with 3 Goblin, Ogre hidden.")
        if "x-guards" in field:
            args.setdefault(name, dict(state["clock"])[field["x-guards"]])
        elif "x-guards-turn" in field:
            args.setdefault(name, state["turns"]["current"])
    return args


def split_off_trailing_choices(
    schema: JsonObject, named: Named, names: Names
) -> tuple[Named, JsonObject]:
    """Take the "hidden" off "max_hp=28 hidden". A word that could be part of the value stays."""
    fields = fields_not_named(schema, named)
    values: Named = []
    chosen: JsonObject = {}
    for key, words in named:
        value, more = split_off_choices(fields, words, partial(_is_a_value, schema, key, names))
        values.append((key, list(value)))
        chosen = merged(chosen, more)
    return values, chosen


def fields_not_named(schema: JsonObject, named: Named) -> JsonObject:
    given = {keyword(key.path[0]) for key, _ in named}
    return {name: field for name, field in schema["properties"].items() if name not in given}


def _is_a_value(schema: JsonObject, key: Word, names: Names, words: Sequence[Word]) -> bool:
    if len(words) == 1:
        return True
    field = schema
    for step in full_path(schema, key.path):
        siblings = field.get("properties", {})
        name, field = find_key(field, step, {}, names)
    if key.is_bare("template") and "x-suggests" in field:
        return joined(words) in names["template"]
    if is_free_text(field) and words[0].quoted:
        return False
    try:
        _read_named(name, key.text, field, siblings, words, names)
    except ParseError:
        return False
    return True


def read_bare(
    schema: JsonObject,
    bare: Sequence[Word],
    named: Named,
    chosen: JsonObject,
    state: View,
    seat: str | None,
) -> JsonObject:
    """Read the words that have no `name=`, and add the choices that came later in the line."""
    parts = schema["properties"].get("parts", {})
    bare, further = split_off_parts(parts, bare) if is_parts(parts) else (bare, [])
    schema = schema | {"required": [name for name in schema["required"] if name not in chosen]}
    args = merged(_read_in_order(schema, bare, named, state, seat), chosen)
    if further:
        gather_parts(args, parts, further, Names(state))
    return args


def _read_in_order(
    schema: JsonObject, bare: Sequence[Word], named: Named, state: View, seat: str | None
) -> JsonObject:
    """An arg that a named one excuses may be left out."""
    given = {keyword(key.path[0]) for key, _ in named}
    fields = fields_not_named(schema, named)
    order = [name for name in positional_args(schema) if name in fields]
    needed = [name for name in order if given.isdisjoint(fields[name].get("x-unless", ()))]
    reader = PositionalReader(fields, order, Names(state))
    errors = []
    for attempt in [needed, order] if needed != order else [order]:
        try:
            return reader.read(attempt, bare)
        except Ambiguous:
            raise
        except ParseError as error:
            errors.append(error)
        if args := _read_with_implied_subject(schema, reader, attempt, bare, state, seat):
            return {name: value for name, value in args.items() if value is not _OMITTED}
    raise errors[0]


def add_named(args: JsonObject, schema: JsonObject, named: Named, state: View) -> None:
    names = Names(state)
    # A list on a sheet is replaced whole, so naming one entry must keep the target's others.
    set_named(args, schema, [pair for pair in named if pair[0].is_bare("target")], names, {})
    target = state["characters"].get(args.get("target", ""))
    sheet = target.get("sheet", {}) if target else {}
    set_named(args, schema, named, names, {"sheet": sheet, "options": state["room"]["options"]})


def split_args(schema: JsonObject, words: Sequence[Word]) -> tuple[list[Word], Named]:
    """As `split_named`, where "until Bram", "halved Ada" and "for 3 rounds" need no equals sign."""
    fields = schema["properties"]
    openers = [name for name, field in fields.items() if _needs_no_equals_sign(name, field)]
    if is_members(fields.get("members", {})) and not any(w.is_bare("members") for w in words):
        words = _with_as_members(words)
    spelt: list[Word] = []
    index = 0
    while index < len(words):
        word, following = words[index], words[index + 1 : index + 3]
        span = word.is_bare("for") and "rounds" in fields and read_span(following)
        if span:
            spelt += [bare_word(text, word.at) for text in (span[0], "=", str(span[1]))]
        elif word.is_bare(*openers) and following and not _beside_an_equals_sign(words, index):
            spelt += [word, bare_word("=", word.at)]
        else:
            spelt.append(word)
        index += 1 + len(following) if span else 1
    return split_named(spelt)


def _needs_no_equals_sign(name: str, field: JsonObject) -> bool:
    leads_to_a_name = name in ("before", "from") and "x-names" in field
    is_a_template = name == "template" and "x-suggests" in field
    return is_phrase(field) or "x-among" in field or leads_to_a_name or is_a_template


def _with_as_members(words: Sequence[Word]) -> list[Word]:
    at = next((at for at, word in enumerate(words) if word.is_bare("with")), None)
    if at is None:
        return list(words)
    return [*words[:at], bare_word("members", at), bare_word("=", at), *words[at + 1 :]]


def _beside_an_equals_sign(words: Sequence[Word], index: int) -> bool:
    return any(word.is_bare("=") for word in words[max(index - 1, 0) : index + 2])


def is_phrase(field: JsonObject) -> bool:
    """Tell whether an object can be typed as one value, as `ongoing=1d6 lethal` is."""
    is_a_list = is_members(field) or is_parts(field)
    return is_duration(field) or is_a_list or "amount" in field.get("required", ())


def split_named(words: Sequence[Word]) -> tuple[list[Word], Named]:
    """Separate the bare words from each `key=` and the words that follow it."""
    bare: list[Word] = []
    named: Named = []
    for word in words:
        latest = named[-1][1] if named else bare
        if not word.is_bare("="):
            latest.append(word)
        elif latest:
            named.append((latest.pop(), []))
        else:
            raise ParseError("An equals sign needs a name before it, and a value after it.")
    for key, value in named:
        while value and value[-1].is_bare(","):
            value.pop()
        if not value:
            raise ParseError(f"{key.text}= needs a value.")
    return bare, named


def set_named(
    args: JsonObject, schema: JsonObject, named: Named, names: Names, current: JsonObject
) -> None:
    seen: set[tuple[str, ...]] = set()
    for key, words in named:
        place, field, known = args, schema, current
        path = []
        *outer, last = full_path(schema, key.path)
        for step in outer:
            step, field = find_key(field, step, place, names)
            known = known.get(step) or {}
            if step not in place:
                place[step] = {} if "properties" in field else deepcopy(known)
            place = place[step]
            path.append(step)
        siblings = field.get("properties", {})
        last, field = find_key(field, last, place, names)
        # A whole value would silently replace the parts of it that were given before.
        if (*path, last) in seen:
            raise ParseError(f"{key.text} is given twice.")
        seen.update((*path, last)[: depth + 1] for depth in range(len(path) + 1))
        if is_free_text(field):
            check_text(key.text, words, schema["properties"])
            if last in siblings:
                check_note(last, words, siblings)
        place |= _read_named(last, key.text, field, siblings, words, names)


def _read_named(
    arg: str,
    typed: str,
    field: JsonObject,
    siblings: JsonObject,
    words: Sequence[Word],
    names: Names,
) -> JsonObject:
    if is_phrase(field) and not words[0].is_bare("none", "null"):
        return {arg: _read_phrase(arg, field, words, names)}
    if "x-unless" in field:
        return read_arg(arg, siblings, words, names)
    return {arg: read_value(typed, field, words, names)}


def _read_phrase(arg: str, field: JsonObject, words: Sequence[Word], names: Names) -> Any:
    if is_duration(field):
        return read_duration(arg, words, names)
    if is_members(field):
        return read_members(field, words, names)
    if is_parts(field):
        return read_parts(field, words, names)
    # Any others that it requires may follow by name, as in `ongoing=2 kind=lethal`.
    order = positional_args(field)[: len(words)]
    return PositionalReader(field["properties"], order, names).read(order, words)


def inner_fields(schema: JsonObject) -> Iterator[tuple[str, str, JsonObject]]:
    """Give the fields of args such as `sheet`, which can be typed without `sheet.` in front."""
    for outer, field in schema["properties"].items():
        for name, inner in field.get("properties", {}).items():
            yield outer, name, inner


def full_path(schema: JsonObject, path: tuple[str, ...]) -> tuple[str, ...]:
    first = keyword(path[0])
    if first in schema["properties"]:
        return path
    inner = {name: outer for outer, name, _ in inner_fields(schema)}
    if first not in inner:
        hint = suggestion(first, [*schema["properties"], *inner]) or "."
        raise ParseError(f"There is no {excerpt(path[0])} to give here{hint}")
    return (inner[first], *path)


def find_key(
    schema: JsonObject, step: str, place: JsonObject, names: Names
) -> tuple[str, JsonObject]:
    """Give a key as the server spells it, and the schema of its value."""
    if "properties" in schema:
        if keyword(step) not in schema["properties"]:
            hint = suggestion(step, schema["properties"]) or "."
            raise ParseError(f"There is no {excerpt(step)} to give here{hint}")
        return keyword(step), schema["properties"][keyword(step)]
    if type_of(schema) != "object":
        raise ParseError(f"There is no {excerpt(step)} to give here.")
    keys = schema["propertyNames"]
    if keys.get("x-names") in names:
        return names[keys["x-names"]].find(step), schema["additionalProperties"]
    matches = [key for key in choices_of(keys) if keyword(key) == keyword(step)]
    matches += [key for key in place if folded(key) == folded(step)]
    if not matches and len(place) == schema.get("maxProperties"):
        raise ParseError(f"There is no room for {excerpt(step)}: the most is {len(place)}.")
    return (*matches, step)[0], schema["additionalProperties"]


_OMITTED = object()


def _read_with_implied_subject(
    schema: JsonObject,
    reader: PositionalReader,
    order: list[str],
    bare: Sequence[Word],
    state: View,
    seat: str | None,
) -> JsonObject:
    """Whoever has one character need not name it, and an optional actor can be left out."""
    if not order or order[0] not in ("actor", "targets"):
        return {}
    # A misspelt name would be read as part of the free text that follows it.
    if order[1:] and is_free_text(schema["properties"][order[1]]):
        return {}
    own = [key for key, who in state["characters"].items() if seat and who["owner"] == seat]
    subject: Any = _OMITTED
    if len(own) == 1:
        subject = own if order[0] == "targets" else own[0]
    elif order[0] in schema["required"]:
        return {}
    with suppress(ParseError):
        return {order[0]: subject, **reader.read(order[1:], bare)}
    return {}
