"""Files on their way up, in chunks. They are held in memory, and outlive their connections."""

import binascii
import time

from attrs import Factory, define

from tablewire.protocol import BadMessage, LimitReached, Stale, limits
from tablewire.protocol.requests import Upload

# A room, a seat and the name that the client gave.
_Key = tuple[str, str | None, str]


@define
class _File:
    size: int
    touched: float = 0
    data: bytearray = Factory(bytearray)


class Uploads:
    """Those that were used longest ago make way. A client whose upload has gone sends it again."""

    def __init__(self) -> None:
        self._files: dict[_Key, _File] = {}

    def add(self, room: str, seat: str | None, chunk: Upload) -> int:
        """Give how many bytes have come. A chunk that is sent again changes nothing."""
        if chunk.size > limits.ROSTER_BYTES:
            raise LimitReached(
                f"The file has {chunk.size:,} bytes; a roster may have {limits.ROSTER_MIB} MiB.",
                field="size",
            )
        try:
            data = binascii.a2b_base64(chunk.data, strict_mode=True)
        except ValueError:
            raise BadMessage("data must be base64", field="data") from None
        end = chunk.offset + len(data)
        if end > chunk.size:
            raise BadMessage("data goes past the file's size", field="data")
        key = room, seat, chunk.upload
        file = self._files.get(key)
        if file is None or file.size != chunk.size:
            file = _File(chunk.size)
        if chunk.offset > len(file.data):
            raise _gone()
        if file.data[chunk.offset : end] != data:
            file.data[chunk.offset :] = data
        self._keep(key, file)
        return len(file.data)

    def whole(self, room: str, seat: str | None, upload: str) -> bytes:
        file = self._files.get((room, seat, upload))
        if file is None or len(file.data) < file.size:
            raise _gone()
        self._keep((room, seat, upload), file)
        return bytes(file.data)

    def prune(self) -> None:
        oldest = time.monotonic() - limits.UPLOAD_MINUTES * 60
        self._files = {key: file for key, file in self._files.items() if file.touched > oldest}

    def _keep(self, key: _Key, file: _File) -> None:
        files, file.touched = self._files, time.monotonic()
        files.pop(key, None)
        files[key] = file
        for old in [other for other in files if other[0] == key[0]][: -limits.ROOM_UPLOADS]:
            del files[old]
        while sum(len(one.data) for one in files.values()) > limits.SERVER_UPLOADS_MIB * 2**20:
            del files[next(iter(files))]


def _gone() -> Stale:
    return Stale("The server does not have all of that upload; send it again.", field="upload")
