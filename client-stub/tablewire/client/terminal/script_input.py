"""A script's lines, from a file however it was saved, or from a pipe."""

import asyncio
import os
import re
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import BinaryIO

import chardet

from tablewire.client.table import Table
from tablewire.client.terminal.words import LINE_LENGTH, LINE_TOO_LONG
from tablewire.protocol import TablewireError

SCRIPT_MIB = 4

_SCRIPT_BYTES = SCRIPT_MIB * 1024 * 1024
_CHUNK_BYTES = 64 * 1024
# Without a short list of candidates, a short script is often taken for a rare encoding.
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1251",
)
# Some Windows tools end a file with Ctrl-Z.
_END_OF_FILE = "\x1a"
_NOT_TEXT = "The script is not plain text; save it as text, in UTF-8."


class ScriptError(TablewireError):
    """A script cannot be read, or one of its lines failed."""


def read_script(file: BinaryIO) -> list[str]:
    return script_lines(file.read(_SCRIPT_BYTES + 1))


def script_lines(data: bytes, first_number: int = 1) -> list[str]:
    """Give the lines, as an editor counts them. An error calls the first one `first_number`."""
    if len(data) > _SCRIPT_BYTES:
        raise ScriptError(
            f"A script can have at most {SCRIPT_MIB} MiB, and a line {LINE_LENGTH:,} characters."
        )
    lines = re.sub(r"\r+\n?", _line_breaks, _decode(data)).split("\n")
    for number, line in enumerate(lines, first_number):
        if len(line) > LINE_LENGTH:
            raise ScriptError(f"line {number}: {LINE_TOO_LONG}")
    return lines


async def standard_input(table: Table) -> AsyncIterator[str]:
    """Give each line as it is written, so that a program can hold a conversation."""
    pending, number = b"", 1
    async for chunk in _chunks_until_closed(table):
        pending += chunk
        # A zero byte means UTF-16 or UTF-32, where a newline's byte may be part of a letter.
        end = 0 if b"\0" in pending else pending.rfind(b"\n") + 1
        if end or len(pending) > _SCRIPT_BYTES:
            lines = script_lines(pending[:end] or pending, number)[:-1]
            pending, number = pending[end:], number + len(lines)
            for line in lines:
                yield line
    for line in script_lines(pending, number):
        yield line


def _decode(data: bytes) -> str:
    sample = data.rstrip(_END_OF_FILE.encode())
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=_SCRIPT_BYTES)
    try:
        text = data.decode(found["encoding"] or "utf-8").rstrip(_END_OF_FILE)
    except UnicodeDecodeError:
        raise ScriptError(_NOT_TEXT) from None
    if re.search(r"[\0-\x08\x0e-\x1f]", text) or text.startswith("{\\rtf"):
        raise ScriptError(_NOT_TEXT)
    return text


def _line_breaks(run: re.Match[str]) -> str:
    """Each carriage return ends a line, unless a newline follows, as in CR CR LF."""
    return "\n" if run[0].endswith("\n") else "\n" * len(run[0])


async def _chunks_until_closed(table: Table) -> AsyncIterator[bytes]:
    """Read standard input to its end, or raise the error with which the table closes."""
    loop = asyncio.get_running_loop()
    arrived: asyncio.Queue[bytes] = asyncio.Queue()
    # The reader waits for a free slot, so a fast writer cannot fill the memory.
    free_slots = threading.Semaphore(_SCRIPT_BYTES // _CHUNK_BYTES)

    def read() -> None:
        # Unbuffered, since Python cannot exit while a thread waits inside a buffered read.
        with suppress(RuntimeError):
            while free_slots.acquire() and (chunk := os.read(sys.stdin.fileno(), _CHUNK_BYTES)):
                loop.call_soon_threadsafe(arrived.put_nowait, chunk)
            loop.call_soon_threadsafe(arrived.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    # This wait ends only by raising, when the table has closed for good.
    closed = asyncio.create_task(table.wait_for(lambda _: False, timeout=None))
    closed.add_done_callback(lambda task: task.cancelled() or task.exception())
    closed.add_done_callback(lambda _: arrived.put_nowait(b""))
    while chunk := await arrived.get():
        free_slots.release()
        yield chunk
    if not closed.cancel():
        closed.result()
