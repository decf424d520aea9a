"""The RFC 6902 steps from one view to the next."""

from collections.abc import Iterator
from typing import Any

from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import Op

# Common patch libraries refuse these as a step of a path, so their object is replaced whole.
_AWKWARD_KEYS = ("-", "__proto__")


def diff(before: Any, after: Any, path: str = "") -> Iterator[Op]:
    """Compare objects key by key, and all else whole. `UNSET` stands for an absent value."""
    if before is after or before == after:
        return
    if before is UNSET:
        yield Op(op="add", path=path, value=after)
    elif after is UNSET:
        yield Op(op="remove", path=path)
    elif _has_plain_keys(before) and _has_plain_keys(after):
        for key in before | after:
            old, new = before.get(key, UNSET), after.get(key, UNSET)
            if old != new:
                yield from diff(old, new, f"{path}/{key.replace('~', '~0').replace('/', '~1')}")
    else:
        yield Op(op="replace", path=path, value=after)


def _has_plain_keys(value: Any) -> bool:
    return isinstance(value, dict) and value.keys().isdisjoint(_AWKWARD_KEYS)
