"""What the readers of JSON share: a creature's figures, and ways to find them."""

from typing import Any

from attrs import Factory, define

from tablewire.server.rosters.abilities import HIGHEST_SCORE, LOWEST_SCORE, modifier
from tablewire.server.rosters.cells import BadCell, dice_by_size, tidy, whole_number
from tablewire.server.rosters.defences import rider_note, split_defence
from tablewire.server.rosters.roster import Cell


def at(entry: Any, path: str) -> Any:
    """Give the value at a dotted path, or None wherever the entry has another shape."""
    for key in path.split("."):
        entry = entry.get(key) if isinstance(entry, dict) else None
    return entry


def list_at(entry: Any, path: str) -> list[Any]:
    found = at(entry, path)
    return found if isinstance(found, list) else []


def text_at(entry: Any, path: str) -> str:
    """Give a text, or a list of them joined by commas."""
    found = at(entry, path)
    parts = found if isinstance(found, list) else [found]
    return tidy(", ".join(part for part in parts if isinstance(part, str)))


def number_at(entry: Any, path: str) -> int | None:
    return as_number(at(entry, path))


def as_number(value: Any) -> int | None:
    try:
        return whole_number(value)
    except BadCell:
        return None


def modifier_at(entry: Any, path: str) -> int | None:
    score = number_at(entry, path)
    return None if score is None else modifier(score)


@define
class Creature:
    """One entry of a JSON file, as it is being read."""

    entry: Any
    # By the meanings of `Headings`.
    cells: dict[str, Cell] = Factory(dict)
    # By the names of the fields that they fill, in a game that has those.
    figures: dict[str, Cell] = Factory(dict)
    # What to tell the GM, each to follow the creature's name, and the field that it is about.
    notices: list[tuple[str, str | None]] = Factory(list)
    riders: list[str] = Factory(list)

    def take(self, meaning: str, path: str) -> None:
        value = at(self.entry, path)
        self.cells[meaning] = Cell(path, tidy(value) if isinstance(value, str) else value)

    def limit_health(self, change: int) -> None:
        """Other programs let health go below 0, and above the maximum with its `change`."""
        cell = self.cells["value"]
        now, most = as_number(cell.value), as_number(self.cells["max"].value)
        if now is None or most is None or most <= 0:
            return
        if (within := max(min(now, most + change), 0)) != now:
            self.cells["value"] = Cell(cell.column, within, cell.written)
            self.notices.append((f"has {now} health, read as {within}", None))

    def figure(self, field: str, path: str, value: Any) -> None:
        if value not in (None, "", [], {}):
            written = at(self.entry, path)
            is_plain = not isinstance(written, list | dict)
            self.figures[field] = Cell(path, value, written if is_plain else None)

    def constitution(self, path: str, save_path: str, save: int | None) -> None:
        """Some books have scores past the highest. Only the save can keep the whole bonus."""
        score = number_at(self.entry, path)
        if score is not None:
            within = max(LOWEST_SCORE, min(score, HIGHEST_SCORE))
            if within != score:
                self.notices.append((f"has Constitution {score}, read as {within}", "constitution"))
            self.figure("constitution", path, modifier(within))
            self.figure("constitution_save", path, modifier(score))
        self.figure("constitution_save", save_path, save)

    def hit_dice(self, path: str) -> None:
        self.figure("hit_dice", path, dice_by_size(text_at(self.entry, path)))

    def defence(self, field: str, path: str, text: str) -> None:
        types, riders = split_defence(text)
        self.figure(field, path, types)
        if riders:
            self.riders.append(rider_note(field, riders))
