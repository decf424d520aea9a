"""Playing a stretch of the log again: as it stands, or with a correction."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import partial

from attrs import Factory, frozen

from tablewire.protocol import BadArgs, NeedsChance, Refusal
from tablewire.protocol.decoding import decode
from tablewire.protocol.frames import JsonObject
from tablewire.rules.access.permissions import check_args
from tablewire.rules.actions.clock import pass_time, stop_clock
from tablewire.rules.actions.turns.passing import perform
from tablewire.rules.corrections.loosening import (
    arg_blamed,
    with_prompt_found,
    without_absent_characters,
    without_needless_dice,
)
from tablewire.rules.corrections.plan import Plan, chain_from
from tablewire.rules.corrections.reverting import first_changed_since, put_back
from tablewire.rules.kit.action import args_tagged
from tablewire.rules.kit.args import TYPED
from tablewire.rules.kit.kept import Kept
from tablewire.rules.kit.play import AnyPlay, branch
from tablewire.rules.kit.roll_call import RollCall
from tablewire.rules.parts.outcome import Outcome, finish
from tablewire.rules.state.past import Counted, Entry, Revision, Version
from tablewire.rules.state.sight import GM, Viewer
from tablewire.rules.state.table import Table

NOT_PLAYED = Revision(Version(None))


@frozen
class Replayed:
    table: Table
    # Each step by its seq, played or not.
    steps: Mapping[int, Revision]
    # Why each step that could not be played was refused.
    dropped: Mapping[int, Refusal] = Factory(dict)
    # The clock's rate at each tick.
    rates: Mapping[int, int] = Factory(dict)
    # That of each step that was played.
    roll_calls: Mapping[int, RollCall] = Factory(dict)


class _Replay:
    """What the two kinds of replay share: playing one step on `self.table`."""

    may_roll: bool

    def __init__(self, play: AnyPlay, entries: Mapping[int, Entry], start: Table):
        self.entries = entries
        self.table = start
        self.steps: dict[int, Revision] = {}
        self.roll_calls: dict[int, RollCall] = {}
        self._play = play

    def counted_before(self, entry: Entry) -> Sequence[Counted]:
        raise NotImplementedError

    def adopt(
        self, entry: Entry, args: JsonObject, outcome: Outcome, rate: int | None = None
    ) -> None:
        overruled = tuple(self.roll_calls[entry.seq].overruled)
        version = Version(args, outcome.draws, outcome.ids, rate, overruled)
        self.steps[entry.seq] = Revision(version, outcome.changes, outcome.events)
        self.table = outcome.table

    def attempt(
        self, entry: Entry, args: JsonObject, kept: Kept, *, is_trial: bool = False
    ) -> Outcome:
        """Play an entry without its guards and permissions, or raise a refusal."""
        seat = self.table.seats.get(entry.by or "")
        by = Viewer(entry.by, seat.role) if seat else GM
        draft = branch(self._play, self.table, by, may_roll=self.may_roll and not is_trial)
        draft.kept, draft.seq = kept, entry.seq
        draft.roll_call = self.roll_calls[entry.seq] = RollCall(self.counted_before(entry))
        try:
            if entry.kind == "tick":
                _tick(draft, entry, args)
            elif entry.kind == "undo":
                self._undo(draft, self.entries[args["seq"]])
            else:
                _act(draft, entry, args)
            return finish(draft, self.table, {})
        finally:
            self._play.steps_left = draft.steps_left - 1

    def _undo(self, draft: AnyPlay, target: Entry) -> None:
        changes = self.steps[target.seq].changes
        if first_changed_since(draft, changes):
            raise BadArgs("What it would put back has changed.")
        put_back(draft, target, changes)


def _tick(draft: AnyPlay, entry: Entry, args: JsonObject) -> None:
    if args["minutes"]:
        pass_time(draft, args["minutes"])
    if entry.stops_clock:
        stop_clock(draft)


def _act(draft: AnyPlay, entry: Entry, args: JsonObject) -> None:
    if entry.action == "add_seat":
        # A player who joins by the invite sends no role.
        args = {"role": "player"} | args
    action = decode(draft.game.action(entry.action), args)
    check_args(GM, action, draft.characters, draft.options)
    perform(draft, action)


def _names_a_turn(entry: Entry) -> bool:
    return entry.action == "next_turn" and "current" in entry.args


class AsItStands(_Replay):
    """The steps as they were last played. This must end with the present table."""

    may_roll = False

    def run(self) -> Replayed | None:
        """Give None if the rules no longer do what they did."""
        rates = {}
        for entry in self.entries.values():
            version = entry.version
            if entry.kind == "correction":
                continue
            if version.args is None:
                self.steps[entry.seq] = Revision(version)
                continue
            rate = None
            if entry.kind == "tick":
                rates[entry.seq] = self.table.clock.rate
                rate = version.rate or self.table.clock.rate
            try:
                outcome = self.attempt(entry, version.args, Kept([(version.draws, version.ids)]))
            except Refusal:
                return None
            self.adopt(entry, version.args, outcome, rate)
        return Replayed(self.table, self.steps, rates=rates, roll_calls=self.roll_calls)

    def counted_before(self, entry: Entry) -> Sequence[Counted]:
        return entry.version.overruled


class _Entangled(Exception):
    """An undo can no longer just put values back."""

    def __init__(self, undo: Entry):
        self.undo = undo


class Corrected(_Replay):
    """The steps as a plan words them.

    `insist` is the seq of the step that is being amended, with the args that the GM has just given.
    A refusal of that step is the answer to the amend.
    """

    may_roll = True

    def __init__(
        self,
        play: AnyPlay,
        entries: Mapping[int, Entry],
        start: Table,
        before: Replayed,
        plan: Plan,
        insist: tuple[int, Collection[str]] | None,
    ):
        super().__init__(play, entries, start)
        self._start = start
        self._before = before
        self._plan = plan
        self._insist = insist
        self._dropped: dict[int, Refusal] = {}
        # Undos that are left out, with what they undid, as if neither had been sent.
        self._left_out: set[int] = set()
        self._part_minute = Fraction()
        self._first_ids = {prompt.id for who in start.characters.values() for prompt in who.prompts}
        for entry in entries.values():
            self._first_ids.update(entry.versions[entry.seq].ids)
        self._last_named_turn = max(
            (e.seq for e in entries.values() if _names_a_turn(e)), default=0
        )

    def run(self) -> Replayed:
        while True:
            self.table, self.steps, self._dropped = self._start, {}, {}
            self._part_minute = Fraction()
            try:
                for entry in self.entries.values():
                    if entry.kind != "correction":
                        self._step(entry)
                return Replayed(self.table, self.steps, self._dropped)
            except _Entangled as entangled:
                self._leave_out_undos_of(chain_from(self.entries, entangled.undo)[-1])

    def counted_before(self, entry: Entry) -> Sequence[Counted]:
        """A `next_turn` that does not say whose turn it ends is only one more press."""
        if entry.seq > self._last_named_turn:
            return ()
        standing = (v for seq, v in entry.versions.items() if seq not in self._plan.taken_back)
        latest = self._before.roll_calls.get(entry.seq, RollCall())
        return [*(counted for v in standing for counted in v.overruled), *latest.counted]

    def _leave_out_undos_of(self, action: Entry) -> None:
        for entry in self.entries.values():
            if entry.kind == "undo" and chain_from(self.entries, entry)[-1] is action:
                self._left_out.add(entry.seq)
        if action.seq in self._plan.undone:
            self._left_out.add(action.seq)

    def _step(self, entry: Entry) -> None:
        self.steps[entry.seq] = NOT_PLAYED
        if entry.seq in self._plan.taken_back or entry.seq in self._left_out:
            return
        if entry.kind == "tick":
            self._tick(entry)
        elif entry.kind == "undo":
            self._undo_step(entry)
        else:
            self._action(entry)

    def _tick(self, entry: Entry) -> None:
        """The same real time passes, so the minutes follow a corrected rate."""
        old, clock = self._before.steps[entry.seq].version, self.table.clock
        if not clock.running:
            self.steps[entry.seq] = Revision(Version(None, rate=old.rate))
            return
        self._part_minute += Fraction(entry.args["minutes"] * clock.rate, old.rate or clock.rate)
        minutes, self._part_minute = divmod(self._part_minute, 1)
        args = {"minutes": int(minutes)}
        if clock.rate == self._before.rates.get(entry.seq) and old.args is not None:
            args = old.args
        self.adopt(entry, args, self.attempt(entry, args, self._kept(entry)), old.rate)

    def _undo_step(self, entry: Entry) -> None:
        target = entry.args["seq"]
        if self.steps[target].version.args is None:
            self._dropped[entry.seq] = BadArgs("There is nothing left to undo.")
            return
        if self._may_lose_a_step(target):
            raise _Entangled(entry)
        try:
            self.adopt(entry, entry.args, self.attempt(entry, entry.args, self._kept(entry)))
        except NeedsChance:
            raise
        except Refusal:
            raise _Entangled(entry) from None

    def _may_lose_a_step(self, target: int) -> bool:
        """Tell whether later steps change what a step does, in any way that they did not before."""
        touched = {(change.part, change.key) for change in self.steps[target].changes}
        sharing = [
            seq
            for seq, step in self.steps.items()
            if seq >= target and any((c.part, c.key) in touched for c in step.changes)
        ]
        differs = (self.steps[seq].changes != self._before.steps[seq].changes for seq in sharing)
        return len(sharing) > 1 and any(differs)

    def _action(self, entry: Entry) -> None:
        insisted = self._insist is not None and self._insist[0] == entry.seq
        try:
            self.adopt(
                entry, *self._loosely(entry, self._insist[1] if self._insist and insisted else ())
            )
        except NeedsChance:
            raise
        except Refusal as refusal:
            if insisted or entry.kind == "seats":
                raise
            self._dropped[entry.seq] = refusal

    def _loosely(self, entry: Entry, given_now: Collection[str]) -> tuple[JsonObject, Outcome]:
        """Play an action, leaving out of its args what no longer applies."""
        kind, args = self._play.game.action(entry.action), self._plan.args[entry.seq]
        typed = args_tagged(kind, TYPED)
        # Typed dice that the GM has since changed or removed are not to come back.
        keep_typed = all(args.get(name) == entry.args.get(name) for name in typed)
        args = without_absent_characters(kind, args, self.table, given_now)
        args = with_prompt_found(entry.action, kind, args, self.table, self._is_new_prompt(entry))

        def attempt(tried: JsonObject, *, is_trial: bool = False) -> Outcome:
            kept = self._kept(entry, typed=keep_typed)
            return self.attempt(entry, tried, kept, is_trial=is_trial)

        while True:
            try:
                return args, attempt(args)
            except BadArgs as refusal:
                name = arg_blamed(refusal)
                if name not in typed or name not in args or name in given_now:
                    raise
            args = without_needless_dice(args, name, partial(attempt, is_trial=True))

    def _is_new_prompt(self, entry: Entry) -> Callable[[str], bool]:
        last_answered = (entry.version.args or {}).values()
        return lambda prompt: prompt not in self._first_ids or prompt in last_answered

    def _kept(self, entry: Entry, *, typed: bool = True) -> Kept:
        """Prefer the latest playing that stands, so that undoing an amend restores the dice."""
        latest = self._before.steps[entry.seq].version
        versions = {**entry.versions, max(entry.versions): latest}
        order = sorted(
            versions, key=lambda seq: (seq in self._plan.taken_back and seq != entry.seq, -seq)
        )
        chosen = (versions[seq] for seq in order)
        return Kept(([d for d in v.draws if typed or not d.typed], v.ids) for v in chosen)
