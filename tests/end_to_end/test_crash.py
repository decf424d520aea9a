import asyncio
from contextlib import AsyncExitStack

import pytest

from tablewire.client.testing import ThrowawayServer, stub_room
from tablewire.rules.engine.registry import installed_games
from tablewire.server.store.opening import open_store
from tests.simulation.audit import audit
from tests.simulation.party import Party
from tests.support.sockets import until

KILLS = 4
ACTIONS_BETWEEN = 60


@pytest.mark.slow
async def test_kill_9_under_load_loses_and_doubles_nothing(tmp_path):
    def acknowledged():
        return sum(party.acknowledged for party in parties)

    async with AsyncExitStack() as stack, asyncio.timeout(120):
        server = stack.enter_context(ThrowawayServer(tmp_path, "--rate-limit", "0"))
        parties, playing = [], True
        for game in installed_games():
            room = await stack.enter_async_context(stub_room(server.address, server.host_key, game))
            parties.append(await Party.gather(room, game, seed=9))
        async with asyncio.TaskGroup() as group:
            for party in parties:
                group.create_task(party.play(lambda: playing))
            for _ in range(KILLS):
                goal = acknowledged() + ACTIONS_BETWEEN
                await until(lambda goal=goal: acknowledged() >= goal)
                await server.restart(kill=True)
            playing = False
        await asyncio.gather(*(party.finish() for party in parties))
        await server.stop(kill=True)
        async with open_store(server.store) as store:
            for party in parties:
                await audit(party, store)
                assert sum(frame["type"] == "welcome" for frame in party.gm.frames) > 1
