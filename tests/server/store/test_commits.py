import asyncio
import os
from contextlib import closing

import pytest

from tablewire.server.store.errors import StoreError
from tablewire.server.store.records import FORMAT
from tablewire.server.store.sqlite.file import open_file
from tests.support.sockets import hit


@pytest.fixture
def held_commit(host, monkeypatch):
    """The next commit waits for `release` before it starts."""
    commit, reached, release = host.store.commit, asyncio.Event(), asyncio.Event()

    async def held(*args):
        reached.set()
        await release.wait()
        return await commit(*args)

    def hold():
        monkeypatch.setattr(host.store, "commit", held)
        return reached, release

    return hold


async def test_nobody_hears_of_an_action_before_it_is_committed(room, gm, held_commit):
    watcher = await room.watcher()
    reached, release = held_commit()
    await gm.send(hit("k"))
    await reached.wait()
    await watcher.catch_up()
    assert watcher.health() == 10
    release.set()
    await watcher.next("patch")
    assert watcher.health() == 7


async def test_an_action_queued_behind_its_seats_reset_is_not_applied(room, gm, held_commit):
    ann, watcher = await room.player("Ann"), await room.watcher()
    reached, release = held_commit()
    resetting = asyncio.create_task(gm.do("reset_seat", seat=ann.seat))
    await reached.wait()
    await ann.send({"type": "action", "id": "k", "action": "add_character", "args": {"name": "X"}})
    # The pong shows that the server has read Ann's action. It takes that up before the later ping.
    pong = await ann.socket.ping()
    await pong
    await watcher.catch_up()
    release.set()
    reset = await resetting
    assert await ann.farewell() == ("revoked", 4503)
    assert (await room.gm()).seq == reset["seq"]


async def test_stopping_finishes_the_commit_in_hand_and_closes_with_1012(host, gm, held_commit):
    lobby = await host.open("/lobby")
    in_an_idle_room = await (await host.room()).gm()
    reached, release = held_commit()
    await gm.send(hit("k"))
    await reached.wait()
    stopping = asyncio.create_task(host.stop())
    assert await in_an_idle_room.farewell() == ("restarting", 1012)
    assert not stopping.done()
    release.set()
    await stopping
    assert await gm.farewell() == await lobby.farewell() == ("restarting", 1012)
    assert gm.of_type("ack")[-1]["id"] == "k"


@pytest.mark.parametrize("committed", [False, True])
async def test_a_commit_of_unknown_outcome_is_settled_by_loading(
    host, room, gm, monkeypatch, committed
):
    commit = host.store.commit

    async def failing(*args):
        if committed:
            await commit(*args)
        raise StoreError("disk I/O error")

    monkeypatch.setattr(host.store, "commit", failing)
    await gm.send(hit("k"))
    assert await gm.farewell() == ("unavailable", 1013)
    assert (gm.health(), gm.frames[-1]["id"]) == (10, None)
    monkeypatch.undo()
    gm = await room.gm()
    assert (await gm.ask(hit("k"))).get("duplicate", False) is committed
    assert gm.health() == 7


async def test_a_failed_write_leaves_no_part_of_itself_and_spares_other_rooms(host, room, gm):
    other = await (await host.room()).gm()
    host.sql(
        f"CREATE TRIGGER fail BEFORE UPDATE ON parts WHEN new.room = '{room.id}'"
        " BEGIN SELECT RAISE(ABORT, 'no'); END"
    )
    await gm.send(hit("k"))
    await other.do("end_round")
    assert await gm.farewell() == ("unavailable", 1013)
    assert [entry.seq for entry in await host.store.entries(room.id, 0, 9)] == [1]
    assert (await room.gm()).seq == 1


@pytest.mark.parametrize("request_", [hit("late"), hit("late", target="bram")])
async def test_the_old_holder_neither_writes_nor_refuses(start_host, either_place, request_):
    first, second = await start_host(sweep_seconds=3600), await start_host()
    room = await first.room()
    stale = await room.gm()
    await stale.do("add_character", name="Ada", id="ada")
    fresh = await room.through(second).gm()
    await stale.send(request_)
    assert await stale.farewell() == ("unavailable", 1013)
    assert (await fresh.ask(hit("next", 1)))["seq"] == 2


async def test_an_idle_process_notices_that_a_room_has_moved_or_gone(start_host, either_place):
    first, second = await start_host(sweep_seconds=0.01), await start_host()
    moved, deleted = await first.room(), await first.room()
    clients = [await moved.gm(), await deleted.gm()]
    await moved.through(second).gm()
    await second.lobby("delete_room", room=deleted.id)
    assert [await c.farewell() for c in clients] == [("unavailable", 1013), ("room_deleted", 4504)]


async def test_a_token_made_by_another_process_is_honoured_at_once(start_host, either_place):
    first, second = await start_host(sweep_seconds=3600), await start_host()
    room = await first.room()
    await room.gm()
    ann = await room.through(second).player("Ann")
    assert (await room.join(ann.token)).seat == ann.seat


async def test_a_wrong_token_does_not_take_a_room_from_its_process(start_host, room, gm):
    await (await room.through(await start_host()).hello("wrong")).farewell()
    assert (await gm.ask(hit("k")))["type"] == "ack"


async def test_a_room_loads_from_its_state_and_not_from_its_log(host, room, gm):
    await gm.ask(hit("k"))
    await host.stop()
    host.sql("DELETE FROM log")
    await host.start()
    assert (await room.gm()).state == gm.state


async def test_the_file_is_durable_versioned_and_private(host):
    assert host.sql("PRAGMA journal_mode") == [("wal",)]
    assert host.sql("PRAGMA user_version") == [(FORMAT,)]
    # `synchronous` is a setting of each connection, and is not kept in the file.
    with closing(open_file(host.path, writing=True)) as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (2,)
    assert os.name != "posix" or host.path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("mib", "turns"), [(5, 1), (12, 2)])
def test_the_checkpoint_after_a_very_large_commit_lets_one_more_go_first(tmp_path, mib, turns):
    path = tmp_path / "rooms.sqlite3"
    with closing(open_file(path, writing=True)) as db:
        db.execute("INSERT INTO probe (noise) VALUES (zeroblob(?))", (mib * 2**20,))
        for _ in range(turns):
            assert path.stat().st_size < 2**20
            db.check_files()
            db.maintain()
        assert path.stat().st_size > mib * 2**20
