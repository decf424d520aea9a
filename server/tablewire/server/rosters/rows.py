"""One row of a roster as the JSON that the import's action takes."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, get_args

import orjson

from tablewire.protocol import Refusal, limits
from tablewire.protocol.decoding import decode, decode_some
from tablewire.protocol.frames import JsonObject
from tablewire.rules.actions.rosters import ListedCharacter
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.state.table import Visibility
from tablewire.server.rosters import cells
from tablewire.server.rosters.abilities import typed_constitution
from tablewire.server.rosters.cells import BadCell
from tablewire.server.rosters.defences import (
    DAMAGE_TYPES,
    DEFENCES,
    rider_note,
    split_typed_defence,
)
from tablewire.server.rosters.headings import SHEET, Headings
from tablewire.server.rosters.roster import Cell, Problem, Row

T = TypeVar("T")

# The meanings that a template has no use for.
CHARACTERS_ONLY = ("player", "count", "group", "visibility", "status", "claimable")
_FREE_TEXT = ("name", "note", "secret_note")


class RowReader:
    """Gathers every fault of a row in `problems`, and not just the first."""

    def __init__(self, game: AnyRulebook, headings: Headings, row: Row, decimal_mark: str):
        self.row = row
        self.problems: list[Problem] = []
        # The lines for the note about defences that are not applied.
        self.riders: list[str] = []
        self._game = game
        self._headings = headings
        self._number = partial(cells.whole_number, decimal_mark=decimal_mark)
        self._decimal_mark = decimal_mark
        # The cell from which each field of the sheet came.
        self._sources: dict[str, Cell] = {}
        self._state = self.read("state", _state) or {}

    def read(self, meaning: str, convert: Callable[[Any], T]) -> T | None:
        """Give None for a cell that is missing, empty or at fault."""
        cell = self._filled(meaning)
        try:
            return convert(cell.value) if cell else None
        except BadCell as why:
            self.fault(cell, str(why))
            return None

    def text(self, meaning: str) -> str | None:
        """An export's state has the exact form of any text that a cell cannot hold."""
        found = self.read(meaning, str)
        exact = self._state.get("texts", {}).get(meaning)
        return exact if isinstance(exact, str) and cells.tidy(exact) == (found or "") else found

    def fault(self, cell: Cell | None, why: str) -> None:
        if cell is None or all(problem.cell is not cell for problem in self.problems):
            self.problems.append(Problem(self.row.number, cell, why))

    def refused(self, refusal: Refusal) -> None:
        """Put a refusal by the rules down to the cell that caused it."""
        field, why = refusal.field or "", refusal.message
        meaning, _, inner = field.partition(".")
        cell = self.row.cells.get("state" if meaning == "carried" else meaning)
        if meaning == "sheet":
            cell = self._sources.get(inner.partition(".")[0])
        if cell:
            why = why.removeprefix(f"{field} ")
            why = re.sub(r', not (-?[\d,]+|".*")(?=$|; did you mean)', "", why)
        self.fault(cell, why.removeprefix(SHEET))

    def template(self) -> JsonObject:
        listed = {meaning: self.text(meaning) for meaning in _FREE_TEXT}
        if listed["name"] is None:
            self.fault(self.row.cells["name"], "is empty, but the rest of the row is not")
        sheet = self._sheet()
        listed["note"] = "\n".join(filter(None, [listed["note"], *self.riders]))
        return self._checked(listed | {"sheet": sheet})

    def character(self) -> JsonObject:
        statuses = list(self._game.statuses)
        more = {
            "group": self.text("group"),
            "visibility": self.visibility(),
            "status": self.read("status", lambda v: cells.choice(str(v), statuses)),
            "claimable": self.read("claimable", cells.yes_or_no) or "hero" in self.row.cells,
            "carried": self._state.get("carried"),
        }
        return self.template() | self._checked(more)

    def visibility(self) -> Any:
        return self.read("visibility", lambda v: cells.choice(str(v), list(get_args(Visibility))))

    def count(self) -> int:
        count = self.read("count", self._number)
        if count is not None and not 1 <= count <= limits.CHARACTERS:
            self.fault(self.row.cells["count"], f"must be from 1 to {limits.CHARACTERS}")
            return 1
        return count or 1

    @property
    def gives_health(self) -> bool:
        return any(map(self._filled, ("max", "value", "health")))

    @property
    def lacks_its_maximum(self) -> bool:
        """Tell whether the file has a column for it, and this row has only the current health."""
        if "max" not in self.row.cells or self._filled("max"):
            return False
        given = [self.read(meaning, self._health) for meaning in ("value", "health")]
        return any(figures and "max" not in figures for figures in given)

    def _filled(self, meaning: str) -> Cell | None:
        cell = self.row.cells.get(meaning)
        if cell is None or cell.value in (None, ""):
            return None
        is_text = meaning in (*_FREE_TEXT, "player", "group")
        return None if cells.is_no_value(cell.value) and not is_text else cell

    def _checked(self, listed: JsonObject) -> JsonObject:
        given = {name: value for name, value in listed.items() if value}
        for name, value in given.items():
            try:
                decode_some(ListedCharacter, {name: value}, at="")
            except Refusal as refusal:
                self.refused(refusal)
        return given

    def _sheet(self) -> JsonObject:
        sheet: JsonObject = {}
        for meaning, cell in self.row.cells.items():
            if not meaning.startswith(SHEET):
                continue
            field = meaning.removeprefix(SHEET)
            self._sources[field] = cell
            if self._filled(meaning):
                try:
                    sheet[field] = self._field(field, cell)
                except BadCell as why:
                    self.fault(cell, str(why))
        self._add_health(sheet)
        for field, value in sheet.items():
            try:
                decode_some(self._game.entry, {field: value}, at="sheet")
            except Refusal as refusal:
                self.refused(refusal)
        return sheet

    def _field(self, field: str, cell: Cell) -> Any:
        schema, value = self._headings.schemas[field], cell.value
        is_in_words = isinstance(value, str) and not value.startswith("[")
        if is_in_words and self._headings.is_modifier(field):
            return typed_constitution(cell.column, value)
        choices = schema.get("items", {}).get("enum", ())
        if is_in_words and field in DEFENCES and set(DAMAGE_TYPES) <= set(choices):
            types, riders = split_typed_defence(value)
            self.riders += [rider_note(field, riders)] if riders else []
            value = ", ".join(types)
        return cells.read_value(value, schema, self._decimal_mark)

    def _add_health(self, sheet: JsonObject) -> None:
        bar = self._headings.bar
        figures: dict[str, tuple[int, Cell]] = {}
        for meaning in ("max", "value", "health", "temp"):
            cell, read = self.row.cells.get(meaning), self.read(meaning, self._health)
            if cell is None or read is None:
                continue
            alone = "value" if "max" in figures else "max"
            for name, number in read.items():
                if name == "health":
                    name = alone if meaning == "health" else meaning
                if figures.setdefault(name, (number, cell))[0] != number:
                    self.fault(cell, f"disagrees with the column {figures[name][1].column}")
        if "value" in figures and "max" not in figures and not self._filled("max"):
            figures["max"] = figures["value"]
        if "value" in figures and "max" in figures:
            (value, cell), (most, _) = figures["value"], figures["max"]
            if value < 0 or (value > most > 0 and not self._is_raised(sheet, value, most)):
                self.fault(cell, f"must be from 0 to the maximum, {most}")
            elif "value" not in bar and "lost" in bar and most > value:
                figures["lost"] = most - value, cell
                if sheet.get(bar["lost"], most - value) != most - value:
                    self.fault(cell, f"disagrees with the column {bar['lost']}")
        for name, (number, cell) in figures.items():
            if name in bar:
                sheet[bar[name]], self._sources[bar[name]] = number, cell

    def _is_raised(self, sheet: JsonObject, value: int, most: int) -> bool:
        """Tell whether another field of the sheet lifts the maximum enough for this health."""
        game = self._game
        try:
            entry: Any = decode(game.entry, sheet | {self._headings.bar["max"]: most})
            return game.bar(game.new_sheet(entry, False)).max >= value
        except Refusal:
            return False

    def _health(self, value: Any) -> dict[str, int]:
        figures = cells.health_figures(value, self._decimal_mark)
        if "temp" in figures and "temp" not in self._headings.bar:
            raise BadCell("has temporary health, for which this game has no field")
        return figures


def _state(text: str) -> JsonObject:
    with suppress(orjson.JSONDecodeError):
        state = orjson.loads(text)
        if isinstance(state, dict) and isinstance(state.get("texts", {}), dict):
            return state
    raise BadCell("has been altered; empty this cell to import the rest")
