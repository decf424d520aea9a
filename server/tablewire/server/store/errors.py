"""How a store fails."""

from tablewire.protocol import TablewireError
from tablewire.server.store.records import FORMAT


class StoreError(TablewireError):
    """The store failed. Whether a write took effect is unknown until the room is loaded again."""


class Fenced(TablewireError):
    """The room has a new epoch, or is gone. Nothing was written."""


class RoomExists(TablewireError):
    """The store has a room with that id. Nothing was written."""


def newer_format(version: int) -> StoreError:
    return StoreError(
        f"it has format {version} and this Tablewire reads up to {FORMAT}; upgrade Tablewire"
    )
