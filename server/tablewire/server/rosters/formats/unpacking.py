"""A program that turns the workbook on its input into JSON: each sheet's title and rows.

A small workbook can ask for any amount of memory and time. Only a process can be held to a limit.
"""

import io
import json
import re
import sys
from typing import Any

DAMAGED, TOO_LARGE = 3, 4

_MEMORY_BYTES = 400 * 2**20
_CPU_SECONDS = 4
# Many cells can share one long text.
_MOST_CHARACTERS = 16 * 2**20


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


def _sheets(data: bytes, load_workbook: Any) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    formulas = _formulas(data, load_workbook)
    sheets, size = [], 0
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
            sheets.append((sheet.title, rows))
    return sheets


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
