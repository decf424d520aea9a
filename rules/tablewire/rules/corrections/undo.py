"""Putting back what an action changed, where that loses nothing that came after it."""

from collections.abc import Iterable
from typing import Annotated

from attrs import evolve, frozen

from tablewire.protocol import Forbidden, Refusal, RuleViolation, Stale
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import UNSET, Count, Time
from tablewire.rules.access.permissions import check_args, check_role
from tablewire.rules.corrections.correction import Correction, find_target, gone, work_out
from tablewire.rules.corrections.obstacles import (
    actions_in_the_way,
    check_nothing_is_lost,
    check_summaries_are_as_left,
    conflict,
)
from tablewire.rules.corrections.plan import Plan, Rewording, chain_from, plan_of
from tablewire.rules.corrections.redating import with_conditions_redated
from tablewire.rules.corrections.reverting import (
    first_changed_since,
    put_back,
    tell_of_no_change,
    tell_of_unchanged_summaries,
)
from tablewire.rules.corrections.telling import adopt
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.past import Entry, Past
from tablewire.rules.state.table import Change

At = Annotated[Time | None, "The time on its events, in case a restore has reused the seq."]


@frozen
class Undo(Action):
    """Put back what one of the last 200 actions changed, unless a later one is in the way.

    Undoing an undo is redo. Players are limited to their own actions, where the server rolled
    nothing, the action would be allowed again, and nothing since would have gone otherwise.
    """

    permission = "player"

    seq: Annotated[Count, "The seq of the action to undo."]
    at: At = None

    def apply(self, play: AnyPlay) -> None:
        past = find_target(play, self.seq, self.at)
        target, plan = past.target, plan_of(past.entries.values())
        if gone(target, plan, dropped=False):
            raise Stale("That action has been undone already.", field="seq")
        if target.standing.gone == "dropped":
            raise Stale("That action was dropped by a correction.", field="seq")
        if target.kind == "correction" or target.version.args is None:
            _undo_by_replay(play, past, plan)
        else:
            _undo_by_values(play, past, plan)
        play.events = [evolve(event, data={"undoes": self.seq}) for event in play.events]


def _undo_by_replay(play: AnyPlay, past: Past, plan: Plan) -> None:
    """An amend has no values of its own to put back, and nor has an undo that one left out."""
    if play.by.role != "gm":
        raise _no_longer_possible()
    if obstacles := actions_in_the_way(past, plan, past.target.touches):
        raise conflict(play, obstacles, None)
    _adopt_as_an_undo(play, work_out(play, past, Rewording()))


def _adopt_as_an_undo(play: AnyPlay, correction: Correction) -> None:
    adopt(play, correction)
    play.events = [evolve(event, kind="undo") for event in play.events]


def _undo_by_values(play: AnyPlay, past: Past, plan: Plan) -> None:
    target, changes, is_gm = past.target, past.target_changes(), play.by.role == "gm"
    if not is_gm:
        _check_player(play, past, changes)
        check_summaries_are_as_left(play, past, plan)
    if changed := first_changed_since(play, changes):
        raise conflict(play, actions_in_the_way(past, plan, [(changed.part, changed.key)]), changed)
    # The original action must be possible after an undo, or else before a redo.
    if not is_gm and not _rules_allow(play, target):
        trial = play.rehearsal()
        put_back(trial, target, changes)
        if not _rules_allow(trial, target):
            raise _no_longer_possible()
    check_nothing_is_lost(play, past, plan, changes)
    if correction := with_conditions_redated(play, past, changes):
        _adopt_as_an_undo(play, correction)
        return
    put_back(play, target, changes)
    tell = tell_of_unchanged_summaries if changes else tell_of_no_change
    tell(play, target, past.target_events())
    _restate(play, past)


def _restate(play: AnyPlay, past: Past) -> None:
    """The undos between the target and the action that they began from stay shown as undone."""
    target, first = past.target, chain_from(past.entries, past.target)[-1]
    play.restates[target.seq] = evolve(target.standing, gone="undone")
    if first is not target and first.kind == "action":
        is_back = target.standing.reverses
        play.restates[first.seq] = evolve(first.standing, gone=None if is_back else "undone")
    play.events = [evolve(event, restates=play.restates) for event in play.events]


def _original_action(play: AnyPlay, entry: Entry) -> Action:
    return decode(play.game.action(entry.origin["action"]), entry.origin["args"])


def _no_longer_possible() -> Forbidden:
    return Forbidden("You could not make that action now, so only the GM may undo it.")


def _rules_allow(play: AnyPlay, entry: Entry) -> bool:
    try:
        _original_action(play, entry).apply(play.rehearsal())
    except Refusal as refusal:
        return not isinstance(refusal, RuleViolation)
    return True


def _check_player(play: AnyPlay, past: Past, changes: Iterable[Change]) -> None:
    target = past.target
    if not all(draw.typed for draw in target.version.draws):
        raise Forbidden("That action rolled a die or turned a card, so only the GM may undo it.")
    refusal = _no_longer_possible()
    if chain_from(past.entries, target)[-1].standing.amended_for is not None:
        raise refusal
    try:
        action = _original_action(play, target)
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
