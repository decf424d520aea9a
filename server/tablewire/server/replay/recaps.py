"""Finding the stretch that a recap is of, and reading it."""

from datetime import datetime

from attrs import frozen

from tablewire.protocol import BadArgs, LimitReached, limits
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.requests import Recap
from tablewire.rules.state.sight import EVERYONE, PUBLIC, Viewer
from tablewire.server.journal.rewind import batches_back, state_at
from tablewire.server.replay.outline import Fight, Outline
from tablewire.server.replay.steps import StepReader
from tablewire.server.replay.story import Story
from tablewire.server.room.state import RoomState
from tablewire.server.store.contract import Store
from tablewire.server.store.records import ROW_OVERHEAD, Page
from tablewire.server.workers import Background

_STEPS_A_JOB = 1000


@frozen
class RecapReader:
    store: Store
    state: RoomState
    # The room's seq when the request came, which the outline has reached.
    latest: int
    outline: Outline
    run: Background

    async def read(self, viewer: Viewer, ask: Recap) -> JsonObject:
        viewer = PUBLIC if ask.players else viewer
        if ask.since is None and ask.until is None:
            fight = self._fight(ask.fight)
            first, last = fight.start, fight.end or self.latest
        else:
            fight, (first, last) = None, await self._stretch(ask)
        story = await self._story(viewer, first, last)
        times = [line["at"] for line in story["log"]] or [None]
        return {
            "room": self.state.record.name,
            "game": self.state.game.title,
            "reader": {"gm": "gm", "player": "player", "watcher": "players"}[viewer.role],
            "fight": fight and {"number": self.outline.fights.index(fight) + 1} | fight.as_json(),
            "started_at": fight.started_at if fight else times[0],
            "ended_at": (fight and fight.ended_at) or times[-1],
        } | story

    def _fight(self, seq: int | None) -> Fight:
        if seq is None and not self.outline.fights:
            raise BadArgs(
                "This room has had no fight; one begins with Start combat.", field="fight"
            )
        fight = self.outline.fights[-1] if seq is None else self.outline.fight_at(seq)
        if fight is None or (seq or 0) > self.latest:
            raise BadArgs(f"No fight was going on at seq {seq}.", field="fight")
        return fight

    async def _stretch(self, ask: Recap) -> tuple[int, int]:
        if ask.fight is not None:
            raise BadArgs("Ask for a fight or for dates, but not both.", field="fight")
        since, until = _moment(ask.since, "since"), _moment(ask.until, "until")
        if since and until and until <= since:
            raise BadArgs("until must be later than since.", field="until")
        first = await self._first_seq_from(since) if since else 1
        last = await self._first_seq_from(until) - 1 if until else self.latest
        return first, max(last, first - 1)

    async def _first_seq_from(self, moment: datetime) -> int:
        low, high = 1, self.latest + 1
        while low < high:
            middle = (low + high) // 2
            found = await self.store.mark(self.state.claim.room, middle)
            if found and datetime.fromisoformat(found[1]) >= moment:
                high = middle
            else:
                low = middle + 1
        return low

    async def _story(self, viewer: Viewer, first: int, last: int) -> JsonObject:
        room, run = self.state.claim.room, self.run
        settled = self.outline.settled_after(last)
        state = await state_at(self.store, room, settled, run)
        reader, size = StepReader(self.state.game, viewer, state, last), 0
        async for rows in batches_back(self.store, room, first, settled):
            size += sum(ROW_OVERHEAD + len(row.effect) for row in rows)
            events = await self._events(viewer, rows[-1].seq, min(rows[0].seq, last), size)
            size += sum(map(len, events.values()))
            await run(reader.read, rows, events)
        start = await run(reader.everyone, first - 1)
        story = Story(self.outline, first - 1, start, reader.turn_of())
        steps = reader.steps[::-1]
        for done in range(0, len(steps), _STEPS_A_JOB):
            await run(story.add, steps[done : done + _STEPS_A_JOB])
        return await run(story.as_json)

    async def _events(self, viewer: Viewer, first: int, last: int, size: int) -> dict[int, bytes]:
        """Give the reader's events by seq. `size` is how much of the log has been read so far."""
        reader = None if viewer.role == "gm" else viewer.seat or EVERYONE
        found: dict[int, bytes] = {}
        while size <= limits.RECAP_MIB * 1024 * 1024:
            page = Page(max(found, default=first - 1), last + 1, False, last + 1, reader)
            if not (rows := await self.store.events(self.state.claim.room, page)):
                return found
            found |= {row.seq: row.events for row in rows}
            size += sum(len(row.events) for row in rows)
        raise LimitReached(
            f"That is over {limits.RECAP_MIB} MiB of log, the most for a recap; ask for fewer days."
        )


def _moment(time: str | None, field: str) -> datetime | None:
    try:
        return datetime.fromisoformat(time) if time else None
    except ValueError:
        raise BadArgs(f"{field} must be a real date and time.", field=field) from None
