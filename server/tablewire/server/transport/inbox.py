"""The messages that a socket has read, and that its endpoint has yet to take."""

import asyncio
from collections.abc import Callable

from websockets.frames import Frame, Opcode

# A socket is not read from while more than this many of its messages are waiting.
MOST_WAITING = 4

Message = str | bytes


class Inbox:
    __slots__ = (
        "_ended",
        "_fragments",
        "_is_text",
        "_messages",
        "_reader",
        "_transport",
        "answer_at_once",
        "is_full",
    )

    def __init__(self, transport: asyncio.ReadTransport):
        self.is_full = False
        # It is offered each message that nothing is ahead of, and tells if it has dealt with it.
        self.answer_at_once: Callable[[Message], bool] | None = None
        self._transport = transport
        self._messages: list[Message] = []
        self._fragments = bytearray()
        self._is_text = False
        self._ended = False
        self._reader: asyncio.Future[None] | None = None

    @property
    def has_waiting(self) -> bool:
        return bool(self._messages)

    def put(self, frame: Frame) -> None:
        """Raises `UnicodeDecodeError` for text that is not UTF-8."""
        if self._ended:
            return
        if frame.opcode is not Opcode.CONT:
            self._is_text = frame.opcode is Opcode.TEXT
        data = frame.data
        if self._fragments or not frame.fin:
            self._fragments += data
            if not frame.fin:
                return
            data, self._fragments = self._fragments, bytearray()
        message = str(data, "utf-8") if self._is_text else bytes(data)
        if self._reader and self.answer_at_once and self.answer_at_once(message):
            return
        self._messages.append(message)
        self._wake_the_reader()
        if len(self._messages) > MOST_WAITING and not self.is_full:
            self.is_full = True
            self._transport.pause_reading()

    async def take(self) -> Message | None:
        """Give the next message, or None if no more will come."""
        if not self._messages and not self._ended:
            self._reader = asyncio.get_running_loop().create_future()
            await self._reader
        if len(self._messages) <= 1:
            self._read_again()
        return self._messages.pop(0) if self._messages else None

    def end(self) -> None:
        """Take in no more. The socket is read again, so that a close frame can arrive."""
        self._ended = True
        self._read_again()
        self._wake_the_reader()

    def _wake_the_reader(self) -> None:
        reader, self._reader = self._reader, None
        if reader and not reader.done():
            reader.set_result(None)

    def _read_again(self) -> None:
        if self.is_full:
            self.is_full = False
            if not self._transport.is_closing():
                self._transport.resume_reading()
