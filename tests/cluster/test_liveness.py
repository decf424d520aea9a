"""What HAProxy makes of a node's /livez."""

import asyncio
import os
import signal
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import WebSocketException

from tests.cluster.cluster import Cluster
from tests.support.command import serving
from tests.support.sockets import HOST_KEY, PATIENCE, Host

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(postgres, tmp_path):
    with Cluster(postgres, tmp_path) as cluster:
        yield cluster


@pytest.fixture
async def reach():
    hosts = []

    def reach(address):
        hosts.append(Host(None))
        hosts[-1].port = urlsplit(address).port
        return hosts[-1]

    yield reach
    for host in hosts:
        await host.close()


async def until_status(host, path, status):
    async with asyncio.timeout(PATIENCE):
        while (await host.http(path))[0] != status:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


@contextmanager
def stalled(cluster):
    """Freeze the test database's backends, and the postmaster so that it starts no more."""
    query = "SELECT pid FROM pg_stat_activity WHERE application_name = 'tablewire'"
    backends = cluster.postgres.sql(cluster.store, query).split()
    postmaster = cluster.postgres.sql(cluster.store, "SELECT pg_read_file('postmaster.pid')")
    pids = [int(pid) for pid in (postmaster.split()[0], *backends)]
    signal_all(pids, signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(pids, signal.SIGCONT)


def signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


async def test_a_2_second_stall_of_the_store_drops_no_client(cluster, reach):
    proxy, nodes = reach(cluster.address), [reach(node.address) for node in cluster.nodes]
    gms = [await (await proxy.room()).gm() for _ in range(8)]
    with stalled(cluster):
        acting = asyncio.gather(*(gm.do("end_round") for gm in gms))
        # /healthz gives up after 2 s, which times the stall.
        healths = await asyncio.gather(*(node.http("/healthz") for node in nodes))
        lives = await asyncio.gather(*(node.http("/livez") for node in nodes))
        assert not acting.done()
    await acting
    assert [status for status, _, _ in (*healths, *lives)] == [503, 503, 200, 200]
    for gm in gms:
        await gm.do("end_round")


async def test_a_node_that_alone_has_lost_the_store_is_left_until_it_is_back(cluster, reach):
    def sql(query):
        cluster.postgres.sql(cluster.store, query)

    proxy, lonely = reach(cluster.address), reach(cluster.nodes[0].address)
    rooms = [await proxy.room() for _ in range(20)]
    await cluster.nodes[0].stop()
    sql(f"CREATE ROLE lonely SUPERUSER LOGIN PASSWORD '{cluster.postgres.PASSWORD}'")
    store = cluster.store.replace("//tablewire:", "//lonely:")
    with serving("--store", store, "--host-key", HOST_KEY, "--port", str(lonely.port)):
        await until_status(lonely, "/livez", 200)
        sql("ALTER ROLE lonely NOLOGIN")
        sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'lonely'")
        await until_status(lonely, "/livez", 503)
        async with asyncio.timeout(PATIENCE):
            for room in rooms:
                await (await join_once_routed(room)).do("end_round")
        sql("ALTER ROLE lonely LOGIN")
        await until_status(lonely, "/livez", 200)


async def test_a_node_that_is_stopping_says_farewell_and_its_rooms_move(cluster, reach):
    proxy = reach(cluster.address)
    rooms = [await proxy.room() for _ in range(20)]
    gms = [await room.gm() for room in rooms]
    await cluster.nodes[0].stop()
    moved = [gm for gm in gms if gm.socket.close_code]
    assert {await gm.farewell() for gm in moved} == {("restarting", 1012)}
    for room in rooms:
        await (await room.gm()).do("end_round")


async def join_once_routed(room):
    while True:
        with suppress(WebSocketException, OSError):
            gm = await room.hello(room.made["gm_token"])
            if (await gm.receive())["type"] == "welcome":
                return gm
