"""A room's export, handed to the host in parts. Only the part that is asked for is in memory."""

from collections.abc import AsyncGenerator

from tablewire.protocol import BadArgs, Stale
from tablewire.protocol.frames import JsonObject
from tablewire.server.exports.document import BadExport
from tablewire.server.exports.writing import RoomExport
from tablewire.server.store.contract import Store
from tablewire.server.store.records import StoredRoom

PART_BYTES = 128 * 1024


class Download:
    """The one export that a lobby connection is reading, if there is one."""

    def __init__(self, store: Store):
        self._store = store
        self._pieces: AsyncGenerator[bytes] | None = None
        self._next = ("", 0)

    async def start(self, room: StoredRoom) -> None:
        await self.close()
        self._pieces = RoomExport(self._store, room).pieces(lambda _: None)
        self._next = (room.record.id, 0)

    async def read(self, room: str, part: int) -> JsonObject:
        if self._pieces is None or (room, part) != self._next:
            raise BadArgs("Ask for an export's parts in order, starting with 0.", field="part")
        self._next = (room, part + 1)
        text = bytearray()
        try:
            # No piece ends inside a character, so each part is whole UTF-8.
            async for piece in self._pieces:
                text += piece
                if len(text) >= PART_BYTES:
                    return {"text": text.decode(), "more": True}
        except BadExport as error:
            await self.close()
            raise Stale(f"The room cannot be exported: {error}.") from None
        except BaseException:
            await self.close()
            raise
        await self.close()
        return {"text": text.decode(), "more": False}

    async def close(self) -> None:
        if self._pieces:
            await self._pieces.aclose()
        self._pieces = None
