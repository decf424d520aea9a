"""The Health track as a list of injuries, oldest first. Each function gives a new list."""

from collections.abc import Callable
from operator import attrgetter
from typing import Literal

from attrs import evolve, frozen

Kind = Literal["bruising", "lethal"]


@frozen
class Injury:
    """The boxes that one damage event marked."""

    id: int
    bruising: int = 0
    lethal: int = 0
    treated: bool = False


Track = tuple[Injury, ...]


def _any(injury: Injury) -> bool:
    return True


def marked(track: Track, kind: Kind) -> int:
    return sum(map(attrgetter(kind), track))


def clear(track: Track, kind: Kind, count: int) -> Track:
    """Empty up to `count` boxes of one kind."""
    return _each_box(track, kind, count, into=None)


def bleed(track: Track) -> Track:
    """Turn one Bruising to Lethal. The box stays with its injury."""
    return _each_box(track, "bruising", 1, into="lethal")


def inflict(track: Track, empty: int, number: int, kind: Kind, amount: int) -> Track:
    """Add an injury. Past a full track, each point turns a Bruising box to Lethal and takes it."""
    fits = min(amount, empty)
    new = Injury(number, lethal=fits) if kind == "lethal" else Injury(number, bruising=fits)
    from_older = min(amount - fits, marked(track, "bruising"))
    from_itself = min(amount - fits - from_older, new.bruising)
    new = Injury(number, new.bruising - from_itself, new.lethal + from_older + from_itself)
    return (*clear(track, "bruising", from_older), new) if new.bruising or new.lethal else track


def mend(track: Track, successes: int, chosen: Callable[[Injury], bool] = _any) -> Track:
    """Each success turns a Lethal to Bruising; those to spare then heal Bruising."""
    turned = min(successes, sum(injury.lethal for injury in track if chosen(injury)))
    track = _each_box(track, "lethal", turned, into="bruising", chosen=chosen)
    return _each_box(track, "bruising", successes - turned, into=None, chosen=chosen)


def _each_box(
    track: Track,
    kind: Kind,
    count: int,
    *,
    into: Kind | None,
    chosen: Callable[[Injury], bool] = _any,
) -> Track:
    """Injuries after the last one that changes are kept as they are, so a long track is cheap."""
    changed, seen = [], 0
    for injury in track:
        if not count:
            break
        seen += 1
        if taken := min(count, getattr(injury, kind)) if chosen(injury) else 0:
            count -= taken
            boxes = {kind: getattr(injury, kind) - taken}
            if into:
                boxes[into] = getattr(injury, into) + taken
            injury = evolve(injury, **boxes)
        if injury.bruising or injury.lethal:
            changed.append(injury)
    return tuple(changed) + track[seen:]
