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
from tablewire.protocol.fields import UNSET, Count, Time
from tablewire.rules.access.permissions import check_args, check_role
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import spoken
from tablewire.rules.parts import PARTS
from tablewire.rules.state.events import Event, Mention, with_stricter_audience
from tablewire.rules.state.past import PastAction
from tablewire.rules.state.table import Change


@frozen
class Undo(Action):
    """Put back what one of the last 200 actions changed, if none of that has changed since.

    Undoing an undo is redo. Players are limited to their own actions, where the server rolled
    nothing and the action would be allowed again.
    """

    permission = "player"

    seq: Annotated[Count, "The seq of the action to undo."]
    at: Annotated[Time | None, "The time on its events, in case a restore has reused the seq."] = (
        None
    )

    def apply(self, play: AnyPlay) -> None:
        past = play.undoing
        if self.at is not None and (past is None or past.at != self.at):
            raise Stale("That action is no longer in the room's history.", field="at")
        if past is None:
            raise BadArgs(f"There is no action with seq {self.seq}.", field="seq")
        changes = self._undoable_changes(play, past)
        for change in changes:
            _check_unchanged(play, change)
        was_possible = play.by.role == "gm" or _rules_allow(play, past)
        _put_back(play, past, changes)
        # The original action must be possible after an undo, or else before a redo.
        if not was_possible and not _rules_allow(play, past):
            raise _no_longer_possible()
        play.events = [evolve(event, data={"undoes": self.seq}) for event in play.events]

    def _undoable_changes(self, play: AnyPlay, past: PastAction) -> tuple[Change, ...]:
        if play.by.role != "gm" and past.by != play.by.seat:
            raise Forbidden("A player may undo only their own actions; ask the GM.")
        if past.changes is None:
            raise Forbidden("Changes to seats and links, and the clock's ticks, cannot be undone.")
        if len(past.since) >= limits.UNDO_DEPTH:
            raise Stale(f"Only the last {limits.UNDO_DEPTH} actions can be undone.", field="seq")
        if self.seq in _undone_seqs(past.since):
            raise Stale("That action has been undone already.", field="seq")
        if play.by.role != "gm":
            _check_player(play, past, past.changes)
        return past.changes


def _undone_seqs(actions: Iterable[tuple[int, int | None]]) -> set[int | None]:
    undone: set[int | None] = set()
    for seq, undoes in reversed(list(actions)):
        if seq not in undone:
            undone.add(undoes)
    return undone


def _original_action(play: AnyPlay, past: PastAction) -> Action:
    return decode(play.game.action(past.action), past.args)


def _no_longer_possible() -> Forbidden:
    return Forbidden("You could not make that action now, so only the GM may undo it.")


def _rules_allow(play: AnyPlay, past: PastAction) -> bool:
    try:
        _original_action(play, past).apply(play.rehearsal())
    except Refusal as refusal:
        return not isinstance(refusal, RuleViolation)
    return True


def _check_player(play: AnyPlay, past: PastAction, changes: tuple[Change, ...]) -> None:
    if past.rolled:
        raise Forbidden("That action rolled a die or turned a card, so only the GM may undo it.")
    refusal = _no_longer_possible()
    try:
        action = _original_action(play, past)
        check_role(play.by, type(action))
        check_args(play.by, action, play.characters, play.options)
    except Refusal:
        raise refusal from None
    # A character that the action added is not in its args, and so was not checked above. One
    # that has since been hidden must get the same answer as one that has been removed.
    for change in changes:
        if change.part == "character" and change.before is UNSET:
            who = play.characters.get(change.key)
            if who is None or not play.by.owns(who):
                raise refusal


def _check_unchanged(play: AnyPlay, change: Change) -> None:
    part = PARTS[change.part]
    if part.entries(part.of(play)).get(change.key, UNSET) != change.after:
        what = part.label(play, change)
        raise UndoConflict(f"{what} has changed since; undo the later change first.")


def _put_back(play: AnyPlay, past: PastAction, changes: tuple[Change, ...]) -> None:
    what = f"“{spoken(past.action)}” is {'reversed again' if past.is_undo else 'undone'}"
    for part in PARTS.values():
        if own := [change for change in changes if change.part == part.name]:
            part.undo(play, own, what)
    if not changes:
        _tell_of_no_change(play, past, what)


def _tell_of_no_change(play: AnyPlay, past: PastAction, what: str) -> None:
    """Those who saw an action that changed nothing, and only they, learn that it is undone."""
    text = f"The action {what}; it had changed nothing"
    for old in past.events:
        about = old.on or old.subject
        if about is None:
            new = Event("undo", old.plain and text, text)
        elif about.id in play.characters:
            new = Event(
                "undo",
                old.plain and "is unchanged by an undo",
                f"is unchanged, though {what}",
                subject=Mention.of(with_stricter_audience(about, play[about.id])),
                toward=old.toward,
            )
        else:
            new = Event("undo", None, text)
        if new not in play.events:
            play.events.append(new)
