"""Answering `odds` beside play: outside the room's lock, and outside its connection's queue."""

import asyncio
from collections import Counter
from random import Random
from weakref import WeakValueDictionary

from tablewire.protocol import LimitReached, limits
from tablewire.protocol.frames import AckFrame
from tablewire.protocol.requests import Odds
from tablewire.rules.odds.answer import answer
from tablewire.rules.odds.question import Question, read_question
from tablewire.server.room.members import Member
from tablewire.server.room.state import RoomState
from tablewire.server.settings import ServerChance, Settings
from tablewire.server.transport.connection import refuse
from tablewire.server.transport.peer import Peer
from tablewire.server.transport.rate import Buckets
from tablewire.server.workers import run_in_thread

# A long question counts as a further request for each so many steps of its work.
STEPS_A_REQUEST = 2_500

_Seat = tuple[str, str | None]


class OddsQueue:
    """The server works on one question at a time, in a thread, and takes the rooms in turn."""

    def __init__(self, settings: Settings):
        self.allowance = Buckets(
            limits.ODDS_A_SECOND if settings.rate_limit else 0, limits.ODDS_BURST
        )
        self._working = asyncio.Lock()
        self._room_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._waiting: Counter[_Seat] = Counter()
        self._tasks: set[asyncio.Task[None]] = set()

    def ask(self, state: RoomState, member: Member, request: Odds) -> None:
        """Raise a refusal, or answer later about the table as it is now."""
        question = read_question(state.game, state.table, member.viewer, request)
        seat = (state.claim.room, member.viewer.seat)
        if self._waiting[seat] >= limits.ODDS_BURST:
            raise _too_many()
        self._waiting[seat] += 1
        task = asyncio.create_task(self._answer(seat, member.peer, question, request.id, state.seq))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _answer(self, seat: _Seat, peer: Peer, question: Question, to: str, seq: int) -> None:
        try:
            async with self._room_locks.setdefault(seat[0], asyncio.Lock()):
                if not self.allowance.take(seat):
                    raise _too_many()
                async with self._working:
                    # The same seed gives the same samples, so that a figure on a screen is steady.
                    found = await run_in_thread(answer, question, ServerChance(Random(0)))
                self.allowance.owe(seat, found.steps // STEPS_A_REQUEST)
            peer.send(AckFrame(type="ack", id=to, seq=seq, result=found.result_or_refusal()))
        except Exception as error:
            refuse(peer, error, to)
        finally:
            self._waiting[seat] -= 1
            if not self._waiting[seat]:
                del self._waiting[seat]


def _too_many() -> LimitReached:
    return LimitReached(
        "That is a lot of odds to ask for; try again in a moment.", reason="odds_rate"
    )
