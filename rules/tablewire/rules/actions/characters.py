"""Adding, overriding, claiming and removing one character, and its notes."""

from typing import Annotated, Any

from attrs import Factory, evolve, frozen

from tablewire.protocol import AlreadyExists, BadArgs, Stale, limits
from tablewire.protocol.constraints import Matches, Size, Unless
from tablewire.protocol.decoding import decode_some
from tablewire.protocol.fields import UNSET, Id, Name, Unset
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted, suggestion
from tablewire.rules.actions.edits import (
    group_as_it_is,
    put_edited,
    send_away,
    with_audience,
    with_bench,
)
from tablewire.rules.actions.groups import GroupName
from tablewire.rules.actions.newcomers import bring_in, made_from, numbered
from tablewire.rules.actions.seats import check_seat
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import GM_ONLY, Positive, SeatId, Target
from tablewire.rules.kit.play import AnyPlay, Objection
from tablewire.rules.parts.library import TEMPLATES, TemplateName
from tablewire.rules.parts.notes import for_note_readers
from tablewire.rules.parts.roster import check_external_id, check_room_for
from tablewire.rules.state.table import Character, Template, Visibility

ExternalId = Annotated[str, Size(1, 256), Matches(r"[ -~]+", "printable ASCII")]


@frozen
class AddCharacter(Action):
    """Add a character, or as the GM several alike. A player owns the one that they add.

    The result is `ids`.
    """

    permission = "player"

    name: Annotated[Name | Unset, Unless(("template",))] = UNSET
    sheet: Annotated[JsonObject, "The sheet; fields left out take their defaults."] = Factory(dict)
    owner: Annotated[SeatId | None, GM_ONLY, "The seat that plays it."] = None
    visibility: Annotated[
        Visibility | None, GM_ONLY, "What others see: full with an owner, else summary."
    ] = None
    count: Annotated[Positive | None, GM_ONLY, "More than 1 makes Goblin 1, Goblin 2…"] = None
    id: Annotated[Id | None, GM_ONLY, "Its id; left out, a random one."] = None
    external_id: Annotated[ExternalId | None, GM_ONLY, "A tabletop's own key for it."] = None
    template: Annotated[
        TemplateName | None, GM_ONLY, "It gives the name, the notes and the rest of the sheet."
    ] = None
    claimable: Annotated[bool, GM_ONLY, "A hero who waits for a player to claim it."] = False
    group: Annotated[GroupName | None, GM_ONLY] = None

    def apply(self, play: AnyPlay) -> JsonObject:
        owner = self.owner if play.by.role == "gm" else play.by.seat
        visibility = self.visibility or ("full" if owner or self.claimable else "summary")
        self._check(play)
        name, template = "", Template({})
        if self.template is not None:
            name, template = TEMPLATES.find(play, self.template, "template")
        name = name if self.name is UNSET else self.name
        template = evolve(template, sheet=template.sheet | self.sheet)
        group, benched = group_as_it_is(play, self.group)
        model = with_bench(made_from(play, template, visibility, owner, self.claimable), benched)
        model = evolve(model, id=self.id or "", external_id=self.external_id, group=group)
        count = self.count or 1
        names = numbered(play, name, count, model.visibility) if count > 1 else [name]
        return {"ids": [bring_in(play, model, name) for name in names]}

    def _check(self, play: AnyPlay) -> None:
        if self.owner is not None:
            check_seat(play, self.owner, "owner")
            if self.claimable:
                raise BadArgs(
                    "A claimable hero has no owner yet; give one or the other.", field="claimable"
                )
        if (self.count or 1) > 1 and (self.id or self.external_id):
            raise BadArgs("id and external_id name one character; leave out count.", field="count")
        if self.id in play.characters:
            raise AlreadyExists(f"There is already a character {quoted(self.id)}.", field="id")
        check_external_id(play, self.external_id, "")
        check_room_for(play, self.count or 1)


@frozen
class EditCharacter(Action):
    """Override the fields named. Unless it is given, the status follows any change of health."""

    target: Target
    name: Name | None = None
    owner: Annotated[SeatId | Unset | None, "A seat, or null for the GM."] = UNSET
    visibility: Visibility | None = None
    external_id: Annotated[ExternalId | Unset | None, "Null takes it off."] = UNSET
    status: Annotated[str | None, "It must fit the sheet, though death always does."] = None
    sheet: Annotated[JsonObject, "The fields to change, each replaced whole."] = Factory(dict)

    def apply(self, play: AnyPlay) -> None:
        before = play[self.target]
        if isinstance(self.owner, str):
            check_seat(play, self.owner, "owner")
        if isinstance(self.external_id, str):
            check_external_id(play, self.external_id, before.id)
        named = decode_some(play.game.entry, self.sheet, at="sheet")
        sheet = play.game.edit_sheet(before.sheet, named) if named else before.sheet
        after = evolve(
            with_audience(before, self.visibility, self.owner),
            name=self.name or before.name,
            external_id=before.external_id if self.external_id is UNSET else self.external_id,
            status=self._status(play, before, sheet),
            sheet=sheet,
        )
        put_edited(play, before, after)

    def _status(self, play: AnyPlay, before: Character[Any], sheet: Any) -> str:
        game = play.game
        fitting = game.fitting(play, sheet, before)
        if self.status is None:
            # A status that the sheet does not explain, such as a death by decree, outlives
            # edits that have no bearing on it.
            fitted = game.fitting(play, before.sheet, before)
            unmoved = fitting == fitted or (before.status == game.dead and game.dead not in fitted)
            same_health = game.bar(sheet).value == game.bar(before.sheet).value
            return before.status if same_health and unmoved else fitting[0]
        if self.status not in game.statuses:
            hint = suggestion(self.status, game.statuses)
            raise BadArgs(
                f"status must be one of {', '.join(game.statuses)}, "
                f"not {quoted(self.status)}{hint}",
                field="status",
            )
        if self.status not in (*fitting, game.dead):
            raise BadArgs(
                f"status {self.status} contradicts the sheet, by which {before.name} is "
                f"{' or '.join(fitting)}; change the sheet too.",
                field="status",
            )
        return self.status


@frozen
class RemoveCharacter(Action):
    """Take a character off the table."""

    target: Target

    def apply(self, play: AnyPlay) -> None:
        send_away(play, play[self.target])


@frozen
class ClaimCharacter(Action):
    """Take a hero who is waiting for a player. The first to ask gets it."""

    permission = "player"

    target: Target

    def apply(self, play: AnyPlay) -> None:
        who = play[self.target]
        if who.owner is not None:
            raise Stale(f"{who.name} is {play.seats[who.owner].name}'s already.", field="target")
        if not who.claimable:
            raise Objection(who, "not_claimable", "is not waiting for a player")
        seat = play.by.seat or ""
        who = play.put(with_audience(who, None, seat))
        play.tell(who, "character_claimed", f"is now played by {play.seats[seat].name}")


@frozen
class SetNote(Action):
    """Replace a character's note, which is for its owner and the GM."""

    permission = "own"

    target: Target
    text: Annotated[str, Size(0, limits.NOTE_LENGTH), "Empty, it takes the note off."]
    secret: Annotated[bool, GM_ONLY, "Write the other note, which only the GM can read."] = False

    def apply(self, play: AnyPlay) -> None:
        who, text = play[self.target], self.text
        who = play.put(evolve(who, secret_note=text) if self.secret else evolve(who, note=text))
        sentence = f"has {'a new' if text else 'no'} {'secret ' * self.secret}note"
        play.tell(for_note_readers(who, secret=self.secret), "note_set", sentence)
