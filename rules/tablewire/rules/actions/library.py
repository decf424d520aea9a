"""Saving templates and encounters, and starting an encounter."""

from typing import Annotated, Any, cast

import attrs
from attrs import Factory, evolve, frozen

from tablewire.protocol import limits
from tablewire.protocol.constraints import Size
from tablewire.protocol.fields import Name
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import field_types, has_tag
from tablewire.rules.actions.edits import group_as_it_is
from tablewire.rules.actions.newcomers import bring_in, made_from, names_taken, numbered
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import CharacterId, from_bar
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import counted, listed
from tablewire.rules.parts.library import (
    ENCOUNTERS,
    TEMPLATES,
    Encounter,
    EncounterName,
    Member,
    TemplateName,
)
from tablewire.rules.parts.roster import check_room_for
from tablewire.rules.state.events import Event
from tablewire.rules.state.plain import plain_json
from tablewire.rules.state.table import Character, Template, same_name

_Source = Annotated[CharacterId | None, "A character, of whom it is an unhurt copy."]
# No class body can declare a field that is named `from`.
_WithSource: Any = attrs.make_class(
    "_WithSource",
    {"from": attrs.field(default=None, alias="source", kw_only=True, type=cast(Any, _Source))},
    bases=(Action,),
    frozen=True,
    repr=False,
    eq=False,
)


@frozen(repr=False, eq=False)
class SaveTemplate(_WithSource):  # type: ignore[misc]
    """Put a sheet in the library, in place of any of the same name."""

    name: Name
    sheet: Annotated[JsonObject, "The sheet; with `from`, the fields to change."] = Factory(dict)

    def apply(self, play: AnyPlay) -> None:
        key = getattr(self, "from")
        template = _template_of(play, play[key]) if key else Template({})
        if not key and (old := TEMPLATES.spelling(play, self.name)):
            template = evolve(TEMPLATES.of(play)[old], sheet={})
        template = evolve(template, sheet=template.sheet | self.sheet)
        made_from(play, template, "summary", None, False)
        verb = "replaced" if TEMPLATES.save(play, self.name, template) else "saved"
        _tell_the_gm(play, "template_saved", f"The template {self.name} is {verb}")


def _template_of(play: AnyPlay, who: Character[Any]) -> Template:
    game = play.game
    if game.template_of:
        sheet = plain_json(dict(game.template_of(who.sheet)))
    else:
        shown = plain_json(game.view_of(who))
        sheet = {
            name: shown[name]
            for name, hint in field_types(game.entry).items()
            if name in shown
            if not (has_tag(hint, from_bar("value")) or has_tag(hint, from_bar("lost")))
        }
    # A player's notes must not reach whoever gets a copy.
    return Template(sheet) if who.owner else Template(sheet, who.note, who.secret_note)


@frozen
class RemoveTemplate(Action):
    """Take a template out of the library. The characters that were made from it stay."""

    name: TemplateName

    def apply(self, play: AnyPlay) -> None:
        name = TEMPLATES.remove(play, self.name)
        users = [
            title
            for title, encounter in ENCOUNTERS.of(play).items()
            if any(same_name(member.template, name) for member in encounter.members)
        ]
        warning = f"; without it, {listed(users)} cannot start" if users else ""
        _tell_the_gm(play, "template_removed", f"The template {name} is removed{warning}")


@frozen
class SaveEncounter(Action):
    """Put a list of templates in the library, in place of any of the same name."""

    name: Name
    members: Annotated[
        tuple[Member, ...],
        Size(1, limits.CHARACTERS),
        "Each has a `template`, a `count` (left out, 1) and a `visibility` (left out, summary).",
    ]

    def apply(self, play: AnyPlay) -> None:
        members = tuple(
            evolve(member, template=TEMPLATES.find(play, member.template, "members.template")[0])
            for member in self.members
        )
        verb = "replaced" if ENCOUNTERS.save(play, self.name, Encounter(members)) else "saved"
        size = counted(sum(member.count for member in members), "character")
        _tell_the_gm(play, "encounter_saved", f"The encounter {self.name} is {verb}, with {size}")


@frozen
class RemoveEncounter(Action):
    """Take an encounter out of the library."""

    name: EncounterName

    def apply(self, play: AnyPlay) -> None:
        name = ENCOUNTERS.remove(play, self.name)
        _tell_the_gm(play, "encounter_removed", f"The encounter {name} is removed")


@frozen
class StartEncounter(Action):
    """Add an encounter's members, in a group of its name. The result is `ids`."""

    name: EncounterName

    def apply(self, play: AnyPlay) -> JsonObject:
        title, encounter = ENCOUNTERS.find(play, self.name, "name")
        members = encounter.members
        check_room_for(play, sum(member.count for member in members))
        group, _ = group_as_it_is(play, title)
        _tell_the_gm(play, "encounter_started", f"The encounter {title} starts")
        ids: dict[int, list[str]] = {}
        # The hidden take the last numbers, which leaves no gap among the others.
        for index, member in sorted(enumerate(members), key=lambda m: m[1].visibility == "hidden"):
            name, template = TEMPLATES.find(play, member.template, "name")
            model = evolve(made_from(play, template, member.visibility, None, False), group=group)
            names = [name]
            taken = names_taken(play, member.visibility)
            if self._is_one_of_several(member, members) or any(same_name(name, n) for n in taken):
                names = numbered(play, name, member.count, member.visibility)
            # If an amend makes it one goblin fewer, that goblin's hits must not pass to the ogre.
            models = (evolve(model, id=play.new_id(purpose=name.casefold())) for _ in names)
            ids[index] = [bring_in(play, *one) for one in zip(models, names, strict=True)]
        return {"ids": [key for index in sorted(ids) for key in ids[index]]}

    def _is_one_of_several(self, member: Member, members: tuple[Member, ...]) -> bool:
        """A lone "Goblin 1" would tell players that there is a hidden second."""
        counted_too = (
            other.count
            for other in members
            if other.template == member.template
            if member.visibility == "hidden" or other.visibility != "hidden"
        )
        return sum(counted_too) > 1


def _tell_the_gm(play: AnyPlay, kind: str, text: str) -> None:
    play.events.append(Event(kind, None, text))
