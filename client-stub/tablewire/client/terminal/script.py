"""Running a script's lines."""

import asyncio
from collections.abc import AsyncIterator, Iterable

from tablewire.client.terminal import display
from tablewire.client.terminal.interpreter import Interpreter, Quit
from tablewire.client.terminal.script_input import ScriptError
from tablewire.protocol import TablewireError

ANSWER_SECONDS = 30.0


async def run_script(interpreter: Interpreter, lines: Iterable[str]) -> None:
    """Run each line, and raise at the first that fails."""
    await run_lines(interpreter, _one_by_one(lines))


async def run_lines(
    interpreter: Interpreter, lines: AsyncIterator[str], *, keep_going: bool = False
) -> None:
    """Run lines as they come. If `keep_going`, a line that fails is only reported."""
    events, number = interpreter.follow_events(), 0
    async for line in lines:
        number += 1
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await interpreter.run(line)
                for event in await events.drain():
                    interpreter.show_event(event)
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


async def _one_by_one(lines: Iterable[str]) -> AsyncIterator[str]:
    for line in lines:
        yield line
