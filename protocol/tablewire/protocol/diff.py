"""The RFC 6902 steps from one view to the next."""

from functools import lru_cache
from itertools import compress
from operator import ne
from typing import Any

from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import Op


def diff(before: Any, after: Any, path: str = "") -> list[Op]:
    """Compare objects key by key, and all else whole. `UNSET` stands for an absent value."""
    ops: list[Op] = []
    if before != after:
        _add_steps(ops, before, after, path)
    return ops


@lru_cache(maxsize=4096)
def pointer(*keys: str) -> str:
    """Give the RFC 6901 path through these keys."""
    return "".join([f"/{key.replace('~', '~0').replace('/', '~1')}" for key in keys])


def _add_steps(ops: list[Op], before: Any, after: Any, path: str) -> None:
    if before is UNSET:
        ops.append({"op": "add", "path": path, "value": after})
    elif after is UNSET:
        ops.append({"op": "remove", "path": path})
    elif isinstance(after, dict) and _has_plain_keys(before) and _has_plain_keys(after):
        if before.keys() != after.keys():
            absent = dict.fromkeys(before | after, UNSET)
            before, after = absent | before, absent | after
        differs = map(ne, map(before.get, after), after.values())
        for key in compress(after, differs):
            _add_steps(ops, before[key], after[key], path + pointer(key))
    else:
        ops.append({"op": "replace", "path": path, "value": after})


def _has_plain_keys(value: Any) -> bool:
    # Common patch libraries refuse these as a step of a path, so their object is replaced whole.
    return isinstance(value, dict) and "-" not in value and "__proto__" not in value
