"""Adding all that a roster lists, as one action.

The server reads the file and makes this action's args, so the log can play it again without the
file. No client sends it, and `/systems` does not list it.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from attrs import Factory, evolve, frozen

from tablewire.protocol import BadArgs, LimitReached, limits
from tablewire.protocol.constraints import Size
from tablewire.protocol.decoding import decode, decode_some
from tablewire.protocol.fields import Id, Name
from tablewire.protocol.frames import JsonObject
from tablewire.rules.actions.carrying import Carried, unpacked
from tablewire.rules.actions.edits import group_as_it_is, with_bench
from tablewire.rules.actions.newcomers import bring_in
from tablewire.rules.actions.seats import check_seat
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import counted
from tablewire.rules.parts.library import TEMPLATES
from tablewire.rules.parts.roster import check_room_for
from tablewire.rules.state.events import Event
from tablewire.rules.state.table import Character, Seat, Template, Visibility

Note = Annotated[str, Size(0, limits.NOTE_LENGTH)]


@frozen
class ListedTemplate:
    name: Name
    sheet: JsonObject = Factory(dict)
    note: Note = ""
    secret_note: Note = ""

    def template(self) -> Template:
        return Template(sheet=self.sheet, note=self.note, secret_note=self.secret_note)


@frozen
class ListedCharacter(ListedTemplate):
    """With `carried`, `sheet` has only the fields that were edited in the file."""

    owner: Id | None = None
    visibility: Visibility | None = None
    group: Name | None = None
    claimable: bool = False
    status: str | None = None
    carried: Carried | None = None

    def character(self, play: AnyPlay, key: str) -> Character[Any]:
        """Make the character, without putting it on the table."""
        game, is_a_hero = play.game, bool(self.owner or self.claimable)
        who: Character[Any] = Character(
            id=key,
            name=self.name,
            owner=self.owner,
            external_id=None,
            visibility=self.visibility or ("full" if is_a_hero else "summary"),
            status=game.statuses[0],
            sheet=None,
            group=self.group,
            note=self.note,
            secret_note=self.secret_note,
            claimable=self.claimable and not self.owner,
        )
        if self.carried:
            who = unpacked(game, play.clock, self.carried, who)
            edits = decode_some(game.entry, self.sheet, at="sheet")
            sheet = game.edit_sheet(who.sheet, edits) if edits else who.sheet
        else:
            sheet = game.new_sheet(decode(game.entry, self.sheet, at="sheet"), is_a_hero)
        return evolve(who, sheet=sheet, status=self._status(play, sheet))

    def _status(self, play: AnyPlay, sheet: Any) -> str:
        game = play.game
        fitting = game.fitting(play, sheet, None)
        if self.status is None:
            return fitting[0]
        if self.status not in game.statuses:
            raise BadArgs(f"status must be one of {', '.join(game.statuses)}", field="status")
        if self.status not in (*fitting, game.dead):
            raise BadArgs(
                f"status contradicts the sheet, by which it is {' or '.join(fitting)}",
                field="status",
            )
        return self.status


@frozen
class Listing:
    characters: tuple[ListedCharacter, ...] = ()
    templates: tuple[ListedTemplate, ...] = ()
    # The names of the players' seats to make, by their ids.
    seats: Mapping[Id, Name] = Factory(dict)


@frozen
class ImportRoster(Action):
    """Add a file's characters or templates. Seats that it makes stay, whatever becomes of it."""

    roster: Listing
    group: Annotated[Name | None, "For the characters that have none."] = None
    visibility: Annotated[Visibility | None, "For the characters that have none."] = None

    def apply(self, play: AnyPlay) -> JsonObject:
        # When it is played again its seats are there already: undo and amend never remove them.
        if play.kept is None:
            self._add_seats(play)
        self._add_templates(play)
        check_room_for(play, len(self.roster.characters))
        return {"ids": [self._add(play, listed) for listed in self.roster.characters]}

    def _add_seats(self, play: AnyPlay) -> None:
        seats = self.roster.seats
        if len(play.seats) + len(seats) > limits.SEATS:
            raise LimitReached(f"A room has {limits.SEATS} seats; the GM can remove some.")
        for seat, name in seats.items():
            play.seats = {**play.seats, seat: Seat(name, "player")}
            play.announce("seat_added", f"{name} takes a seat as a player", seat=seat)

    def _add_templates(self, play: AnyPlay) -> None:
        if not self.roster.templates:
            return
        templates = dict(TEMPLATES.of(play))
        spellings = {name.casefold(): name for name in templates}
        for listed in self.roster.templates:
            TEMPLATES.check_name(listed.name)
            play.game.new_sheet(decode(play.game.entry, listed.sheet, at="sheet"), False)
            # An amend may since have put one of this name there, in another case.
            templates.pop(spellings.get(listed.name.casefold(), ""), None)
            templates[listed.name] = listed.template()
        TEMPLATES.put(play, templates)
        added = counted(len(self.roster.templates), "template")
        play.events.append(Event("template_saved", None, f"An import adds {added} to the library"))

    def _add(self, play: AnyPlay, listed: ListedCharacter) -> str:
        if listed.owner is not None:
            check_seat(play, listed.owner, "roster")
        group, benched = group_as_it_is(play, listed.group or self.group)
        listed = evolve(listed, group=group, visibility=listed.visibility or self.visibility)
        who = with_bench(listed.character(play, play.new_id()), benched)
        return bring_in(play, who, who.name)
