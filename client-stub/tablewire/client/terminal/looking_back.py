"""The room's fights, and the recap of one."""

from datetime import datetime

from rich.markdown import Markdown
from rich.text import Text

from tablewire.client.table import Table
from tablewire.client.terminal.display import plain
from tablewire.client.terminal.words import ParseError


async def fights(table: Table) -> Text:
    lines = []
    for number, fight in enumerate(await table.fights(), 1):
        began = datetime.fromisoformat(fight["started_at"]).astimezone()
        rounds = f"{fight['rounds']} round{'' if fight['rounds'] == 1 else 's'}"
        span = f"to {fight['end']}" if fight["end"] else "on; it has not ended"
        lines.append(f"{number:>4}  {began:%Y-%m-%d %H:%M}  {rounds}, from {fight['start']} {span}")
    return Text("\n").join(map(plain, lines or ["There has been no fight yet."]))


async def start_of_fight(table: Table, number: int | None) -> int | None:
    """Give the seq for a fight's number, which is how people name it."""
    if number is None:
        return None
    found = await table.fights()
    if not 1 <= number <= len(found):
        raise ParseError(f"There is no fight {number}; this room has had {len(found) or 'none'}.")
    return int(found[number - 1]["start"])


async def recap(table: Table, fight: int | None = None) -> Markdown:
    text = await table.recap(await start_of_fight(table, fight), format="markdown")
    return Markdown(text, hyperlinks=False)
