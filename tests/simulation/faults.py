"""One campaign under faults: a real server and store, and a party in each game."""

import asyncio
import logging
import random
from collections import Counter
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from tablewire.client.testing import stub_room
from tablewire.rules.engine.registry import installed_games
from tablewire.server.store.errors import StoreError
from tests.simulation.audit import audit
from tests.simulation.party import HEARTBEAT, Party
from tests.simulation.slips import SLIPS
from tests.support.sockets import HOST_KEY, Host
from tests.support.tabletop import seeded

STORE_CALLS = (
    "claim",
    "commit",
    "earlier",
    "entries",
    "effects",
    "mark",
    "nth_latest_action",
    "keys",
    "lost",
)
ACTIONS_A_CAMPAIGN = 1000
ACTIONS_A_FAULT = 40
MOST_SECONDS = 180


class FaultyHost(Host):
    """Its store is the real one, with traps that spring just before or after a call."""

    def __init__(self, place, **settings):
        super().__init__(place, **settings)
        self.traps = []

    async def start(self):
        await super().start()
        for name in STORE_CALLS:
            setattr(self.store, name, self._trapped(name, getattr(self.store, name)))

    def _trapped(self, name, call):
        async def trapped(*args):
            self._spring("before", name, args)
            result = await call(*args)
            self._spring("after", name, args)
            return result

        return trapped

    def _spring(self, moment, name, args):
        for trap in list(self.traps):
            trap(moment, name, args)


class Campaign:
    """`faults` counts only those that happened, and not traps that were never sprung.

    `slips` counts the host's mistakes, which are made only on a SQLite store.
    """

    host_class = FaultyHost

    def __init__(self, place, seed):
        self.seed, self.faults, self.parties = seed, Counter(), []
        self.slips = Counter()
        slips = SLIPS if isinstance(place, Path) else []
        self._kinds = FAULTS + [(Campaign.slip, slip) for slip in slips]
        self._random = random.Random(seed)
        # A real minute takes a second, so that running clocks tick among the actions.
        self._host = self.host_class(place, chance=seeded(seed), minute_seconds=1)

    @property
    def acknowledged(self):
        return sum(party.acknowledged for party in self.parties)

    async def run(self):
        with _reporting(self.seed), _recording_transports() as self._transports:
            async with AsyncExitStack() as stack, asyncio.timeout(MOST_SECONDS):
                stack.push_async_callback(self._host.close)
                await self._host.start()
                for game in installed_games():
                    options = {"players_may_target": "visible"}
                    room = stub_room(self._host.address, HOST_KEY, game, options)
                    room = await stack.enter_async_context(room)
                    self.parties.append(await Party.gather(room, game, f"{self.seed} {game}"))
                await self._play()
                for party in self.parties:
                    await party.finish()
                for party in self.parties:
                    await asyncio.gather(*(client.close() for client in party.clients))
                for party in self.parties:
                    await audit(party, self._host.store)

    async def _play(self):
        share = ACTIONS_A_CAMPAIGN / len(self.parties)
        async with asyncio.TaskGroup() as self._group:
            playing = [
                self._group.create_task(party.play(lambda p=party: p.acknowledged < share))
                for party in self.parties
            ]
            kinds, due = [], 0
            while not all(task.done() for task in playing):
                if self.acknowledged < due:
                    await asyncio.sleep(0.002)
                    continue
                due += self._random.uniform(0.5, 1.5) * ACTIONS_A_FAULT
                # Drawn as from a deck, so that even a short run has every kind.
                kinds = kinds or self._random.sample(self._kinds, len(self._kinds))
                busy = [p for p, task in zip(self.parties, playing, strict=True) if not task.done()]
                fault, *details = kinds.pop()
                await fault(self, self._random.choice(busy), *details)
        self._host.traps.clear()

    def _later(self, seconds, undo):
        async def wait():
            await asyncio.sleep(seconds)
            undo()

        self._group.create_task(wait())

    def _set_trap(self, name, fits, spring):
        def trap(*call):
            if fits(*call):
                self._host.traps.remove(trap)
                self.faults[name] += 1
                spring(*call)

        self._host.traps.append(trap)

    async def cut_at_a_commit(self, party, when):
        def fits(moment, name, args):
            is_commit = (moment, name) == (when, "commit")
            return is_commit and args[0].room == party.id and args[1].entry.seat

        def spring(_moment, _name, args):
            for client in party.clients:
                if client.seat["id"] == args[1].entry.seat:
                    client.wire.cut()
                    asyncio.get_running_loop().call_soon(client.wire.mend)

        self._set_trap(f"link cut {when} a commit", fits, spring)

    async def fail_the_store(self, _party, when):
        calls = iter(range(self._random.randint(0, 8), -1, -1))

        def spring(*_):
            raise StoreError("a simulated failure")

        self._set_trap(
            f"store failing {when} a call", lambda at, *_: at == when and not next(calls), spring
        )

    async def lose_replies(self, party):
        wire = self._random.choice(party.clients).wire
        wire.swallow(requests=False)
        self.faults["replies lost"] += 1
        self._later(self._random.uniform(0.02, 0.2), wire.mend)

    async def freeze_a_reader(self, party):
        """Some for longer than the client's patience, so that it gives up on the connection."""
        transports = [self._transports[c.wire.address] for c in party.clients if c.online]
        if transports:
            transport = self._random.choice(transports)
            transport.pause_reading()
            self.faults["frozen reader"] += 1
            self._later(self._random.choice([0.1, 0.3, 2.2]) * HEARTBEAT, transport.resume_reading)

    async def resend(self, party):
        self.faults["old action resent"] += bool(party.acknowledged)
        self._group.create_task(party.resend())

    async def send_from_two_tabs(self, party):
        self.faults["sent from two tabs"] += 1
        self._group.create_task(party.act(party.gm, twice=True))

    async def restart(self, _party):
        self.faults["restart"] += 1
        await self._host.restart()

    async def slip(self, _party, slip):
        self.slips[slip.__name__.replace("_", " ")] += 1
        await slip(self._host)


FAULTS = [
    *((Campaign.cut_at_a_commit, when) for when in ("before", "after")),
    *((Campaign.fail_the_store, when) for when in ("before", "after")),
    (Campaign.lose_replies,),
    (Campaign.freeze_a_reader,),
    (Campaign.resend,),
    (Campaign.send_from_two_tabs,),
    (Campaign.restart,),
]


@contextmanager
def _recording_transports():
    """Give the newest connection that this process has made to each address."""
    loop, transports = asyncio.get_running_loop(), {}
    create_connection = loop.create_connection

    async def recorded(factory, host=None, port=None, **options):
        transport, protocol = await create_connection(factory, host, port, **options)
        transports[f"http://{host}:{port}"] = transport
        return transport, protocol

    with patch.object(loop, "create_connection", recorded):
        yield transports


@contextmanager
def _reporting(seed):
    """Name the seed in any failure, and fail if the server logs a bug of its own."""
    bugs = []
    logger, handler = logging.getLogger("tablewire"), logging.Handler()
    handler.emit = lambda record: record.exc_info and bugs.append(record.exc_info[1])
    logger.addHandler(handler)
    try:
        yield
        if bugs:
            raise bugs[0]
    except Exception as error:
        error.add_note(f"The seed was {seed}: python -m tests.simulation --seed {seed}")
        raise
    finally:
        logger.removeHandler(handler)
