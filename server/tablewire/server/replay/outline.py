"""Where a room's fights and corrections are in its log."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from attrs import define, frozen

from tablewire.protocol.frames import JsonObject
from tablewire.server.store.contract import Store
from tablewire.server.store.format.effects import Playing, load_effect
from tablewire.server.store.records import EffectRecord
from tablewire.server.workers import Background

# Every effect that matters here has one of these, so the store can pass over the other rows.
_KEYS = (b'"combat":', b'"round":', b'"revised":')
# The store's other readers get a turn after each search of this many seqs.
_SEQS_A_SEARCH = 4000


@define
class Fight:
    """From the action that started combat to the one that ended it, if any has."""

    start: int
    started_at: str
    # The seq of each action that began another round.
    new_rounds: list[int]
    end: int | None = None
    ended_at: str | None = None

    def round_after(self, seq: int) -> int:
        return 1 + bisect_right(self.new_rounds, seq)

    def as_json(self) -> JsonObject:
        times = {"started_at": self.started_at, "ended_at": self.ended_at}
        return {"start": self.start, "end": self.end, **times, "rounds": len(self.new_rounds) + 1}


@frozen
class _ClockChange:
    starts: bool
    ends: bool
    is_new_round: bool


class Outline:
    """It reads each row once, and is then kept for as long as its room is in memory."""

    def __init__(self) -> None:
        self.fights: Sequence[Fight] = ()
        # For each correction, oldest first: its seq, and the earliest step that it played again.
        self._corrections: list[tuple[int, int]] = []
        self._read_to = 0
        self._has_changed = False
        self._changes: dict[int, _ClockChange] = {}
        self._times: dict[int, str] = {}
        self._not_counted: set[int] = set()
        self._undos: set[int] = set()

    async def catch_up(self, store: Store, room: str, latest: int, run: Background) -> None:
        """Call this from one task at a time."""
        while self._read_to < latest:
            upto = min(self._read_to + _SEQS_A_SEARCH, latest)
            if rows := await store.effects_with(room, self._read_to + 1, upto, _KEYS):
                await run(self._note, rows)
                self._has_changed, upto = True, rows[-1].seq
            self._read_to = upto
        if self._has_changed:
            # A correction can make a row start or end a fight that did neither when it was stored.
            for seq in self._changes.keys() - self._times.keys():
                _, self._times[seq] = await store.mark(room, seq) or (0, "")
            self.fights = await run(self._find_fights)
            self._has_changed = False

    def fight_at(self, seq: int) -> Fight | None:
        begun = bisect_right(self.fights, seq, key=lambda fight: fight.start)
        fight = self.fights[begun - 1] if begun else None
        return fight if fight and (fight.end is None or seq <= fight.end) else None

    def settled_after(self, seq: int) -> int:
        """Give the first seq from this one on whose past no later correction has changed."""
        for correction, earliest in self._corrections:
            if earliest <= seq < correction:
                seq = correction
        return seq

    def _note(self, rows: Iterable[EffectRecord]) -> None:
        for row in rows:
            effect, self._times[row.seq] = load_effect(row.effect), row.at
            if revised := effect.get("revised"):
                self._corrections.append((row.seq, min(map(int, revised))))
                for seq, playing in revised.items():
                    self._note_step(int(seq), playing)
            elif "revised" not in effect:
                self._note_step(row.seq, effect)
            if row.undoes is not None:
                self._undos.add(row.seq)
            for seq, (gone, _) in effect.get("restates", {}).items():
                (self._not_counted.add if gone else self._not_counted.discard)(int(seq))

    def _note_step(self, seq: int, playing: Playing) -> None:
        was = playing.get("changes", {}).get("clock", {})
        self._changes.pop(seq, None)
        if "combat" in was or "round" in was:
            combat = was.get("combat")
            self._changes[seq] = _ClockChange(combat == [False], combat == [True], "round" in was)

    def _find_fights(self) -> list[Fight]:
        fights: list[Fight] = []
        going_on = None
        for seq in sorted(self._changes.keys() - self._not_counted - self._undos):
            change, at = self._changes[seq], self._times[seq]
            if going_on and (change.starts or change.ends):
                going_on.end, going_on.ended_at = seq if change.ends else seq - 1, at
                going_on = None
            if change.starts:
                fights.append(going_on := Fight(seq, at, []))
            elif going_on and change.is_new_round:
                going_on.new_rounds.append(seq)
        return fights
