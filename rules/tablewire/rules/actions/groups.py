"""Changing several characters at once."""

from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol import BadArgs
from tablewire.protocol.fields import UNSET, Name, Unset
from tablewire.protocol.quoting import quoted, suggestion
from tablewire.rules.actions.edits import (
    group_as_it_is,
    members_of,
    put_edited,
    send_away,
    with_audience,
    with_bench,
)
from tablewire.rules.actions.seats import check_seat
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import SeatId, Targets, suggests
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.table import Visibility

GroupName = Annotated[Name, suggests("groups")]


@frozen
class UpdateCharacters(Action):
    """Reveal, hide, group or hand over several characters as one action."""

    targets: Targets
    visibility: Visibility | None = None
    group: Annotated[GroupName | Unset | None, "Null takes them out of their groups."] = UNSET
    owner: Annotated[SeatId | Unset | None, "A seat, or null for the GM."] = UNSET

    def apply(self, play: AnyPlay) -> None:
        if isinstance(self.owner, str):
            check_seat(play, self.owner, "owner")
        group, benched = group_as_it_is(play, None if self.group is UNSET else self.group)
        for before in map(play.__getitem__, self.targets):
            after = with_audience(before, self.visibility, self.owner)
            if self.group is not UNSET and group != before.group:
                after = with_bench(evolve(after, group=group), benched)
            put_edited(play, before, after)


@frozen
class RemoveCharacters(Action):
    """Take several characters off the table as one action."""

    targets: Targets

    def apply(self, play: AnyPlay) -> None:
        for key in self.targets:
            send_away(play, play[key])


@frozen
class BenchGroup(Action):
    """Put a group out of sight and out of the turn order, or bring it back. Its time passes."""

    group: GroupName
    benched: Annotated[bool, "False brings it back."] = True

    def apply(self, play: AnyPlay) -> None:
        members = members_of(play, self.group)
        if not members:
            groups = {who.group for who in play.characters.values() if who.group}
            hint = suggestion(self.group, sorted(groups)) or "."
            raise BadArgs(f"There is no group {quoted(self.group)}{hint}", field="group")
        for who in members:
            put_edited(play, who, with_bench(who, self.benched))
