"""Who may see how much of a character."""

from typing import Literal, Protocol

from attrs import frozen

from tablewire.rules.state.table import Visibility

EVERYONE = "*"


class HasAudience(Protocol):
    """A character, or an event's mention of one."""

    @property
    def owner(self) -> str | None: ...

    @property
    def visibility(self) -> Visibility: ...


@frozen(cache_hash=True)
class Viewer:
    """Whoever looks or acts. A watcher has no seat."""

    seat: str | None
    role: Literal["gm", "player", "watcher"]

    def owns(self, character: HasAudience) -> bool:
        return self.seat is not None and character.owner == self.seat

    def sight(self, character: HasAudience) -> Visibility:
        visibility = character.visibility
        if visibility == "full" or self.role == "gm" or self.owns(character):
            return "full"
        return visibility


GM = Viewer(None, "gm")
PUBLIC = Viewer(None, "watcher")


def insiders_of(character: HasAudience) -> tuple[Viewer, ...]:
    """Give those who see more of a character than the public does."""
    if character.visibility == "full":
        return ()
    return (GM, Viewer(character.owner, "player")) if character.owner else (GM,)


def is_among(viewer: Viewer, readers: str | None) -> bool:
    """`readers` is EVERYONE, or the GM and these seats joined by spaces, or None for nobody."""
    if readers is None:
        return False
    return viewer.role == "gm" or readers == EVERYONE or viewer.seat in readers.split()
