"""The next commit of a room's log: runs of ticks, snapshots, and the count of bytes."""

from attrs import evolve

from tablewire.protocol.fields import UNSET
from tablewire.rules.parts.codec import dump_table
from tablewire.rules.parts.outcome import Outcome
from tablewire.server.journal.entries import part_records
from tablewire.server.store.format import ticks
from tablewire.server.store.format.snapshots import SnapshotSchedule
from tablewire.server.store.records import Commit, LogRecord, Usage


class LogTail:
    """The end of a room's log, as far as the next commit depends on it."""

    def __init__(self, usage: Usage):
        self.usage = usage
        self._run: LogRecord | None = None
        self._snapshots = SnapshotSchedule()

    @property
    def snapshot_is_due(self) -> bool:
        return self._snapshots.is_due(self.usage.since_snapshot)

    def next_commit(
        self, entry: LogRecord, outcome: Outcome, keys: bytes | None, *, with_snapshot: bool
    ) -> Commit:
        """Change nothing yet: `adopt` does that, once the commit is stored."""
        size, since = self.usage.size, self.usage.since_snapshot
        parts = part_records(outcome.changes)
        for change, part in zip(outcome.changes, parts, strict=True):
            if change.before is UNSET:
                size += len(part.value or b"")
        if ticks.is_quiet(entry):
            if self._run and (run := ticks.joined(self._run, entry)):
                entry, size, since = run, size - self._run.size, since - len(self._run.effect)
        elif with_snapshot:
            snapshot = self._snapshots.take(dump_table(outcome.table), since)
            entry = evolve(entry, snapshot=snapshot)
        since = 0 if entry.snapshot else since + len(entry.effect)
        restates = {seq: (new.gone, new.amended_for) for seq, new in outcome.restates.items()}
        return Commit(entry, parts, keys, Usage(size + entry.size, since), restates)

    def adopt(self, commit: Commit) -> None:
        self.usage = commit.usage
        self._run = commit.entry if ticks.is_quiet(commit.entry) else None
