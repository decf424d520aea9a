"""What happened, kept in every wording that an audience may need.

A sentence about a character is stored without its subject, so that "Someone" can stand in for
a hidden one with no template that a name could break.
"""

from typing import Any

from attrs import Factory, evolve, frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.sight import Guarded, Viewer
from tablewire.rules.table import Character, Visibility

_MOST_SECRET_FIRST: tuple[Visibility, ...] = ("hidden", "summary", "full")


@frozen
class Mention:
    """A character in an event, with the audience that it had at the time."""

    id: str
    name: str
    owner: str | None
    visibility: Visibility

    @classmethod
    def of(cls, character: Character[Any]) -> "Mention":
        return cls(character.id, character.name, character.owner, character.visibility)


@frozen
class Event:
    """`plain` and `data` are for all who know of the characters; `full` and `figures` are secret.

    `subject` acts, on `on` if there is one. `toward` is not named, but whoever cannot see it
    gets no event.
    """

    kind: str
    plain: str | None
    full: str | None = None
    subject: Mention | None = None
    on: Mention | None = None
    toward: Mention | None = None
    data: JsonObject = Factory(dict)
    figures: JsonObject = Factory(dict)

    @property
    def mentions(self) -> list[Mention]:
        return [mention for mention in (self.subject, self.on, self.toward) if mention]

    def told_to(self, viewer: Viewer) -> JsonObject | None:
        """Give the kind, text, characters and data that this viewer gets, if any."""
        if any(m and viewer.sight(m) == "hidden" for m in (self.on or self.subject, self.toward)):
            return None
        named = [mention for mention in (self.subject, self.on) if mention]
        in_full = all(viewer.sight(m) == "full" for m in named) if named else viewer.role == "gm"
        text = (self.full if in_full else None) or self.plain
        if text is None:
            return None
        known = [mention for mention in named if viewer.sight(mention) != "hidden"]
        if self.subject:
            text = f"{self.subject.name if self.subject in known else 'Someone'} {text}"
        return {
            "kind": self.kind,
            "text": f"{text}.",
            "characters": list(dict.fromkeys(mention.id for mention in known)),
            "data": self.data | self.figures if in_full else self.data,
        }


def seen_throughout(before: Guarded, after: Character[Any]) -> Character[Any]:
    """Give `after`, known only to those who knew it both before and after a change."""
    return evolve(
        after,
        owner=after.owner if after.owner == before.owner else None,
        visibility=min(before.visibility, after.visibility, key=_MOST_SECRET_FIRST.index),
    )
