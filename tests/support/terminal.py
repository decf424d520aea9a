"""Typing at a terminal, and reading what it prints."""

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from tablewire.client.terminal.completion import TableCompleter


async def type_in(terminal, *lines):
    """Run the lines, and give what they printed, with their events."""
    start, events = terminal.console.file.tell(), terminal.follow_events()
    for line in lines:
        await terminal.run(line)
        for event in await events.drain():
            terminal.show_event(event)
    return terminal.console.file.getvalue()[start:]


async def completions(terminal, typed):
    found = TableCompleter(terminal).get_completions_async(Document(typed), CompleteEvent())
    return [completion.text async for completion in found]


def named(terminal, name):
    (who,) = (c for c in terminal.table.state["characters"].values() if c["name"] == name)
    return who


def healths(terminal, *names):
    return [named(terminal, name)["bar"]["value"] for name in names]
