"""What one connection has yet to be sent, kept as references to bytes that others may share."""

from collections import deque
from collections.abc import Sequence

# The websockets library's client takes 4,096 fragments a message, so 128 MiB of these.
FRAGMENT_BYTES = 32 * 1024
# What Python spends on keeping track of a piece, and on each reference to it.
_PIECE_BYTES = 1024
_REFERENCE_BYTES = 64


class Tally:
    """The memory that some outboxes hold together. A piece that they share counts once."""

    def __init__(self) -> None:
        self.size = 0
        self._references: dict[int, int] = {}

    def add(self, piece: bytes) -> None:
        others = self._references.get(id(piece), 0)
        self._references[id(piece)] = others + 1
        self.size += _cost(piece, is_shared=others > 0)

    def remove(self, piece: bytes) -> None:
        if others := self._references.pop(id(piece)) - 1:
            self._references[id(piece)] = others
        self.size -= _cost(piece, is_shared=others > 0)


def _cost(piece: bytes, *, is_shared: bool) -> int:
    return _REFERENCE_BYTES if is_shared else _REFERENCE_BYTES + _PIECE_BYTES + len(piece)


class Outbox:
    def __init__(self, tallies: Sequence[Tally]):
        self.unsent = 0
        self._tallies = tallies
        # Each piece, and whether it ends its frame.
        self._pieces: deque[tuple[bytes, bool]] = deque()
        self._offset = 0

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def add(self, frame: Sequence[bytes]) -> None:
        for number, piece in enumerate(frame, 1):
            self._pieces.append((piece, number == len(frame)))
            self.unsent += len(piece)
            for tally in self._tallies:
                tally.add(piece)

    def take_fragment(self) -> tuple[memoryview, bool]:
        """Give the next bytes to write, and whether they end their frame."""
        piece, ends_frame = self._pieces[0]
        fragment = memoryview(piece)[self._offset : self._offset + FRAGMENT_BYTES]
        self._offset += len(fragment)
        self.unsent -= len(fragment)
        if self._offset < len(piece):
            return fragment, False
        self._pieces.popleft()
        self._offset = 0
        for tally in self._tallies:
            tally.remove(piece)
        return fragment, ends_frame

    def count_in(self, tallies: Sequence[Tally]) -> None:
        """Move what it holds out of its tallies and into these."""
        for piece, _ in self._pieces:
            for tally in self._tallies:
                tally.remove(piece)
            for tally in tallies:
                tally.add(piece)
        self._tallies = tallies
