"""What is PostgreSQL's own: its schema, its address, and its ways of failing."""

import asyncio
import subprocess
import sys

import asyncpg
import pytest
from attrs import evolve
from click.testing import CliRunner

from tablewire.client.testing import Wire
from tablewire.server.cli import main
from tablewire.server.store.errors import Fenced, StoreError
from tablewire.server.store.opening import open_store
from tablewire.server.store.records import FORMAT, Commit
from tests.server.store.test_contract import entry, stored, take
from tests.support.command import failure, serving
from tests.support.programs import free_port
from tests.support.sockets import Host, hit


@pytest.fixture
def address(postgres):
    return postgres.new_database()


async def test_nodes_that_start_at_once_make_one_schema(postgres):
    async def start(address, number):
        async with open_store(address) as store:
            await store.create(stored(f"r{number}"))

    for address in [postgres.new_database() for _ in range(2)]:
        await asyncio.gather(*(start(address, number) for number in range(8)))
        assert postgres.sql(address, "SELECT count(*) FROM tablewire.rooms") == "8"
        assert postgres.sql(address, "SELECT version FROM tablewire.format") == str(FORMAT)


@pytest.mark.slow
def test_a_database_that_cannot_be_used_gets_one_line_without_the_password(postgres, address):
    hush, port = postgres.PASSWORD, f":{postgres.port}/"
    for wrong, cause in (
        (address.replace(port, f":{free_port()}/"), "cannot be reached (Connection refused)"),
        (address.replace(hush, f"{hush}2"), "password authentication failed"),
        (f"{address}x", "does not exist"),
        (address.replace(hush, f"a/{hush}"), "%2F"),
        (address.replace(hush, f"a@{hush}"), "%40"),
        (address.replace(port, ":port/"), "settings cannot be read"),
        (f"{address}x?password={hush}", "does not exist"),
        (address.replace("postgresql", "mysql"), "begins postgresql://"),
        (address.replace("://", ":/"), "begins postgresql://"),
        (address.replace(port, f"{port[:-1]},/"), "settings cannot be read"),
        (f"{address}?sslmode=verify-ca&sslrootcert=/lost.pem", "a certificate"),
        (f"host=localhost password={hush}", "begins postgresql://"),
    ):
        (line,) = (
            CliRunner().invoke(main, ["export", "Friday", "--store", wrong]).output.splitlines()
        )
        assert (cause in line, hush in line) == (True, False), line
    assert "it is empty" in failure("export", "Friday", "--store", address)
    with serving("--store", address) as server:
        assert f"postgresql://127.0.0.1{port}" in server.banner
        assert hush not in server.banner
    postgres.sql(address, "UPDATE tablewire.format SET version = version + 1")
    assert "upgrade Tablewire" in failure("serve", "--port", "0", "--store", address)


@pytest.mark.slow
def test_a_missing_extra_is_named_and_backup_points_to_pg_dump():
    address = "postgresql://me:hush@127.0.0.1:1/games"
    code = "import sys; sys.modules['asyncpg'] = None; import tablewire.server.__main__"
    command = [sys.executable, "-c", code, "serve", "--port", "0", "--store", address]
    lines = subprocess.run(command, capture_output=True, text=True, timeout=60).stderr.splitlines()
    lines.append(failure("backup", "copy", "--store", address))
    assert ["[postgres]" in lines[0], "pg_dump" in lines[1], len(lines)] == [True, True, 2]
    assert "hush" not in str(lines)


@pytest.mark.slow
async def test_a_database_that_stops_answering_times_out_and_is_used_again(postgres, address):
    async with Wire(address).open() as wire:
        through = address.replace(
            f"127.0.0.1:{postgres.port}", wire.address.removeprefix("http://")
        )
        async with open_store(through) as store:
            await store.create(stored())
            claim = await take(store)
            wire.swallow()
            calls = [store.commit(claim, Commit(entry(1))), store.ping(), store.read("r")]
            for error in await asyncio.gather(*calls, return_exceptions=True):
                assert "did not answer" in str(error)
            wire.mend()
            assert await store.commit(claim, Commit(entry(1))) is None


async def test_a_room_whose_row_is_locked_holds_up_no_other(address):
    async with open_store(address) as store:
        for room in ("r", "other"):
            await store.create(stored(room))
        locked, other = await take(store), await take(store, "other")
        frozen = await asyncpg.connect(address)
        await frozen.execute("BEGIN; DELETE FROM tablewire.rooms WHERE id = 'r'")
        commits = (store.commit(claim, Commit(entry(1))) for claim in (locked, other))
        first, second = await asyncio.gather(*commits, return_exceptions=True)
        await frozen.close()
        assert (type(first), second) == (Fenced, None)


@pytest.mark.slow
async def test_a_locked_table_fails_the_check_and_leaves_no_query_waiting(address):
    async with open_store(address) as store:
        other = await asyncpg.connect(address)
        await other.execute("BEGIN; LOCK tablewire.log IN SHARE MODE")
        with pytest.raises(StoreError, match="lock timeout"):
            await store.ping()
        assert not await other.fetch("SELECT FROM pg_locks WHERE NOT granted")
        await other.close()
        await store.ping()


async def test_of_two_nodes_that_race_only_one_stores_each_seq(address):
    async def race(store, name):
        won = []
        for _ in range(40):
            claim, room = await store.claim("r", lambda _: True)
            mine = evolve(entry(room.record.seq + 1), seat=name)
            try:
                await store.commit(claim, Commit(mine))
                won.append(mine)
            except Fenced:
                await asyncio.sleep(0.001)
        return won

    async with open_store(address) as one, open_store(address) as other:
        await one.create(stored())
        first, second = await asyncio.gather(race(one, "one"), race(other, "other"))
        assert sorted(first + second, key=lambda e: e.seq) == await one.entries("r", 0, 99) != []


async def test_a_read_only_database_is_unhealthy_and_acknowledges_nothing(postgres, address):
    def set_read_only(value):
        name, others = address.rpartition("/")[2], postgres.address("postgres")
        postgres.sql(others, f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")
        ending = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
        postgres.sql(others, f"{ending} WHERE datname = '{name}'")

    host = Host(address)
    await host.start()
    room = await host.room()
    gm = await room.gm()
    await gm.do("add_character", name="Ada", id="ada")
    await asyncio.to_thread(set_read_only, "on")
    await gm.send(hit("k"))
    assert await gm.farewell() == ("unavailable", 1013)
    with pytest.raises(StoreError, match="read-only"):
        await host.store.ping()
    assert (await host.http("/healthz"))[0] == 503
    await asyncio.to_thread(set_read_only, "off")
    assert (await host.http("/healthz"))[0] == 200
    assert (await (await room.gm()).ask(hit("k")))["seq"] == 2
    await host.close()
