"""What a host does by hand to a SQLite store's files."""

import errno
import re
import shlex
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tablewire.server.http import health
from tablewire.server.store.errors import StoreError
from tablewire.server.store.opening import open_store
from tablewire.server.store.sqlite import rescuing, writer
from tablewire.server.store.sqlite.file import open_file
from tablewire.server.store.sqlite.side_files import SHM, WAL, beside
from tests.support.command import failure, tablewire
from tests.support.sockets import hit, until
from tests.support.store_files import (
    as_if_killed,
    back_up,
    cp,
    holding_the_write_lock,
    seqs,
    start_and_stop,
    wal_of,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows moves no open file")


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(health, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(writer, "IDLE_SECONDS", 0.01)


@pytest.fixture(params=["backup", "sqlite3 .backup", "copy made while stopped"])
async def earlier(request, host, room, gm, tmp_path):
    """The store as it was at seq 1. The served one is at seq 4."""
    file = tmp_path / "earlier.sqlite3"
    if request.param == "backup":
        back_up(host.path, file)
    elif request.param == "sqlite3 .backup":
        with closing(sqlite3.connect(host.path)) as db, closing(sqlite3.connect(file)) as copy:
            db.backup(copy)
    else:
        await host.close()
        cp(host.path, file)
        await host.start()
        gm = await room.gm()
    for _ in range(3):
        await gm.do("end_round")
    return file


def set_aside(store):
    (wal,) = store.parent.glob(f"{store.name}-replaced-*/*-wal")
    return wal


@pytest.mark.slow
@pytest.mark.parametrize("stand_in", ["nothing", "an empty file"])
async def test_a_wal_without_its_store_is_refused_until_it_is_back(host, gm, tmp_path, stand_in):
    store = as_if_killed(host.path, tmp_path / "killed")
    moved = store.rename(tmp_path / "moved")
    if stand_in == "an empty file":
        store.touch()
    export = tmp_path / "friday.json"
    assert tablewire("export", "Friday", "-o", export, "--store", host.path).returncode == 0
    for command in (["serve", "--port", "0"], ["import", export], ["export", "Friday"]):
        assert "Put the store back" in failure(*command, "--store", store)
    moved.replace(store)
    start_and_stop(store)
    assert seqs(store) == [1]


async def test_a_store_moved_while_served_takes_its_latest_actions_along(host, gm, tmp_path):
    moved = host.path.rename(tmp_path / "moved")
    assert (await host.http("/healthz"))[0] == 503
    await host.close()
    assert seqs(moved) == [1]


@pytest.mark.parametrize("slip", [lambda a, b: a.replace(b), cp], ids=["mv", "cp"])
class TestAnEarlierFilePutOverTheStore:
    async def test_is_noticed_when_idle_and_left_whole(self, host, room, earlier, slip, caplog):
        gm, whole = await room.gm(), earlier.read_bytes()
        slip(earlier, host.path)
        await until(lambda: "restart to use that one" in caplog.text)
        await until(lambda: not wal_of(host.path).exists())
        assert (await host.http("/healthz"))[0] == 503
        await gm.send(hit("k"))
        assert await gm.farewell() == ("unavailable", 1013)
        assert not gm.of_type("ack")
        await host.close()
        assert host.path.read_bytes() == whole
        assert set_aside(host.path).stat().st_size
        await host.start()
        assert (await room.gm()).seq == 1

    async def test_is_not_read_as_if_it_were_the_store(self, host, room, earlier, slip):
        gm = await room.gm()
        async with open_store(host.path, writing=False) as exporting:
            slip(earlier, host.path)
            with pytest.raises(StoreError, match="restart to use that one"):
                await exporting.entries(room.id, 0, 10)
        await gm.send({"type": "history", "id": "h"})
        assert await gm.farewell() == ("unavailable", 1013)
        assert not gm.of_type("ack")

    async def test_is_not_written_to_as_any_connection_closes(self, host, earlier, slip):
        whole = earlier.read_bytes()
        await host.close()
        writing, reading = (open_file(host.path, writing=flag) for flag in (True, False))
        writing.execute("UPDATE rooms SET seq = 99")
        slip(earlier, host.path)
        writing.close()
        reading.close()
        assert host.path.read_bytes() == whole

    async def test_is_not_given_the_wal_of_a_crash(self, host, earlier, slip, tmp_path):
        store = as_if_killed(host.path, tmp_path / "killed")
        cp(store, tmp_path / "old")
        slip(earlier, store)
        start_and_stop(store)
        assert seqs(store) == [1]
        old = (tmp_path / "old").rename(set_aside(store).with_name(store.name))
        start_and_stop(old)
        assert seqs(old) == [4]


def rm(_backup, store):
    store.unlink()


def rm_with_its_side_files(_backup, store):
    for file in store.parent.glob(f"{store.name}*"):
        file.unlink()


@pytest.mark.parametrize("slip", [Path.replace, rm, rm_with_its_side_files])
async def test_a_store_deleted_while_served_is_saved_whole(host, room, gm, tmp_path, slip, caplog):
    backup = back_up(host.path, tmp_path / "backup")
    for _ in range(3):
        await gm.do("end_round")
    slip(backup, host.path)
    await until(lambda: "its rooms are saved" in caplog.text)
    await host.close()
    (advice,) = re.findall("stop the server and run: tablewire (.*)", caplog.text)
    assert tablewire(*shlex.split(advice), "--yes").returncode == 0
    await host.start()
    assert (await room.gm()).seq == 4


async def test_a_store_that_is_moved_and_only_later_deleted_is_saved(host, gm, tmp_path, caplog):
    moved = host.path.rename(tmp_path / "moved")
    await until(lambda: "Nothing is being stored" in caplog.text)
    moved.unlink()
    await until(lambda: "its rooms are saved" in caplog.text)
    (saved,) = tmp_path.rglob(rescuing.RESCUED)
    assert seqs(saved) == [1]


async def test_a_deleted_store_that_cannot_be_saved_is_tried_again_at_the_end(
    host, gm, tmp_path, monkeypatch, caplog
):
    def full_disk(*_args):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(rescuing, "copy_store", full_disk)
        host.path.unlink()
        await until(lambda: "could not be saved: No space left" in caplog.text)
    await host.close()
    (saved,) = tmp_path.rglob(rescuing.RESCUED)
    assert seqs(saved) == [1]


async def test_a_deleted_shm_is_noticed_and_a_later_import_is_kept(host, gm, tmp_path, caplog):
    other, export = await host.room(), tmp_path / "other.json"
    assert tablewire("export", other.id, "-o", export, "--store", host.path).returncode == 0
    await host.lobby("delete_room", room=other.id)
    beside(host.path, SHM).unlink()
    await until(lambda: "its -shm has been" in caplog.text)
    assert "Imported" in tablewire("import", export, "--store", host.path).stdout
    assert (await host.http("/healthz"))[0] == 503
    await host.close()
    assert "copied over" not in caplog.text
    assert seqs(host.path) == [0, 1]


async def test_a_store_whose_side_files_are_deleted_keeps_every_action(host, gm, caplog):
    for ending in (SHM, WAL):
        beside(host.path, ending).unlink()
    await until(lambda: "its -wal has been" in caplog.text)
    await host.close()
    assert seqs(host.path) == [1]


async def test_a_file_that_is_no_database_is_not_given_the_wal(host, gm, tmp_path):
    store = as_if_killed(host.path, tmp_path / "killed")
    store.write_text("{}" * 5000)
    with pytest.raises(StoreError, match="not a Tablewire store"):
        start_and_stop(store)
    assert store.read_text() == "{}" * 5000


async def test_an_old_stamp_in_a_half_written_frame_raises_no_alarm(host, gm, tmp_path):
    earlier_wal = wal_of(as_if_killed(host.path, tmp_path / "earlier")).read_bytes()
    await host.close()
    await host.start()
    store = as_if_killed(host.path, tmp_path / "killed")
    # The WAL's header and the first frame's, over a page that is left from before.
    wal_of(store).write_bytes(wal_of(store).read_bytes()[:56] + earlier_wal[56 : 56 + 4096])
    start_and_stop(store)
    assert not list(tmp_path.rglob("*-replaced-*"))


async def test_a_wal_with_no_stamp_is_applied_to_its_store(host, gm, tmp_path):
    await host.close()
    with closing(sqlite3.connect(host.path, isolation_level=None)) as earlier_version:
        earlier_version.execute("UPDATE rooms SET seq = 7")
        store = as_if_killed(host.path, tmp_path / "killed")
    start_and_stop(store)
    assert seqs(store) == [7]


async def test_the_advice_for_a_store_that_lacks_its_last_page_works(host, gm, tmp_path):
    await host.close()
    host.sql("INSERT INTO probe VALUES (9, zeroblob(50000))")
    damaged = host.path.read_bytes()[:-4096]
    host.path.write_bytes(damaged)
    advice = failure("serve", "--port", "0", "--store", host.path).split("`")[1]
    words = {"ROOM": "Friday", "FILE": tmp_path / "friday.json"}
    command = [words.get(word, word) for word in shlex.split(advice)[1:]]
    assert "Exported" in tablewire(*command).stdout
    assert "is damaged" in failure("backup", tmp_path / "copy", "--store", host.path)
    assert host.path.read_bytes() == damaged
    assert not wal_of(host.path).exists()
    assert "Imported" in tablewire("import", words["FILE"]).stdout


async def test_a_room_gets_its_turn_between_the_writes_of_another_process(host, gm):
    with holding_the_write_lock(host.path, 0.02):
        for _ in range(10):
            await gm.do("end_round")
    assert gm.seq == 11


async def test_nothing_is_written_while_another_process_has_the_lock(start_host, monkeypatch):
    monkeypatch.setattr("tablewire.server.store.sqlite.file.BUSY_SECONDS", 0.1)
    host = await start_host()
    with holding_the_write_lock(host.path), pytest.raises(StoreError, match="has locked the file"):
        await host.store.ping()
    await host.store.ping()
