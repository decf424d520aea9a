"""SQLite takes a long log in short transactions, and must still take all of it or none."""

import asyncio

import pytest

from tablewire.server.store.errors import StoreError
from tablewire.server.store.opening import open_store
from tablewire.server.store.records import Commit
from tablewire.server.store.sqlite import histories
from tests.server.store.test_contract import entry, stored, take
from tests.support.sockets import Host


@pytest.fixture
async def store(tmp_path, monkeypatch):
    monkeypatch.setattr(histories, "ROWS_A_TRANSACTION", 10)
    async with open_store(tmp_path / "rooms.sqlite3") as store:
        await store.create(stored())
        store.count = lambda table: Host(tmp_path / "rooms.sqlite3").sql(
            f"SELECT count(*) FROM {table}"
        )[0][0]
        yield store


async def test_other_rooms_commit_during_an_import_and_a_deletion(store):
    claim, seq = await take(store), 0
    for work in (
        store.create(stored("long", 500), map(entry, range(1, 501))),
        store.delete("long"),
    ):
        task, began_at = asyncio.create_task(work), seq
        while not task.done():
            assert await store.read("long") in (None, stored("long", 500))
            await store.commit(claim, Commit(entry(seq := seq + 1)))
        await task
        assert seq - began_at >= 3
    assert (store.count("log"), store.count("loose_histories")) == (seq, 0)


async def test_a_sweep_spares_a_live_import_and_ends_an_abandoned_one(store, monkeypatch):
    for abandoned in (False, True):
        room = stored(f"room{abandoned}", 5000)
        importing = asyncio.create_task(store.create(room, map(entry, range(1, 5001))))
        await asyncio.sleep(0)
        while not store.count("loose_histories"):
            await store.ping()
        monkeypatch.setattr(histories, "ABANDONED_SECONDS", -1 if abandoned else 600)
        await store.sweep()
        if abandoned:
            with pytest.raises(StoreError, match="cleared away"):
                await importing
        else:
            await importing
    assert [room.id for room in await store.rooms()] == ["r", "roomFalse"]
    assert (store.count("log"), store.count("loose_histories")) == (5000, 0)
