"""What importing a roster into one room would do: the action's args, a report and a preview."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from attrs import evolve

from tablewire.protocol import AlreadyExists, BadArgs, LimitReached, Refusal, limits
from tablewire.protocol.decoding import decode
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted
from tablewire.protocol.requests import RosterImport, decode_name
from tablewire.rules.actions.carrying import as_typed
from tablewire.rules.actions.rosters import ListedCharacter
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import counted, listed
from tablewire.rules.parts.library import TEMPLATES
from tablewire.rules.state.plain import fields_of
from tablewire.rules.state.table import Character
from tablewire.server.rosters.cells import is_no_value
from tablewire.server.rosters.headings import Headings
from tablewire.server.rosters.roster import Roster
from tablewire.server.rosters.rows import CHARACTERS_ONLY, RowReader

_NOBODY = ("gm", "dm", "npc", "none")
_MOST_NAMED = 10
_MOST_PROBLEMS = 200


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _some(names: Iterable[object]) -> str:
    words = list(map(str, names))
    more = len(words) - _MOST_NAMED
    return listed([*words[:_MOST_NAMED], f"{more:,} more"] if more > 1 else words)


class Plan:
    """`play` is a draft of the room, which is only read."""

    def __init__(self, play: AnyPlay, headings: Headings, roster: Roster, asked: RosterImport):
        self._play = play
        self._headings = headings
        self._roster = roster
        self._asked = asked
        self._listed: list[JsonObject] = []
        self._previews: list[JsonObject] = []
        self._problems = list(roster.problems)
        self._notices = list(roster.notices)
        # The names that the room has already, and those that the file has added so far.
        self._existing: list[str] = []
        self._added: Counter[str] = Counter()
        self._seats: dict[str, str] = {}
        names = [who.name for who in play.characters.values()]
        held = TEMPLATES.of(play) if asked.templates else names
        self._taken = set(map(_folded, held))
        self._room_left = (limits.TEMPLATES if asked.templates else limits.CHARACTERS) - len(held)
        if not roster.rows:
            raise BadArgs("The file has headings, but no rows under them.", field="upload")
        faulty = {problem.row for problem in roster.problems}
        readers = [
            RowReader(play.game, headings, row, roster.decimal_mark)
            for row in roster.rows
            if row.number not in faulty
        ]
        # The hidden take the last numbers, which leaves no gap among the others.
        for reader in readers if asked.templates else sorted(readers, key=self._is_hidden):
            self._read(reader)
            self._problems += reader.problems
        self._note_what_is_odd(readers)

    @property
    def args(self) -> JsonObject:
        """Give the args of `ImportRoster`, or raise what is in the way."""
        if refusal := self._refusal():
            raise refusal
        asked = self._asked
        if asked.templates:
            return {"roster": {"templates": self._listed}}
        defaults = {"group": asked.group, "visibility": asked.visibility}
        roster = {"characters": self._listed, "seats": self._seats}
        return {"roster": roster} | {name: value for name, value in defaults.items() if value}

    @property
    def report(self) -> JsonObject:
        unused = list(self._roster.unused)
        if self._asked.templates:
            cells = self._roster.rows[0].cells
            unused += [cells[meaning].column for meaning in CHARACTERS_ONLY if meaning in cells]
        return {
            "upload": self._asked.upload,
            "format": self._roster.format,
            "templates": self._asked.templates,
            "names": [one["name"] for one in self._listed],
            "existing": self._existing,
            "seats": [{"seat": seat, "name": name} for seat, name in self._seats.items()],
            "unused": unused,
            "notices": self._notices,
        }

    @property
    def preview(self) -> JsonObject:
        refusal = self._refusal()
        return self.report | {
            "seats": [{"name": name} for name in self._seats.values()],
            "rows": self._previews,
            "problems": self._problem_views(),
            "refusal": refusal and {"code": refusal.code, "message": refusal.message},
        }

    def _problem_views(self) -> list[JsonObject]:
        first = sorted(self._problems, key=lambda problem: problem.row)[: limits.TEMPLATES]
        unit, names = self._roster.unit, self._roster.names
        return [problem.view(unit, names.get(problem.row)) for problem in first]

    def _refusal(self) -> Refusal | None:
        if self._problems:
            lines = [view["message"] for view in self._problem_views()[:_MOST_PROBLEMS]]
            if more := len(self._problems) - len(lines):
                lines.append(f"There are {more:,} more.")
            opening = f"Nothing is added: the file has {counted(len(self._problems), 'problem')}."
            return BadArgs("\n".join([opening, *lines]), field="upload")
        if self._existing and not (self._asked.skip_existing and self._listed):
            verb = "is" if len(self._existing) == 1 else "are"
            way_out = " Skip the existing names to import the rest." if self._listed else ""
            names = _some(self._existing)
            return AlreadyExists(f"Nothing is added: {names} {verb} there already.{way_out}")
        if len(self._play.seats) + len(self._seats) > limits.SEATS:
            return LimitReached(
                f"The file needs {counted(len(self._seats), 'new seat')}, but a room has "
                f"{limits.SEATS} and this one has used {len(self._play.seats)}."
            )
        return None

    def _is_hidden(self, reader: RowReader) -> bool:
        return (reader.visibility() or self._asked.visibility) == "hidden"

    def _read(self, reader: RowReader) -> None:
        templates = self._asked.templates
        entry = reader.template() if templates else reader.character()
        count = 1 if templates else reader.count()
        player = None if templates else self._player(reader)
        if reader.problems:
            return
        try:
            if templates:
                TEMPLATES.check_name(entry["name"])
            who = self._character(entry, owned=bool(player))
        except Refusal as refusal:
            reader.refused(refusal)
            return
        if templates:
            self._drop_full_health(entry, who)
        names = self._new_names(reader, entry["name"], count)
        if len(self._listed) + len(names) > self._room_left:
            what = "templates" if templates else "characters"
            raise LimitReached(
                f"The file has more {what} than the {self._room_left:,} that there is room for. "
                f"A room holds {limits.CHARACTERS} characters and {limits.TEMPLATES:,} templates."
            )
        if player and names:
            entry["owner"] = self._seat_of(player, reader)
        shown = {"row": reader.row.number, "bar": fields_of(self._play.game.bar(who.sheet))}
        shown |= {"note": who.note, "secret_note": who.secret_note}
        if not templates:
            shown |= {"player": player, "group": who.group, "visibility": who.visibility}
            shown |= {"status": who.status, "claimable": who.claimable}
        for name in names:
            self._listed.append(entry | {"name": name})
            self._previews.append({"name": name} | shown)

    def _character(self, entry: JsonObject, *, owned: bool) -> Character[Any]:
        """Try a row by the rules. Beside a carried sheet, it keeps only the cells that differ."""
        asked, one = self._asked, decode(ListedCharacter, entry)
        one = evolve(
            one,
            owner="somebody" if owned else None,
            group=one.group or asked.group,
            visibility=one.visibility or asked.visibility,
        )
        if one.carried:
            as_exported = evolve(one, sheet={}, status=None).character(self._play, "")
            was = as_typed(self._play.game, as_exported)
            entry["sheet"] = {k: v for k, v in one.sheet.items() if k not in was or was[k] != v}
            one = evolve(one, sheet=entry["sheet"])
        return one.character(self._play, "")

    def _drop_full_health(self, entry: JsonObject, who: Character[Any]) -> None:
        """A template that states its health would be wounded when given a higher maximum."""
        game, field = self._play.game, self._headings.bar.get("value")
        sheet, bar = entry.get("sheet", {}), game.bar(who.sheet)
        if field not in sheet or bar.value != bar.max:
            return
        without = {name: value for name, value in sheet.items() if name != field}
        # A game may require the field, or have another default for it.
        with suppress(Refusal):
            if game.bar(game.new_sheet(decode(game.entry, without), False)) == bar:
                entry["sheet"] = without

    def _new_names(self, reader: RowReader, name: str, count: int) -> list[str]:
        names = [name]
        if count > 1:
            # Two rows of goblins are numbered on from one another.
            first = self._added[f"{_folded(name)} #"] + 1
            self._added[f"{_folded(name)} #"] += count
            names = [f"{name} {number}" for number in range(first, first + count)]
        if len(names[-1]) > limits.NAME_LENGTH:
            reader.fault(reader.row.cells["name"], "is too long to take a number")
            return []
        if there := [one for one in names if _folded(one) in self._taken]:
            self._existing += there[: limits.TEMPLATES - len(self._existing)]
        new = [one for one in names if _folded(one) not in self._taken]
        if new and self._asked.templates and self._added[_folded(name)]:
            if self._asked.skip_existing:
                self._existing.append(name)
            else:
                why = "is in the file twice; rename one, or skip the existing names"
                reader.fault(reader.row.cells["name"], why)
            return []
        self._added.update(map(_folded, new))
        return new

    def _player(self, reader: RowReader) -> str | None:
        name = reader.text("player")
        if name is None:
            return None
        if is_no_value(name) or _folded(name) in _NOBODY:
            seats = (self._play.seats[key] for key in self._seats_named(name))
            return name if any(seat.role == "player" for seat in seats) else None
        try:
            return decode_name(name, BadArgs)
        except Refusal as refusal:
            reader.fault(reader.row.cells["player"], refusal.message.removeprefix("name "))
            return None

    def _seats_named(self, name: str) -> list[str]:
        names = {key: seat.name for key, seat in self._play.seats.items()} | self._seats
        return [key for key, held in names.items() if _folded(held) == _folded(name)]

    def _seat_of(self, name: str, reader: RowReader) -> str:
        found = self._seats_named(name)
        if len(found) > 1:
            why = f"is the name of {len(found)} seats; remove one, or empty this cell"
            reader.fault(reader.row.cells["player"], why)
        if not found:
            found = [self._play.new_id()]
            self._seats[found[0]] = name
        return found[0]

    def _note_what_is_odd(self, readers: list[RowReader]) -> None:
        def rows(some: list[RowReader]) -> str:
            return f"row{'s' if len(some) > 1 else ''} {_some(one.row.number for one in some)}"

        without = [reader for reader in readers if not (reader.gives_health or reader.problems)]
        if without and any(reader.gives_health for reader in readers):
            self._notices.append(f"With no health in {rows(without)}, the game's default is used.")
        if without := [reader for reader in readers if reader.lacks_its_maximum]:
            self._notices.append(f"With no maximum in {rows(without)}, the current health is used.")
        if noted := [reader for reader in readers if reader.riders]:
            self._notices.append(
                f"A defence with a rider in {rows(noted)} goes into the note, and is not applied."
            )
        names = Counter(one["name"] for one in self._listed)
        if twice := [quoted(name) for name, count in names.items() if count > 1]:
            self._notices.append(f"More than one character is called {_some(twice)}.")
