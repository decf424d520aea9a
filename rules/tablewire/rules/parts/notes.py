"""Who may read a character's notes, whatever its visibility."""

from typing import Any

from attrs import evolve

from tablewire.rules.state.sight import Viewer, insiders_of
from tablewire.rules.state.table import Character


def for_note_readers(who: Character[Any], *, secret: bool) -> Character[Any]:
    """Give a character as the subject of an event that only its note's readers may get."""
    return evolve(who, visibility="hidden", owner=None if secret else who.owner)


def note_readers(who: Character[Any]) -> tuple[Viewer, ...]:
    if not (who.note or who.secret_note):
        return ()
    return insiders_of(for_note_readers(who, secret=not who.note))


def same_notes(one: Character[Any], other: Character[Any]) -> bool:
    return (one.note, one.secret_note, one.owner) == (other.note, other.secret_note, other.owner)
