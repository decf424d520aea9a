"""Text whose cells have a separator between them: CSV, TSV or pasted cells."""

import csv
import io
import re
from collections.abc import Iterator

from tablewire.protocol import LimitReached, limits
from tablewire.server.rosters.formats.tables import Line, known_headings, read_lines
from tablewire.server.rosters.headings import Headings
from tablewire.server.rosters.roster import Roster, unreadable

_SEPARATORS = ",\t;|"
_SAMPLE_CHARACTERS = 64 * 1024


def read_text(text: str, headings: Headings) -> Roster:
    """The separator is the one under which most headings are known."""
    text = re.sub(r"\r(?:\r?\n)?", "\n", text)

    def known(separator: str) -> int:
        return known_headings(_lines(text[:_SAMPLE_CHARACTERS], separator, whole=False), headings)

    separator = max(_SEPARATORS, key=known)
    roster = Roster("tsv" if separator == "\t" else "csv", separator=separator)
    roster.decimal_mark = "," if separator == ";" else "."
    read_lines(_lines(text, separator, whole=True), headings, roster)
    return roster


def _lines(text: str, separator: str, *, whole: bool) -> Iterator[Line]:
    source = io.StringIO(_strictly_quoted(text, separator))
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if number > limits.ROSTER_ROWS:
                raise LimitReached(f"The file has more than {limits.ROSTER_ROWS:,} rows.")
            if any(cells):
                yield number, cells
    except csv.Error:
        if whole:
            raise unreadable(
                f"Row {number + 1} has a cell that does not end; is a closing quote missing?"
            ) from None


def _strictly_quoted(text: str, separator: str) -> str:
    """Rewrite the cells that begin with a quote as the strict reader wants them.

    The lenient reader would drop the quotes of `"Lucky" Jack`, and join rows at a stray one.
    """
    ends = rf"{re.escape(separator)}\n"
    spaces = rf"[^\S{ends}]*+"
    enclosed = r'"(?:[^"]++|"")*+"'
    # A spreadsheet may copy a cell as it stands, so between tabs a quote need not be closed.
    as_typed = rf'"[^{ends}]*' if separator == "\t" else rf'"[^"{ends}]*+"[^{ends}]*'
    cell = rf"(?<![^{ends}]){spaces}(?:({enclosed}){spaces}(?![^{ends}])|({as_typed}))"

    def rewritten(found: re.Match[str]) -> str:
        return found[1] or '"' + found[2].replace('"', '""') + '"'

    return re.sub(cell, rewritten, text) if '"' in text else text
