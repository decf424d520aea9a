"""Commands from a file, however it was saved, or from a pipe."""

import asyncio
import codecs
import re
import sys
import threading
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress

from tablewire.client.table import Table
from tablewire.client.terminal import display
from tablewire.client.terminal.interpreter import Interpreter, Quit
from tablewire.protocol import TablewireError

ANSWER_SECONDS = 30.0

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class ScriptError(TablewireError):
    """A script cannot be read, or one of its lines failed."""


async def run_script(interpreter: Interpreter, lines: Iterable[str]) -> None:
    """Run each line, and raise at the first that fails."""
    await run_lines(interpreter, _one_by_one(lines))


async def run_lines(
    interpreter: Interpreter, lines: AsyncIterator[str], *, keep_going: bool = False
) -> None:
    """Run lines as they come. If `keep_going`, a line that fails is only reported."""
    events, number = interpreter.table.events(), 0
    async for line in lines:
        number += 1
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await interpreter.run(line)
                for event in await events.drain():
                    interpreter.console.print(display.log_line(event))
        except Quit:
            break
        except TimeoutError:
            message = "The server has stopped answering; this line may or may not have landed."
            raise ScriptError(f"line {number}: {message}") from None
        except TablewireError as error:
            if not keep_going:
                raise ScriptError(f"line {number}: {error}") from None
            interpreter.console.print(display.plain(error, "red"))
    interpreter.show_table()


async def standard_input(table: Table) -> AsyncIterator[str]:
    """Give each line as it is written, so that a program can hold a conversation."""
    loop = asyncio.get_running_loop()
    arrived: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        # Unbuffered, since Python cannot exit while a thread waits inside a buffered read.
        with (
            open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as raw,
            suppress(RuntimeError),
        ):
            for data in raw:
                # In UTF-16 or UTF-32, a newline's byte does not end a line.
                whole = data + raw.readall() if _is_wide(data) else data
                loop.call_soon_threadsafe(arrived.put_nowait, whole)
            loop.call_soon_threadsafe(arrived.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    # This wait ends only by raising, when the table has closed for good.
    closed = asyncio.create_task(table.wait_for(lambda _: False, timeout=None))
    closed.add_done_callback(lambda task: task.cancelled() or task.exception())
    closed.add_done_callback(lambda _: arrived.put_nowait(b""))
    while data := await arrived.get():
        for line in script_lines(data if _is_wide(data) else data.rstrip(b"\r\n")):
            yield line
    if not closed.cancel():
        closed.result()


def _is_wide(data: bytes) -> bool:
    return b"\0" in data or data.startswith(codecs.BOM_UTF16_LE)


async def _one_by_one(lines: Iterable[str]) -> AsyncIterator[str]:
    for line in lines:
        yield line


def script_lines(data: bytes) -> list[str]:
    """Give the lines, numbered as an editor numbers them."""
    try:
        text = _decoded(data).rstrip("\x1a")
    except UnicodeDecodeError:
        text = "\0"
    if re.search(r"[\0-\x08\x0e-\x1f]", text) or text.startswith("{\\rtf"):
        raise ScriptError("The script is not plain text; save it as text, in UTF-8.")
    return re.split(r"\r*\n|\r", text)


def _decoded(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data:
        # UTF-16 with no mark: commands are mostly ASCII, so every other byte is zero.
        return data.decode("utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")
