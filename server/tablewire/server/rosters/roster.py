"""What a reader finds in a file, whatever its format."""

from typing import Any

from attrs import Factory, define, frozen

from tablewire.protocol import BadArgs, LimitReached, limits
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted


@frozen
class Cell:
    # As the file has it: a heading, or a path into a JSON entry.
    column: str
    value: Any
    # What the file has there, from which `value` may have been worked out. Messages quote it.
    written: Any = Factory(lambda cell: cell.value, takes_self=True)


@frozen
class Row:
    # As a spreadsheet numbers it, or an entry's place in a JSON file, from 1.
    number: int
    # By their meanings; see `Headings`.
    cells: dict[str, Cell]


@frozen
class Problem:
    row: int
    cell: Cell | None
    message: str

    def view(self, unit: str, name: str | None) -> JsonObject:
        column, value = (self.cell.column, self.cell.written) if self.cell else (None, None)
        place = [f"{unit.capitalize()} {self.row}" + (f" ({quoted(name)})" if name else "")]
        if self.cell:
            place += [f"{'column' if unit == 'row' else 'field'} {quoted(column)}"]
            place += [] if value in (None, "") else [f"value {quoted(value)}"]
        message = self.message if self.message.endswith((".", "?")) else f"{self.message}."
        return {
            "row": self.row,
            "column": column,
            "value": None if value is None else str(value)[: limits.NAME_LENGTH],
            "message": f"{', '.join(place)}: {message}",
        }


@define
class Roster:
    format: str
    # What the file's rows are called in a message.
    unit: str = "row"
    decimal_mark: str = "."
    # What stands between the cells, in a file of text.
    separator: str = ""
    rows: list[Row] = Factory(list)
    # The names of JSON's entries, by their numbers, which no editor shows.
    names: dict[int, str] = Factory(dict)
    unused: dict[str, None] = Factory(dict)
    notices: list[str] = Factory(list)
    problems: list[Problem] = Factory(list)

    def add(self, row: Row) -> None:
        if len(self.rows) >= limits.TEMPLATES:
            raise too_many_rows()
        self.rows.append(row)

    def leave_unused(self, column: str) -> None:
        self.unused[column] = None


def unreadable(why: str) -> BadArgs:
    return BadArgs(why, field="upload")


def too_many_rows() -> LimitReached:
    return LimitReached(
        f"The file has more than {limits.TEMPLATES:,} entries. A room holds "
        f"{limits.CHARACTERS} characters and {limits.TEMPLATES:,} templates."
    )
