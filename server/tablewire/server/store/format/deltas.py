"""Deltas, which lead from a JSON value back to the one before it.

A delta holds only what changed, so its size does not depend on the sheet's. It is one of:

    {key: delta, ...}             apply a delta to each of these keys of an object
    []                            the key was not there
    [old]                         the value was `old`
    [old, place]                  the key has since been removed; it stood at this place
    [start, count, items, ...]    in a list, each such stretch of `count` items was `items`
"""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import compress, takewhile
from operator import is_not
from typing import Any

from tablewire.protocol.frames import JsonObject
from tablewire.rules.parts.codec import dump_json
from tablewire.rules.state.plain import fields_of

Delta = JsonObject | list[Any]

# A stretch this short costs less to store whole than to search for items that have stayed.
_SHORT_STRETCH = 4


def delta_between(old: Any, new: Any) -> Delta:
    """Give the delta from `new` back to `old`. Either may be JSON, or made of attrs classes."""
    if hasattr(old, "__attrs_attrs__") and type(new) is type(old):
        return _changed_keys(fields_of(old), fields_of(new))
    if isinstance(old, dict) and isinstance(new, dict):
        return _object_delta(old, new)
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return _list_delta(old, new) or [old]
    return [old]


def revert(value: Any, delta: Delta) -> Any:
    """Give JSON as it was, changing it in place where it can. What does not fit is passed over.

    A format 1 log was never checked to be continuous, and must still open.
    """
    if isinstance(delta, dict):
        return _revert_object(value, delta) if isinstance(value, dict) else value
    if len(delta) <= 2:
        return delta[0]
    if isinstance(value, list):
        for at in reversed(range(0, len(delta), 3)):
            start, count, items = delta[at : at + 3]
            value[start : start + count] = items
    return value


def _changed_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> JsonObject:
    replaced = compress(old, map(is_not, old.values(), map(new.get, old)))
    return {key: delta_between(old[key], new[key]) for key in replaced if old[key] != new[key]}


def _object_delta(old: JsonObject, new: JsonObject) -> Delta:
    kept = {key: value for key, value in old.items() if key in new}
    if list(kept) != [key for key in new if key in old]:
        return [old]
    added: JsonObject = {key: [] for key in new if key not in old}
    removed = {key: [old[key], place] for place, key in enumerate(old) if key not in new}
    return _changed_keys(kept, new) | added | removed


def _list_delta(old: Sequence[Any], new: Sequence[Any]) -> list[Any]:
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if min(len(old), len(new)) <= _SHORT_STRETCH:
        return [start, len(new), old]
    matcher = SequenceMatcher(None, list(map(dump_json, new)), list(map(dump_json, old)))
    delta: list[Any] = []
    for kind, new_start, new_end, old_start, old_end in matcher.get_opcodes():
        if kind != "equal":
            delta += [start + new_start, new_end - new_start, old[old_start:old_end]]
    return delta


def _common_length(one: Sequence[Any], other: Sequence[Any]) -> int:
    pairs = zip(one, other, strict=False)
    return len(list(takewhile(lambda pair: pair[0] is pair[1] or pair[0] == pair[1], pairs)))


def _revert_object(value: JsonObject, delta: JsonObject) -> JsonObject:
    returning = []
    for key, step in delta.items():
        if step == []:
            value.pop(key, None)
        elif isinstance(step, list) and len(step) == 2:
            returning.append((step[1], key, step[0]))
        elif key in value or (isinstance(step, list) and len(step) == 1):
            value[key] = revert(value.get(key), step)
    if not returning:
        return value
    items = list(value.items())
    for place, key, old in sorted(returning, key=lambda entry: entry[0]):
        items.insert(place, (key, old))
    return dict(items)
