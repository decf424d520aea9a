"""Putting back what an action changed."""

from collections.abc import Iterable
from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol import (
    BadArgs,
    Forbidden,
    Refusal,
    RuleViolation,
    Stale,
    UndoConflict,
    limits,
)
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import UNSET, Count
from tablewire.protocol.frames import JsonObject
from tablewire.rules.action import Action
from tablewire.rules.changes import Change
from tablewire.rules.events import Event, Mention, seen_throughout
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
    events: tuple[Event, ...]
    rolled: bool
    is_undo: bool
    # The seq of each seat's action since, oldest first, with the seq that it undid, if any.
    since: tuple[tuple[int, int | None], ...]


@frozen
class Undo(Action):
    """Put back what one of the last 200 actions changed, if none of that has changed since.

    Undoing an undo is redo. Players are limited to their own actions, where the server rolled
    nothing and the action would be allowed again.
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
        was_possible = play.by.role == "gm" or _rules_allow(play, deed)
        _put_back(play, deed, changes)
        # An action is made on the table as an undo leaves it, or as a redo finds it.
        if not was_possible and not _rules_allow(play, deed):
            raise _no_longer_possible()
        play.events = [evolve(event, data={"undoes": self.seq}) for event in play.events]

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


def _no_longer_possible() -> Forbidden:
    return Forbidden("You could not make that action now, so only the GM may undo it.")


def _rules_allow(play: AnyPlay, deed: Deed) -> bool:
    try:
        _original(play, deed).apply(play.rehearsal())
    except Refusal as refusal:
        return not isinstance(refusal, RuleViolation)
    return True


def _check_player(play: AnyPlay, deed: Deed, changes: tuple[Change, ...]) -> None:
    if deed.rolled:
        raise Forbidden("That action rolled a die or turned a card, so only the GM may undo it.")
    refusal = _no_longer_possible()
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
    """Those who saw an action that changed nothing, and only they, learn that it is undone."""
    text = f"The action {what}; it had changed nothing"
    for old in deed.events:
        about = old.on or old.subject
        if about is None:
            new = Event("undo", old.plain and text, text)
        elif about.id in play.characters:
            new = Event(
                "undo",
                old.plain and "is unchanged by an undo",
                f"is unchanged, though {what}",
                subject=Mention.of(seen_throughout(about, play[about.id])),
                toward=old.toward,
            )
        else:
            new = Event("undo", None, text)
        if new not in play.events:
            play.events.append(new)
