"""Telling one history from another. After a restore, a seq can stand for a different entry."""

from tablewire.protocol.requests import Mark
from tablewire.server.store.contract import Store
from tablewire.server.store.records import RoomRecord


async def mark_at(store: Store, room: RoomRecord, seq: int) -> Mark:
    """Give the entry that holds a seq. Seq 0 is the room's creation."""
    entries = await store.entries(room.id, seq - 1, 1) if seq else []
    return Mark(entries[0].seq, entries[0].at) if entries else Mark(0, room.created)
