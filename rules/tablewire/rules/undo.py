"""Putting back what an action changed."""

from collections.abc import Iterable
from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol import BadArgs, Forbidden, Refusal, Stale, UndoConflict, limits
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import UNSET, Count
from tablewire.protocol.frames import JsonObject
from tablewire.rules.action import Action, characters_named
from tablewire.rules.changes import Change
from tablewire.rules.events import Event, seen_throughout
from tablewire.rules.permissions import check_args, check_role
from tablewire.rules.play import AnyPlay
from tablewire.rules.roster import check_external_id, check_room_for, described
from tablewire.rules.views import plain_json
from tablewire.rules.wording import differences, spoken


@frozen
class Deed:
    """A past action, as undo needs it. For an undo, `action` and `args` are those it began from."""

    by: str | None
    action: str
    args: JsonObject
    # None where it cannot be undone.
    changes: tuple[Change, ...] | None
    rolled: bool
    is_undo: bool
    # The seq of each seat's action since, oldest first, with the seq that it undid, if any.
    since: tuple[tuple[int, int | None], ...]


@frozen
class Undo(Action):
    """Put back what one of the last 200 actions changed, if none of that has changed since.

    Undoing an undo is redo. A player may undo only an action of their own that they could still
    make, and for which the server rolled nothing.
    """

    permission = "player"

    seq: Annotated[Count, "The seq of the action to undo."]

    def apply(self, play: AnyPlay) -> None:
        deed = play.undoing
        if deed is None:
            raise BadArgs(f"There is no action with seq {self.seq}.", field="seq")
        changes = self._allowed(play, deed)
        for change in changes:
            _check_unchanged(play, change)
        first = len(play.events)
        _put_back(play, deed, changes)
        play.events[first:] = [evolve(e, data={"undoes": self.seq}) for e in play.events[first:]]

    def _allowed(self, play: AnyPlay, deed: Deed) -> tuple[Change, ...]:
        if play.by.role != "gm" and deed.by != play.by.seat:
            raise Forbidden("A player may undo only their own actions; ask the GM.")
        if deed.changes is None:
            raise Forbidden("Changes to seats and links, and the clock's ticks, cannot be undone.")
        if len(deed.since) >= limits.UNDO_DEPTH:
            raise Stale(f"Only the last {limits.UNDO_DEPTH} actions can be undone.", field="seq")
        if self.seq in _undone(deed.since):
            raise Stale("That action has been undone already.", field="seq")
        if play.by.role != "gm":
            _check_player(play, deed, deed.changes)
        return deed.changes


def _undone(actions: Iterable[tuple[int, int | None]]) -> set[int | None]:
    undone: set[int | None] = set()
    for seq, undoes in reversed(list(actions)):
        if seq not in undone:
            undone.add(undoes)
    return undone


def _original(play: AnyPlay, deed: Deed) -> Action:
    return decode(play.game.action(deed.action), deed.args)


def _check_player(play: AnyPlay, deed: Deed, changes: tuple[Change, ...]) -> None:
    if deed.rolled:
        raise Forbidden("That action rolled a die or turned a card, so only the GM may undo it.")
    refusal = Forbidden("You could not make that action now, so only the GM may undo it.")
    try:
        action = _original(play, deed)
        check_role(play.by, type(action))
        check_args(play.by, action, play.characters, play.options)
    except Refusal:
        raise refusal from None
    # A character that the action added is not in its args. Hidden since, it must look removed.
    for change in changes:
        if change.part == "character" and change.before is UNSET:
            who = play.characters.get(change.key)
            if who is None or not play.by.owns(who):
                raise refusal


def _check_unchanged(play: AnyPlay, change: Change) -> None:
    if change.part == "character":
        now = play.characters.get(change.key, UNSET)
        who = next(value for value in (now, change.after, change.before) if value is not UNSET)
        what = "A character" if play.by.sight(who) == "hidden" else who.name
    else:
        now = getattr(play.options if change.part == "option" else play.clock, change.key)
        what = (
            f"The option {change.key}" if change.part == "option" else f"The clock's {change.key}"
        )
    if now != change.after:
        raise UndoConflict(f"{what} has changed since; undo the later change first.")


def _put_back(play: AnyPlay, deed: Deed, changes: tuple[Change, ...]) -> None:
    what = f"“{spoken(deed.action)}” is {'reversed again' if deed.is_undo else 'undone'}"
    if settings := [change for change in changes if change.part != "character"]:
        play.set_clock(**{c.key: c.before for c in settings if c.part == "clock"})
        options = {c.key: c.before for c in settings if c.part == "option"}
        play.options = evolve(play.options, **options)
        old = {change.key: plain_json(change.after) for change in settings}
        new = {change.key: plain_json(change.before) for change in settings}
        play.announce("undo", f"The action {what}: {', '.join(differences(old, new))}")
    for change in changes:
        if change.part == "character":
            _put_character_back(play, change, what)
    if not changes:
        _tell_of_nothing(play, deed, what)


def _put_character_back(play: AnyPlay, change: Change, what: str) -> None:
    if change.before is UNSET:
        play.remove(change.after)
        play.tell(change.after, "undo", "leaves the table by an undo")
        return
    # The characters of a seat that has since been removed are the GM's.
    who = change.before if change.before.owner in play.seats else evolve(change.before, owner=None)
    try:
        check_external_id(play, who.external_id, who.id)
    except Refusal as clash:
        raise UndoConflict(clash.message) from None
    if change.after is UNSET:
        check_room_for(play, 1)
        play.tell(play.put(who), "undo", "returns to the table by an undo")
    else:
        found = differences(described(play, change.after), described(play, play.put(who)))
        full = f"is put back, as {what}{': ' if found else ''}{', '.join(found)}"
        play.tell(seen_throughout(change.after, who), "undo", "is put back by an undo", full)


def _tell_of_nothing(play: AnyPlay, deed: Deed, what: str) -> None:
    """Those who saw an action that changed nothing must still learn that it was undone."""
    named = list(characters_named(_original(play, deed)))
    acted_on = [key for arg, key in named if arg != "actor"] or [key for _, key in named]
    present = [play[key] for key in acted_on if key in play.characters]
    for who in present:
        play.tell(who, "undo", "is unchanged by an undo", f"is unchanged, though {what}")
    if not present:
        text = f"The action {what}; it had changed nothing"
        play.events.append(Event("undo", None if named else text, text))
