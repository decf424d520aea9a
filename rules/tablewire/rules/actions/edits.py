"""What the ways of editing characters share."""

from typing import Any

from attrs import evolve

from tablewire.protocol.fields import UNSET, Unset
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import differences
from tablewire.rules.parts.roster import flat_fields
from tablewire.rules.state.events import with_stricter_audience
from tablewire.rules.state.table import Character, Visibility, same_name


def with_audience(
    who: Character[Any], visibility: Visibility | None, owner: str | Unset | None
) -> Character[Any]:
    """One who is benched stays hidden, and returns with the new visibility."""
    if visibility:
        who = evolve(who, benched=visibility) if who.benched else evolve(who, visibility=visibility)
    if owner is not UNSET:
        who = evolve(who, owner=owner, claimable=who.claimable and owner is None)
    return who


def with_bench(who: Character[Any], benched: bool) -> Character[Any]:
    visibility = who.benched or who.visibility
    if benched:
        return evolve(who, visibility="hidden", benched=visibility)
    return evolve(who, visibility=visibility, benched=None)


def members_of(play: AnyPlay, group: str) -> list[Character[Any]]:
    return [who for who in play.characters.values() if who.group and same_name(who.group, group)]


def group_as_it_is(play: AnyPlay, group: str | None) -> tuple[str | None, bool]:
    """Give a group's own spelling, and whether it is benched."""
    members = members_of(play, group) if group else []
    return (members[0].group, all(who.benched for who in members)) if members else (group, False)


def put_edited(play: AnyPlay, before: Character[Any], after: Character[Any]) -> None:
    after = play.put(after)
    found = ", ".join(differences(flat_fields(play, before), flat_fields(play, after)))
    plain = "is edited by the GM"
    full = f"{plain}: {found or 'nothing changes'}"
    if after != before and with_bench(before, bool(after.benched)) == after:
        full = "is benched" if after.benched else "is back from the bench"
    play.tell(with_stricter_audience(before, after), "character_edited", plain, full)
    if before.visibility == "hidden" and after.visibility != "hidden":
        play.tell(after, "character_revealed", "appears")


def send_away(play: AnyPlay, who: Character[Any]) -> None:
    play.remove(who)
    play.tell(who, "character_removed", "leaves the table")
