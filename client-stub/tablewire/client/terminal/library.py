"""Listing the GM's templates and encounters."""

from collections.abc import Iterator

from rich.table import Table as Grid
from rich.text import Text

from tablewire.client.terminal.display import fields, plain
from tablewire.client.terminal.words import unaccented
from tablewire.protocol.frames import LibraryView, MemberView, TemplateView

# Past this many, templates are listed by name alone.
_MOST_IN_FULL = 20


def listing(library: LibraryView, search: str = "") -> Iterator[Text | Grid]:
    """Give the entries whose names hold `search`."""
    encounters, templates = (
        sorted((name for name in shelf if unaccented(search) in unaccented(name)), key=unaccented)
        for shelf in (library["encounters"], library["templates"])
    )
    if encounters:
        yield plain(f"Encounters ({len(encounters)})", "bold")
        members = {name: library["encounters"][name]["members"] for name in encounters}
        yield fields({name: list(map(_as_typed, some)) for name, some in members.items()})
    if templates:
        yield plain(f"Templates ({len(templates):,})", "bold")
        if len(templates) <= _MOST_IN_FULL:
            yield fields({name: _contents(library["templates"][name]) for name in templates})
        else:
            yield plain(" · ".join(templates))
            yield plain("For their sheets, type library and part of a name.", "dim")
    if not (encounters or templates):
        yield plain("The library has no such name." if search else "The library is empty.")


def _as_typed(member: MemberView) -> str:
    count = f"{member['count']} " if member["count"] > 1 else ""
    visibility = "" if member["visibility"] == "summary" else f" {member['visibility']}"
    return f"{count}{member['template']}{visibility}"


def _contents(template: TemplateView) -> object:
    notes = {"note": template["note"], "secret note": template["secret_note"]}
    given = {name: value for name, value in template["sheet"].items() if value not in ([], {})}
    given |= {label: " ".join(text.split()) for label, text in notes.items() if text}
    return given or "the game's defaults"
