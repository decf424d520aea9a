"""What happened, kept in every wording that an audience may need.

A sentence about a character is stored without that character's name, so that "Someone" can take
the place of a hidden one's. A template would do too, but a name could contain its placeholder.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from attrs import Factory, define, evolve

from tablewire.protocol.frames import JsonObject
from tablewire.rules.state.sight import (
    EVERYONE,
    GM,
    PUBLIC,
    HasAudience,
    Viewer,
    insiders_of,
    is_among,
)
from tablewire.rules.state.standing import Standing
from tablewire.rules.state.table import Character, Visibility

_MOST_SECRET_FIRST: tuple[Visibility, ...] = ("hidden", "summary", "full")


@define
class Mention:
    """A character in an event, with the audience that it had at the time."""

    id: str
    name: str
    owner: str | None
    visibility: Visibility

    @classmethod
    def of(cls, character: Character[Any]) -> "Mention":
        return cls(character.id, character.name, character.owner, character.visibility)


Named = TypeVar("Named", Character[Any], Mention)


@define
class Event:
    """One sentence of the log.

    `plain` and `data` go to all who can see the characters, and `full` and `figures` only to those
    who see their sheets. `subject` is who acts, and `on` whom they act on. `toward` is a character
    whom the sentence does not name, though whoever cannot see them gets no event.
    """

    kind: str
    plain: str | None
    full: str | None = None
    subject: Mention | None = None
    on: Mention | None = None
    toward: Mention | None = None
    data: JsonObject = Factory(dict)
    figures: JsonObject = Factory(dict)
    # The earlier entries whose standing this changes, by seq.
    restates: Mapping[int, Standing] = Factory(dict)
    # In an event that names no character, a seat that gets `full` and `figures` as the GM does.
    confided_to: str | None = None
    # The bar's value before and after, of `on` or else of `subject`. It goes where `figures` do.
    change: tuple[int, int] | None = None

    @property
    def mentions(self) -> list[Mention]:
        return list(filter(None, (self.subject, self.on, self.toward)))

    @property
    def has_gm_only_text(self) -> bool:
        """In an event that names no character, `full` and `figures` are for the GM alone."""
        return not (self.subject or self.on) and bool(self.full or self.figures)

    @property
    def insiders(self) -> list[Viewer]:
        """Those who may get more of this event than the public does."""
        found = [GM] if self.has_gm_only_text else []
        if self.confided_to:
            found.append(Viewer(self.confided_to, "player"))
        for mention in self.mentions:
            found += insiders_of(mention)
        for standing in self.restates.values():
            found += standing.insiders
        return found

    def view_for(self, viewer: Viewer) -> JsonObject | None:
        """Give the kind, text, characters and data that this viewer gets, if any."""
        subject, on, toward = self.subject, self.on, self.toward
        named = on or subject
        if named and viewer.sight(named) == "hidden":
            return None
        if toward and viewer.sight(toward) == "hidden":
            return None
        in_full = (
            viewer.sight(named) == "full" if named else is_among(viewer, self.confided_to or "")
        )
        opening, characters = "", []
        if subject:
            sight = viewer.sight(subject)
            in_full = in_full and sight == "full"
            opening = "Someone " if sight == "hidden" else f"{subject.name} "
            characters = [] if sight == "hidden" else [subject.id]
        if on and on.id not in characters:
            characters.append(on.id)
        text = (self.full if in_full else None) or self.plain
        if text is None:
            return None
        view: JsonObject = {
            "kind": self.kind,
            "text": f"{opening}{text}.",
            "characters": characters,
            "data": self.data | self.figures if in_full else self.data,
        }
        if self.change and named and in_full:
            before, after = self.change
            view["data"].setdefault("change", {named.id: {"before": before, "after": after}})
        if self.restates:
            view["restates"] = [
                {"seq": seq, "status": standing.view_for(viewer)}
                for seq, standing in self.restates.items()
            ]
        return view


def readers_of(events: Sequence[Event]) -> str | None:
    """Give who gets any of these events, as `is_among` reads it."""
    if not events:
        return None
    for event in events:
        if (event.plain and not event.insiders) or event.view_for(PUBLIC):
            return EVERYONE
    seats = {v.seat for e in events for v in e.insiders if v.seat and e.view_for(v)}
    return " ".join(sorted(seats))


def with_stricter_audience(before: HasAudience, after: Named) -> Named:
    """Give `after` with the audience that could see it both before and after a change."""
    return evolve(
        after,
        owner=after.owner if after.owner == before.owner else None,
        visibility=min(before.visibility, after.visibility, key=_MOST_SECRET_FIRST.index),
    )
