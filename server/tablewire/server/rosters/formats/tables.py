"""Rows of cells under a row of headings: CSV, TSV, pasted cells or a workbook's sheet."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, zip_longest

from tablewire.protocol import LimitReached, limits
from tablewire.protocol.quoting import quoted
from tablewire.server.rosters.cells import tidy, unguarded
from tablewire.server.rosters.headings import Headings, squeezed
from tablewire.server.rosters.roster import Cell, Problem, Roster, Row, too_many_rows, unreadable

# A row's number and its cells.
Line = tuple[int, Sequence[str]]

# How many rows that are not empty may stand above the headings.
_MOST_TITLE_ROWS = 30
# How many cells are enough to tell a row of headings. Asking all of them in every row is slow.
_TELLING_CELLS = 30
_TOTALS = ("total", "totals", "sum", "grandtotal")
# Beside only one of health's two figures, such a bare word heads the other.
_OTHER_FIGURE = {("value", "total"): "max", ("max", "now"): "value", ("max", "remaining"): "value"}
_COMMENT = re.compile(r"(#|//) .*")
_RULE = re.compile(r":?-{3,}:?")
# What a spreadsheet shows where a formula has failed, and what we read for one with no result.
_FAILED_FORMULA = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|ERROR!)")


def known_headings(lines: Iterable[Line], headings: Headings) -> int:
    return max((_known(cells, headings) for _, cells in islice(lines, _MOST_TITLE_ROWS)), default=0)


def _known(cells: Sequence[str], headings: Headings) -> int:
    meanings = set(map(headings.meaning, cells[: limits.ROSTER_COLUMNS])) - {None}
    return len(meanings) if "name" in meanings else 0


def read_lines(lines: Iterable[Line], headings: Headings, roster: Roster) -> dict[str, int]:
    """Add the rows to the roster, and give the index of the column that has each meaning."""
    rest = filter(_says_something, map(_tidied, _not_too_many(lines)))
    top = list(islice(rest, _MOST_TITLE_ROWS))
    if not top:
        raise unreadable("The file is empty.")
    first = max(range(len(top)), key=lambda index: _known(top[index][1], headings))
    titles = top[first][1]
    if not _known(titles, headings):
        raise unreadable(
            "No column is headed “name”. Put a row of headings, such as name and hp, above the "
            f"characters. The file begins {quoted(' '.join(top[0][1]))}."
        )
    _pass_over_titles(top[:first], top[first][0], headings, roster)
    columns = _columns(titles, headings, roster)
    heading_words = _words(titles)
    for (before, _), (number, cells) in pairwise(chain(top[first:], rest)):
        found = _by_meaning(cells, titles, columns)
        # Straight after another character, "Ada, Hero, Player" is one more.
        may_be_headings = number > before + 1 or headings.meaning(found["name"].value)
        if may_be_headings and not _is_exact(found):
            is_alike = squeezed(found["name"].value) == heading_words[columns["name"]]
            if is_alike and _words(cells) == heading_words:
                continue
            if _are_headings(cells, headings):
                raise _second_table(top[first][0], number)
        _read_row(Row(number, found), cells, titles, roster)
    last = roster.rows[-1] if roster.rows else None
    if last and squeezed(last.cells["name"].value) in _TOTALS and not _is_exact(last.cells):
        roster.notices.append(f"Row {roster.rows.pop().number} is a total, and is left out.")
    return columns


def _pass_over_titles(above: list[Line], start: int, headings: Headings, roster: Roster) -> None:
    # Headings with no rows of their own only group the ones below them.
    for number, cells in above[:-1]:
        if _are_headings(cells, headings):
            raise _second_table(number, start)
    has_columns = any(sum(map(bool, cells)) > 1 for _, cells in above)
    lists_names = any(_known(cells, headings) for _, cells in above[:-1])
    if has_columns or lists_names:
        roster.notices.append(
            f"The headings are in row {start}, and all that is above them is left out."
        )


def _are_headings(cells: Sequence[str], headings: Headings) -> bool:
    first = list(islice(filter(None, cells), _TELLING_CELLS))
    return not any(map(str.isdecimal, first)) and _known(first, headings) > 1


def _words(cells: Sequence[str]) -> dict[int, str]:
    return {index: squeezed(cell) for index, cell in enumerate(cells) if cell}


def _second_table(first: int, second: int) -> Exception:
    return unreadable(
        f"Row {second} is a second row of headings, unlike those in row {first}. "
        "Put everyone under one row of headings, or import each table by itself."
    )


def may_be_misread(text: str) -> bool:
    """Tell whether a text could make its row look like a total, a comment, a rule or a fault."""
    matches = any(one.fullmatch(text) for one in (_COMMENT, _RULE, _FAILED_FORMULA))
    return matches or squeezed(text) in _TOTALS or "\t" in text


def _is_exact(cells: Mapping[str, Cell]) -> bool:
    """A row with an export's state is taken as it stands."""
    return "state" in cells and bool(cells["state"].value)


def _not_too_many(lines: Iterable[Line]) -> Iterator[Line]:
    """Rows that are passed over take time too."""
    for count, line in enumerate(lines):
        if count > 10 * limits.TEMPLATES:
            raise too_many_rows()
        yield line


def _tidied(line: Line) -> Line:
    number, cells = line
    if any(cells[limits.ROSTER_COLUMNS :]):
        raise LimitReached(f"Row {number} has more than {limits.ROSTER_COLUMNS} columns.")
    return number, [cell and unguarded(tidy(cell)) for cell in cells[: limits.ROSTER_COLUMNS]]


def _says_something(line: Line) -> bool:
    """Empty rows do not, nor does the rule under the headings of a table typed as text."""
    return any(cell and not _RULE.fullmatch(cell) for cell in line[1])


def _columns(titles: Sequence[str], headings: Headings, roster: Roster) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, title in enumerate(titles):
        if meaning := headings.meaning(title):
            rival = titles[columns.setdefault(meaning, index)]
            if columns[meaning] != index and squeezed(rival) == squeezed(title):
                raise unreadable(f"Two columns are headed {quoted(title)}; rename or remove one.")
            if headings.rank(title) < headings.rank(rival):
                columns[meaning] = index
    if len(figures := columns.keys() & {"max", "value", "health"}) == 1:
        for index, title in enumerate(titles):
            if other := _OTHER_FIGURE.get((min(figures), squeezed(title))):
                columns.setdefault(other, index)
    for index, title in enumerate(titles):
        if title and index not in columns.values():
            roster.leave_unused(title[: limits.NAME_LENGTH])
    return columns


def _by_meaning(
    cells: Sequence[str], titles: Sequence[str], columns: Mapping[str, int]
) -> dict[str, Cell]:
    return {
        meaning: Cell(titles[index], cells[index] if index < len(cells) else "")
        for meaning, index in columns.items()
    }


def _read_row(row: Row, cells: Sequence[str], titles: Sequence[str], roster: Roster) -> None:
    number, found = row.number, row.cells
    if _COMMENT.fullmatch(cells[0]) and not _is_exact(found):
        roster.leave_unused("the rows that begin with # or //")
        return
    for index, cell in enumerate(cells):
        if cell and index >= len(titles) and roster.format == "csv":
            why = "is past the last heading; put quotes around a cell that has the separator in it"
            roster.problems.append(Problem(number, Cell(_letters(index), cell), why))
            break
        if cell and not (index < len(titles) and titles[index]):
            roster.leave_unused(f"column {_letters(index)}, which has no heading")
    failed = [cell for cell in found.values() if _FAILED_FORMULA.fullmatch(cell.value)]
    if failed and not _is_exact(found):
        why = "is a formula with no result; mend it, or save the file again from a spreadsheet"
        roster.problems += [Problem(number, cell, why) for cell in failed]
    if roster.separator and not _is_exact(found):
        _check_quotes(number, cells, titles, roster)
    roster.add(row)


def _check_quotes(number: int, cells: Sequence[str], titles: Sequence[str], roster: Roster) -> None:
    """Two stray quotes make one cell of all that is between them."""
    if roster.separator == "\t":
        why = "has other cells inside its quotes; remove the stray quote, or the tabs"
        roster.problems += [
            Problem(number, Cell(title or _letters(index), cell), why)
            for index, (cell, title) in enumerate(zip_longest(cells, titles, fillvalue=""))
            if "\t" in cell
        ]
        return
    # A note may well have lines and commas, so this is no more than a doubt.
    lines = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
    if any(line.count(roster.separator) >= max(len(titles) - 1, 1) for line in lines):
        roster.notices.append(
            f"In row {number}, a cell in quotes has a line that looks like a row; "
            "is a quote astray?"
        )


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
