"""Working out what the table would have been, had an entry been right at first."""

from collections.abc import Mapping

from attrs import evolve, frozen

from tablewire.protocol import BadArgs, Forbidden, Stale, UndoConflict, limits
from tablewire.rules.corrections.plan import Plan, Rewording, chain_from, plan_of
from tablewire.rules.corrections.replay import AsItStands, Corrected, Replayed
from tablewire.rules.kit.play import AnyPlay, branch
from tablewire.rules.state.past import Entry, Past, Revision
from tablewire.rules.state.standing import Gone
from tablewire.rules.state.table import Table


class CannotReplay(UndoConflict):
    """The stretch since an entry cannot be played again with certainty."""


def find_target(play: AnyPlay, seq: int, at: str | None) -> Past:
    """Check that an entry is one that this seat could undo or amend, gone or not."""
    past = play.past
    if at is not None and (past is None or past.target.at != at):
        raise Stale("That action is no longer in the room's history.", field="at")
    if past is None:
        raise BadArgs(f"There is no action with seq {seq}.", field="seq")
    if play.by.role != "gm" and past.target.by != play.by.seat:
        raise Forbidden("A player may undo only their own actions; ask the GM.")
    if past.target.standing.undo_by is None:
        raise Forbidden("Changes to seats and links, and the clock's ticks, cannot be undone.")
    if not past.entries:
        raise Stale(f"Only the last {limits.UNDO_DEPTH} actions can be undone.", field="seq")
    return past


@frozen
class Correction:
    entries: Mapping[int, Entry]
    target: Entry
    # The step whose wording or presence changes, which is not the target if that is a correction.
    step: Entry
    old_plan: Plan
    new_plan: Plan
    before: Replayed
    after: Replayed

    def gone_before(self, entry: Entry) -> Gone | None:
        return gone(entry, self.old_plan, dropped=entry.standing.gone == "dropped")

    def gone_after(self, entry: Entry) -> Gone | None:
        return gone(entry, self.new_plan, dropped=entry.seq in self.after.dropped)

    @property
    def dropped(self) -> list[int]:
        """The actions that counted until now, and have become impossible."""
        return [
            seq
            for seq, entry in self.entries.items()
            if entry.kind == "action"
            and self.gone_after(entry) == "dropped" != self.gone_before(entry)
        ]

    @property
    def changes_who_was_due_a_turn(self) -> bool:
        return any(
            step.version.overruled != self.before.steps[seq].version.overruled
            for seq, step in self.after.steps.items()
        )

    def revisions(self) -> dict[int, Revision]:
        """Give the steps that have come out differently."""
        revised = {}
        for seq, step in self.after.steps.items():
            old, entry = self.before.steps[seq], self.entries[seq]
            if step != old:
                draws = old.version.draws
                is_untagged = len(entry.versions) == 1 and list(draws) != list(entry.version.draws)
                revised[seq] = evolve(step, first_draws=draws) if is_untagged else step
        return revised


def gone(entry: Entry, plan: Plan, *, dropped: bool) -> Gone | None:
    if entry.seq in plan.taken_back:
        return "taken_back"
    if entry.seq in plan.undone:
        return "undone"
    return "dropped" if dropped else None


def work_out(
    play: AnyPlay, past: Past, rewording: Rewording, *, may_roll: bool = True
) -> Correction:
    """Play the stretch twice: unchanged, to be sure of the rules, and then corrected."""
    entries, target, start = past.entries, past.target, past.start()
    if start is None:
        raise CannotReplay("Too much has been undone and redone since then to play it all again.")
    present = Table(play.parts)
    trial = branch(play, present, play.by, may_roll=may_roll)
    before = AsItStands(trial, entries, start).run()
    if before is None or before.table != present:
        raise CannotReplay(
            "Playing the actions since then again, unchanged, does not give the table as it is, "
            "perhaps because a rule has since been corrected. Put it right by an edit instead."
        )
    step = next(entry for entry in chain_from(entries, target) if entry.kind != "correction")
    old_plan, plan = plan_of(entries.values()), plan_of(entries.values(), (target.seq, rewording))
    old_args, new_args = old_plan.args[step.seq], plan.args[step.seq]
    given = [name for name in new_args if new_args[name] != old_args.get(name)]
    insist = None if rewording.takes_back else (step.seq, given)
    after = Corrected(trial, entries, start, before, plan, insist).run()
    play.steps_left = trial.steps_left
    return Correction(entries, target, step, old_plan, plan, before, after)
