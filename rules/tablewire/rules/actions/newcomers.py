"""What the ways of adding characters share."""

import re
from typing import Any

from attrs import evolve

from tablewire.protocol import BadArgs, limits
from tablewire.protocol.decoding import decode
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.table import Character, Template, Visibility


def made_from(
    play: AnyPlay, template: Template, visibility: Visibility, owner: str | None, claimable: bool
) -> Character[Any]:
    """Give a character that still needs an id and a name, or refuse the sheet."""
    entry: Any = decode(play.game.entry, template.sheet, at="sheet")
    sheet = play.game.new_sheet(entry, bool(owner) or claimable)
    return Character(
        id="",
        name="",
        owner=owner,
        external_id=None,
        visibility=visibility,
        status=play.game.fitting(play, sheet, None)[0],
        sheet=sheet,
        claimable=claimable,
        note=template.note,
        secret_note=template.secret_note,
    )


def bring_in(play: AnyPlay, model: Character[Any], name: str) -> str:
    who = play.put(evolve(model, id=model.id or play.new_id(), name=name))
    play.tell(who, "character_added", "joins the table")
    return who.id


def names_taken(play: AnyPlay, visibility: Visibility) -> list[str]:
    """Give the names that a newcomer avoids. A gap that players see would give away the hidden."""
    return [
        who.name
        for who in play.characters.values()
        if visibility == "hidden" or who.visibility != "hidden"
    ]


def numbered(play: AnyPlay, name: str, count: int, visibility: Visibility) -> list[str]:
    with_number = re.compile(rf"{re.escape(name.casefold())} ([0-9]{{1,6}})")
    taken = [
        int(match[1])
        for other in names_taken(play, visibility)
        if (match := with_number.fullmatch(other.casefold()))
    ]
    first = max(taken, default=0) + 1
    names = [f"{name} {number}" for number in range(first, first + count)]
    if len(names[-1]) > limits.NAME_LENGTH:
        raise BadArgs("name is too long to take a number; shorten it.", field="name")
    return names
