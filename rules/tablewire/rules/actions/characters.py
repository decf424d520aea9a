"""Adding, overriding and removing characters."""

import re
from typing import Annotated, Any

from attrs import Factory, evolve, frozen

from tablewire.protocol import AlreadyExists, BadArgs, limits
from tablewire.protocol.constraints import Matches, Size
from tablewire.protocol.decoding import decode, decode_some
from tablewire.protocol.fields import UNSET, Id, Name, Unset
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted, suggestion
from tablewire.rules.actions.seats import check_seat
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import GM_ONLY, Positive, SeatId, Target
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import differences
from tablewire.rules.parts.roster import check_external_id, check_room_for, flat_fields
from tablewire.rules.state.events import with_stricter_audience
from tablewire.rules.state.table import Character, Visibility

ExternalId = Annotated[str, Size(1, 256), Matches(r"[ -~]+", "printable ASCII")]


@frozen
class AddCharacter(Action):
    """Add a character, or as the GM several alike. A player owns the one that they add.

    The result is `ids`.
    """

    permission = "player"

    name: Name
    sheet: Annotated[JsonObject, "The sheet; fields left out take their defaults."] = Factory(dict)
    owner: Annotated[SeatId | None, GM_ONLY, "The seat that plays it."] = None
    visibility: Annotated[
        Visibility | None, GM_ONLY, "What others see: full with an owner, else summary."
    ] = None
    count: Annotated[Positive | None, GM_ONLY, "More than 1 makes Goblin 1, Goblin 2…"] = None
    id: Annotated[Id | None, GM_ONLY, "Its id; left out, a random one."] = None
    external_id: Annotated[ExternalId | None, GM_ONLY, "A tabletop's own key for it."] = None

    def apply(self, play: AnyPlay) -> JsonObject:
        owner = self.owner if play.by.role == "gm" else play.by.seat
        visibility = self.visibility or ("full" if owner else "summary")
        self._check(play)
        sheet = play.game.new_sheet(decode(play.game.entry, self.sheet, at="sheet"), bool(owner))
        ids = []
        for name in self._names(play, visibility):
            who = Character(
                id=self.id or play.new_id(),
                name=name,
                owner=owner,
                external_id=self.external_id,
                visibility=visibility,
                status=play.game.fitting(play, sheet, None)[0],
                sheet=sheet,
            )
            play.tell(play.put(who), "character_added", "joins the table")
            ids.append(who.id)
        return {"ids": ids}

    def _check(self, play: AnyPlay) -> None:
        if self.owner is not None:
            check_seat(play, self.owner, "owner")
        if (self.count or 1) > 1 and (self.id or self.external_id):
            raise BadArgs("id and external_id name one character; leave out count.", field="count")
        if self.id in play.characters:
            raise AlreadyExists(f"There is already a character {quoted(self.id)}.", field="id")
        check_external_id(play, self.external_id, "")
        check_room_for(play, self.count or 1)

    def _names(self, play: AnyPlay, visibility: Visibility) -> list[str]:
        if self.count is None or self.count == 1:
            return [self.name]
        # A gap in the numbers that players see would give away the hidden ones.
        taken = [
            int(match[1])
            for who in play.characters.values()
            if visibility == "hidden" or who.visibility != "hidden"
            if (match := re.fullmatch(rf"{re.escape(self.name)} ([0-9]{{1,6}})", who.name))
        ]
        first = max(taken, default=0) + 1
        names = [f"{self.name} {number}" for number in range(first, first + self.count)]
        if len(names[-1]) > limits.NAME_LENGTH:
            raise BadArgs("name is too long to take a number; shorten it.", field="name")
        return names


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
            before,
            name=self.name or before.name,
            owner=before.owner if self.owner is UNSET else self.owner,
            visibility=self.visibility or before.visibility,
            external_id=before.external_id if self.external_id is UNSET else self.external_id,
            status=self._status(play, before, sheet),
            sheet=sheet,
        )
        after = play.put(after)
        found = ", ".join(differences(flat_fields(play, before), flat_fields(play, after)))
        plain = "is edited by the GM"
        full = f"{plain}: {found or 'nothing changes'}"
        play.tell(with_stricter_audience(before, after), "character_edited", plain, full)
        if before.visibility == "hidden" and after.visibility != "hidden":
            play.tell(after, "character_revealed", "appears")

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
        who = play[self.target]
        play.remove(who)
        play.tell(who, "character_removed", "leaves the table")
