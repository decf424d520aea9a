"""A program that turns the workbook on its input into JSON: each sheet's rows and spans.

A small workbook can ask for any amount of memory and time. Only a process can be held to a limit.
"""

import io
import json
import re
import sys
from bisect import bisect_left, bisect_right
from typing import Any

DAMAGED, TOO_LARGE = 3, 4

_MEMORY_BYTES = 400 * 2**20
_CPU_SECONDS = 4
# Many cells can share one long text.
_MOST_CHARACTERS = 16 * 2**20
# Counting each range of a sheet once for each row that it covers.
_MOST_MERGES = 100_000
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^<>]*?\bref\s*=\s*["']([$\w:]+)["']""")

# Where merged cells cover a row: the row's number, the indexes of the first and last columns, the
# range's name, and whether it begins in a row above.
Span = tuple[int, int, int, str, bool]
# A sheet's rows that are not empty, each with its number, and its spans.
Sheet = tuple[list[tuple[int, list[str]]], list[Span]]


def _text(cell: Any, is_formula: bool) -> str:
    value = cell.value
    if value is None:
        # A program that writes formulas may store no results. An empty result has the type "str".
        return "#N/A" if is_formula and cell.data_type != "str" else ""
    if isinstance(value, float):
        # With a fourth decimal, 1.125 cannot be taken for 1125.
        plain = f"{value:.15g}"
        return f"{plain}0" if re.fullmatch(r"-?\d+\.\d{3}", plain) else plain
    return str(value).replace("_x000D_", "\r")


def _sheets(data: bytes, load_workbook: Any) -> dict[str, Sheet]:
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    formulas = _formulas(data, load_workbook)
    sheets, size = {}, 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        # The size that a sheet states is often wrong.
        sheet.reset_dimensions()
        rows = []
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = [
                _text(cell, (sheet.title, number, index) in formulas)
                for index, cell in enumerate(row)
            ]
            if any(cells):
                rows.append((number, cells))
                size += sum(map(len, cells)) + len(cells)
            if size > _MOST_CHARACTERS:
                raise MemoryError
        if rows:
            spans, added = _fill_merged(rows, _merged_ranges(sheet), _MOST_CHARACTERS - size)
            sheets[sheet.title] = rows, spans
            size += added
    return sheets


def _merged_ranges(sheet: Any) -> list[str]:
    """openpyxl gives these only for a sheet that it loads whole, with a cell for all they cover."""
    with sheet._get_source() as source:
        return [name.decode() for name in _MERGE.findall(source.read())]


def _fill_merged(
    rows: list[tuple[int, list[str]]], ranges: list[str], most_characters: int
) -> tuple[list[Span], int]:
    """Copy each range's value down its first column. Give the spans, and the characters added."""
    from openpyxl.worksheet.cell_range import CellRange

    numbers = [number for number, _ in rows]
    spans, merges, added = [], 0, 0
    for name in ranges:
        left, top, right, bottom = CellRange(name).bounds
        covered = rows[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        merges += len(covered)
        has_value = covered and covered[0][0] == top and len(covered[0][1]) >= left
        value = covered[0][1][left - 1] if has_value else ""
        for number, cells in covered if value else ():
            missing = max(left - len(cells), 0)
            added += missing + len(value)
            cells += [""] * missing
            cells[left - 1] = value
            spans.append((number, left - 1, right - 1, name, number > top))
        if merges > _MOST_MERGES or added > most_characters:
            raise MemoryError
    return spans, added


def _formulas(data: bytes, load_workbook: Any) -> set[tuple[str, int, int]]:
    """Finding them takes a second reading, so it is done only where one may lack its result."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        if not any(re.search(rb"</f>\s*(<v\s*/>|<v></v>|</c>)", part) for part in parts):
            return set()
    found = set()
    for sheet in load_workbook(io.BytesIO(data), read_only=True, keep_links=False).worksheets:
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(), 1):
            found |= {(sheet.title, number, i) for i, c in enumerate(row) if c.data_type == "f"}
    return found


def main() -> int:
    # openpyxl loads numpy if that is installed, whose threads would use up the memory.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    from openpyxl import load_workbook

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))
    try:
        sys.stdout.write(json.dumps(_sheets(sys.stdin.buffer.read(), load_workbook)))
    except MemoryError:
        return TOO_LARGE
    except Exception:
        # A damaged workbook can raise nearly anything.
        return DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(main())
