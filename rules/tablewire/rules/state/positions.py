"""The numbers by which characters are sorted.

A position starts from the seq of the action that added the character. Everybody sees every seq go
by, so a gap between two positions tells a player nothing.
"""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from tablewire.rules.state.table import Character


def by_position(characters: Iterable[Character[Any]]) -> list[Character[Any]]:
    return sorted(characters, key=lambda who: who.position)


def new_positions(seq: int, visible: Sequence[str], hidden: Sequence[str]) -> dict[str, float]:
    """Place the characters of one action, the visible first.

    The hidden are spaced unevenly, so that revealing one does not show how many came with it.
    """
    offsets = sorted(zlib.crc32(key.encode()) % 499_000 for key in hidden)
    millionths = [1000 * place for place in range(len(visible))]
    millionths += [500_000 + offset + place for place, offset in enumerate(offsets)]
    return {
        key: round(seq + part / 1e6, 6) if part else seq
        for key, part in zip([*visible, *hidden], millionths, strict=True)
    }
