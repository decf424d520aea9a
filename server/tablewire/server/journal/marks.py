"""Telling one history from another. After a restore, a seq can stand for a different entry."""

from tablewire.protocol.requests import Mark
from tablewire.server.store.contract import Store
from tablewire.server.store.records import RoomRecord


async def mark_at(store: Store, room: RoomRecord, seq: int) -> Mark:
    """Give the entry that holds a seq. Seq 0 is the room's creation."""
    found = await store.mark(room.id, seq) if seq else None
    return Mark(*found) if found else Mark(0, room.created)
