"""An .xlsx workbook."""

import io
import subprocess
import sys
import zipfile

import orjson

from tablewire.protocol import LimitReached, limits
from tablewire.protocol.quoting import quoted
from tablewire.server.rosters.formats import unpacking
from tablewire.server.rosters.formats.tables import known_headings, read_lines
from tablewire.server.rosters.headings import Headings
from tablewire.server.rosters.roster import Problem, Roster, unreadable

_WAY_OUT = "Save the roster's sheet as CSV, and import that."
_DAMAGED = f"The file is damaged, or is not an .xlsx workbook. {_WAY_OUT}"
# The process is limited by its CPU time. This is for a machine too busy to give it that.
_PATIENCE_SECONDS = 30


def read_workbook(data: bytes, headings: Headings) -> Roster:
    """Read the first visible sheet that has a name column and another that is known."""
    _check_size(data)
    sheets = _unpacked(data)
    if not sheets:
        raise unreadable("The workbook is empty.")
    chosen = max(sheets, key=lambda title: min(known_headings(sheets[title][0], headings), 2))
    roster = Roster("xlsx")
    lines, spans = sheets.pop(chosen)
    columns = read_lines(lines, headings, roster)
    _check_spans(spans, columns, roster)
    if sheets:
        others = ", ".join(map(quoted, list(sheets)[:20]))
        roster.notices.append(f"Only the sheet {quoted(chosen)} is read, and not {others}.")
    return roster


def _check_spans(spans: list[unpacking.Span], columns: dict[str, int], roster: Roster) -> None:
    """A value across columns may be meant for any, and a name down rows for one or for many."""
    rows = {row.number: row for row in roster.rows}
    for number, first, last, name, is_below in spans:
        covered = (meaning for meaning, index in columns.items() if first < index <= last)
        meaning = "name" if is_below and first == columns["name"] else next(covered, None)
        if number in rows and meaning:
            why = f"is covered by the merged cells {name}; unmerge them"
            roster.problems.append(Problem(number, rows[number].cells[meaning], why))


def _check_size(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise unreadable(_DAMAGED) from None
    if size > limits.WORKBOOK_MIB * 2**20:
        raise LimitReached(f"The workbook unpacks to over {limits.WORKBOOK_MIB} MiB. {_WAY_OUT}")


def _unpacked(data: bytes) -> dict[str, unpacking.Sheet]:
    too_large = LimitReached(f"The workbook is too large to read. {_WAY_OUT}")
    try:
        done = subprocess.run(
            [sys.executable, "-P", unpacking.__file__],
            input=data,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise too_large from None
    if done.returncode == unpacking.DAMAGED:
        raise unreadable(_DAMAGED)
    if done.returncode == unpacking.TOO_LARGE or done.returncode < 0:
        raise too_large
    if done.returncode:
        raise RuntimeError(f"A workbook could not be read: {done.stderr.decode(errors='replace')}")
    return dict(orjson.loads(done.stdout))
