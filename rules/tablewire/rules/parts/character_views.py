"""A character as one viewer sees it."""

from collections.abc import Iterator
from typing import Any

from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.action import args_tagged
from tablewire.rules.kit.args import NAMES_CHARACTER
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts.references import is_known
from tablewire.rules.state.plain import fields_of
from tablewire.rules.state.sight import Viewer
from tablewire.rules.state.table import (
    Bar,
    Character,
    Condition,
    Prompt,
    Table,
    Until,
    has_core_field,
)


def character_view(
    game: AnyRulebook, table: Table, who: Character[Any], viewer: Viewer
) -> JsonObject:
    """The values are not yet plain JSON, so that a diff converts only those that change."""
    bar = game.bar(who.sheet)
    view: JsonObject = {
        "name": who.name,
        "owner": who.owner,
        "external_id": who.external_id,
        "visibility": who.visibility,
        "status": who.status,
        "health_word": health_word(game, who.status, bar),
        "initiative": who.initiative,
        "position": who.position,
        "group": who.group,
        "benched": who.benched is not None,
        "claimable": who.claimable,
    }
    if who.note and (viewer.role == "gm" or viewer.owns(who)):
        view["note"] = who.note
    if who.secret_note and viewer.role == "gm":
        view["secret_note"] = who.secret_note
    if viewer.sight(who) != "full":
        view["conditions"] = [{"name": held.name} for held in who.conditions]
        return view
    view["conditions"] = [_condition_view(game, table, held, viewer) for held in who.conditions]
    view["bar"] = fields_of(bar)
    sheet = game.view_of(who)
    view["sheet"] = sheet if isinstance(sheet, dict) else fields_of(sheet)
    view["prompts"] = list(map(_prompt_view, who.prompts))
    return view


def awaited_by(who: Character[Any]) -> Iterator[str]:
    """Give the characters for whose turns this one's conditions wait."""
    for held in who.conditions:
        if isinstance(held.until, Until) and held.until.turn_of:
            yield held.until.turn_of


def _condition_view(game: AnyRulebook, table: Table, held: Condition, viewer: Viewer) -> JsonObject:
    view = fields_of(held)
    if has_core_field(type(held), "until") and (until := view.pop("until")):
        awaited = until.turn_of if is_known(table, until.turn_of, viewer) else None
        in_a_turn = {"turn_of": awaited, "at": until.at}
        view["until"] = in_a_turn if until.minute is None else {"minute": until.minute}
    if has_core_field(type(held), "ongoing") and (ongoing := view.pop("ongoing")):
        # A game's damage may name its source, who may be hidden.
        naming = args_tagged(game.action("damage"), NAMES_CHARACTER)
        view["ongoing"] = {arg: value for arg, value in ongoing.items() if arg not in naming}
    return view


def _prompt_view(prompt: Prompt) -> JsonObject:
    fixed = {"id": prompt.id, "action": prompt.action, "text": prompt.text, "args": prompt.args}
    return fixed | prompt.details


def health_word(game: AnyRulebook, status: str, bar: Bar) -> str:
    if status != "up":
        return "dead" if status == game.dead else "down"
    if bar.value >= bar.max:
        return "unhurt"
    return "badly_hurt" if bar.value * 2 <= bar.max else "hurt"
