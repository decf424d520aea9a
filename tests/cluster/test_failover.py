import asyncio
import itertools
from contextlib import AsyncExitStack

import pytest
from attrs import evolve

from tablewire.client import Lobby, connect, fetch_systems
from tablewire.client.testing import stub_room
from tablewire.protocol import Revoked, RoomDeleted, limits
from tablewire.rules.engine.registry import installed_games
from tablewire.server.store.opening import open_store
from tests.cluster.cluster import FAULTS, Cluster
from tests.simulation.audit import audit
from tests.simulation.party import Party
from tests.support.sockets import HOST_KEY, until

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(postgres, tmp_path):
    with Cluster(postgres, tmp_path) as cluster:
        yield cluster


def welcomes(party):
    return sum(frame["type"] == "welcome" for frame in party.gm.frames)


async def test_tables_play_on_through_faults(cluster):
    async def every_table_moves_on():
        marks = [party.acknowledged + 2 for party in parties]
        await until(lambda: all(p.acknowledged >= m for p, m in zip(parties, marks, strict=True)))

    async with AsyncExitStack() as stack, asyncio.timeout(240):
        parties, playing = [], True
        for seed, game in zip(range(20), itertools.cycle(installed_games())):
            room = await stack.enter_async_context(stub_room(cluster.address, HOST_KEY, game))
            parties.append(await Party.gather(room, game, seed, limits.PING_SECONDS))
        async with asyncio.TaskGroup() as group:
            for party in parties:
                group.create_task(party.play(lambda: playing, pause=1))
            await every_table_moves_on()
            for name, fault in FAULTS.items():
                print(name)
                before = list(map(welcomes, parties))
                await fault(cluster)
                await every_table_moves_on()
                if fault is Cluster.kill_a_node:
                    assert list(map(welcomes, parties)) != before

            print("One room's clients, straight to both nodes")
            split = parties[0]
            links = [evolve(split.gm.link, server=node.address) for node in cluster.nodes]
            rivals = [await split.room.join(link) for link in links]
            for _ in range(8):
                await asyncio.gather(*map(split.act, rivals))
            playing = False
        await asyncio.gather(*(party.finish() for party in parties))
        await asyncio.gather(*(client.close() for party in parties for client in party.clients))
        async with open_store(cluster.store) as store:
            for party in parties:
                await audit(party, store)


async def test_any_node_serves_the_lobby_and_its_word_reaches_the_other(cluster, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(cluster.certificate.authority))
    assert list(await fetch_systems(cluster.tls_address)) == list(installed_games())
    links = await Lobby(cluster.tls_address, HOST_KEY).create_room("Friday")
    async with connect(links.gm) as gm:
        await gm.act("end_round")
    holder, other = (node.address for node in cluster.nodes)
    async with (
        connect(evolve(links.gm, server=holder)) as gm,
        connect(evolve(links.invite, server=holder), name="Ann") as ann,
    ):
        await Lobby(other, HOST_KEY).reset_gm(links.room)
        with pytest.raises(Revoked):
            await gm.wait_for(lambda _: False, timeout=20)
        await ann.act("add_character", name="Ada")
        await Lobby(other, HOST_KEY).delete_room(links.room)
        with pytest.raises(RoomDeleted):
            await ann.wait_for(lambda _: False, timeout=20)
