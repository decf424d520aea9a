"""Who may see how much of a character."""

from typing import Literal, Protocol

from attrs import frozen

from tablewire.rules.table import Visibility


class Guarded(Protocol):
    @property
    def owner(self) -> str | None: ...

    @property
    def visibility(self) -> Visibility: ...


@frozen(cache_hash=True)
class Viewer:
    """Whoever looks or acts. A watcher has no seat."""

    seat: str | None
    role: Literal["gm", "player", "watcher"]

    def owns(self, character: Guarded) -> bool:
        return self.seat is not None and character.owner == self.seat

    def sight(self, character: Guarded) -> Visibility:
        return "full" if self.role == "gm" or self.owns(character) else character.visibility


GM = Viewer(None, "gm")
PUBLIC = Viewer(None, "watcher")
