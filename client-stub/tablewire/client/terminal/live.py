"""The interactive table: the log scrolls above the prompt, and health bars stay below it."""

import asyncio
from contextlib import suppress

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.styles import Style
from rich.console import Console

from tablewire.client.terminal import display, roster
from tablewire.client.terminal.completion import TableCompleter
from tablewire.client.terminal.interpreter import Interpreter, Quit
from tablewire.client.terminal.words import LINE_LENGTH, LINE_TOO_LONG
from tablewire.protocol import TablewireError

# A comment, so that the rest of a paste that arrives key by key is not run as a command.
_DISCARDED = "# too long, discarded "


class LiveTable:
    def __init__(self, interpreter: Interpreter):
        self._interpreter = interpreter
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        self._unanswered = 0
        self._prompt: PromptSession[str] = PromptSession(
            "> ",
            completer=TableCompleter(interpreter),
            complete_while_typing=False,
            reserve_space_for_menu=4,
            bottom_toolbar=self._toolbar,
            style=Style.from_dict({"bottom-toolbar": "noreverse"}),
        )
        self._prompt.default_buffer.on_text_changed += self._discard_if_too_long

    async def run(self) -> None:
        """Play until the person leaves. Raises the error if the connection ends for good."""
        jobs = (self._read_lines, self._run_commands, self._print_log, self._redraw)
        with patch_stdout(raw=True):
            tasks = [asyncio.create_task(job()) for job in jobs]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        if self._unanswered:
            warning = f"{self._unanswered} of your commands had no answer, and may not have landed."
            self._interpreter.console.print(display.plain(warning, "red"))
        for task in done:
            task.result()

    async def _read_lines(self) -> None:
        """Queue each line, so that typing can go on while a command waits for the server."""
        while True:
            try:
                line = await self._prompt.prompt_async()
            except (EOFError, KeyboardInterrupt):
                return
            if line.strip().lower() == "quit" and not self._interpreter.table.online:
                return
            self._unanswered += 1
            self._lines.put_nowait(line)

    def _discard_if_too_long(self, buffer: Buffer) -> None:
        """Do not wait for Enter, since the prompt would take seconds to draw so long a line."""
        if len(buffer.text) > LINE_LENGTH:
            if not buffer.text.startswith(_DISCARDED):
                self._interpreter.console.print(display.plain(LINE_TOO_LONG, "red"))
            buffer.document = Document(_DISCARDED)

    async def _run_commands(self) -> None:
        with suppress(Quit):
            while True:
                line = await self._lines.get()
                try:
                    await self._interpreter.run(line)
                except TablewireError as error:
                    self._interpreter.console.print(display.plain(error, "red"))
                self._unanswered -= 1
                self._prompt.app.invalidate()
        self._unanswered = 0

    async def _print_log(self) -> None:
        console = self._interpreter.console
        stream = self._interpreter.follow_events()
        await self._interpreter.show_log()
        console.print("Type help for the commands; Tab completes them.", style="dim")
        async for event in stream:
            self._interpreter.show_event(event)

    async def _redraw(self) -> None:
        # A predicate is tried at every change, and this one never ends the wait.
        await self._interpreter.table.wait_for(
            lambda _: self._prompt.app.invalidate(), timeout=None
        )

    def _toolbar(self) -> ANSI:
        table, size = self._interpreter.table, self._prompt.app.output.get_size()
        heading = roster.heading(table.state)
        if not table.online:
            heading.append(f"  offline, reconnecting; {self._unanswered} waiting", "bold red")
        everyone = table.state["characters"]
        shown = roster.most_wanted(table.state, table.seat["id"], max(size.rows // 3, 1))
        canvas = Console(width=size.columns - 1, force_terminal=True, color_system="standard")
        with canvas.capture() as capture:
            canvas.rule(heading, align="left", style="dim")
            if turns := roster.turn_line(table.state):
                canvas.print(turns, no_wrap=True, overflow="ellipsis")
            canvas.print(roster.roster(table.state, shown))
            if len(shown) < len(everyone):
                canvas.print(f"and {len(everyone) - len(shown)} more: type table", style="dim")
        return ANSI(capture.get().rstrip("\n"))
