"""Checkpoints, ours and other programs', change a store's file and must raise no alarm."""

import sqlite3
import sys
import threading
from contextlib import ExitStack, closing, contextmanager

import pytest

from tablewire.server.http import health
from tablewire.server.store.sqlite import connections, writer
from tablewire.server.store.sqlite.lock import WriteLock
from tests.support.sockets import until
from tests.support.store_files import (
    as_if_killed,
    holding_the_write_lock,
    seqs,
    start_and_stop,
    wal_of,
    write_into,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows moves no open file")

PAGE_BYTES = 4096


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(health, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(writer, "IDLE_SECONDS", 0.01)


class LockOfSeparateProcesses(WriteLock):
    """Servers that share a test's process take turns, as they would in two."""

    turn = threading.Lock()

    def __enter__(self):
        with ExitStack() as on_failure:
            on_failure.enter_context(self.turn)
            super().__enter__()
            on_failure.pop_all()

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self.turn.release()


@contextmanager
def reading(store):
    """No checkpoint copies what is committed meanwhile."""
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.execute("BEGIN")
        db.execute("SELECT * FROM rooms").fetchall()
        yield


@pytest.mark.slow
async def test_checkpoints_by_anyone_raise_no_alarm_then_or_after_a_crash(
    start_host, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(connections, "CHECKPOINT_BYTES", 60_000)
    monkeypatch.setattr(connections, "WriteLock", LockOfSeparateProcesses)
    hosts = [await start_host(), await start_host()]
    gms = [await (await host.room()).gm() for host in hosts]
    others = ["PRAGMA wal_checkpoint", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)", "SELECT 1"]
    for number, statement in enumerate(others, 1):
        for gm in gms * 5:
            await gm.do("end_round")
        hosts[0].sql(statement)
        assert [(await host.http("/healthz"))[0] for host in hosts] == [200, 200]
        with holding_the_write_lock(hosts[0].path):
            store = as_if_killed(hosts[0].path, tmp_path / f"killed {number}")
        start_and_stop(store)
        assert seqs(store) == [5 * number] * 2
    assert "Nothing is being stored" not in caplog.text
    assert not list(tmp_path.rglob("*-replaced-*"))


async def test_play_goes_on_at_each_page_of_the_checkpoint_after_a_vacuum(host, gm, tmp_path):
    host.sql("VACUUM")
    checkpointed = as_if_killed(host.path, tmp_path / "checkpointed")
    assert seqs(checkpointed) == [1]
    pages = checkpointed.read_bytes()
    for start in range(0, len(pages), PAGE_BYTES):
        write_into(host.path, start, pages[start : start + PAGE_BYTES])
        assert (await host.http("/healthz"))[0] == 200
        await gm.do("end_round")
    await host.close()
    assert seqs(host.path) == [1 + len(pages) // PAGE_BYTES]


@pytest.mark.parametrize(
    "later",
    ["INSERT INTO probe VALUES (9, zeroblob(50000))", "UPDATE stamp SET id = 2"],
    ids=["first page held back", "stamp held back"],
)
async def test_play_goes_on_when_a_reader_holds_back_the_checkpoint_after_a_vacuum(host, gm, later):
    host.sql("VACUUM")
    with reading(host.path):
        host.sql(later)
        host.sql("UPDATE stamp SET id = 1")
        ((_, frames, copied),) = host.sql("PRAGMA wal_checkpoint")
        assert 0 < copied < frames
        await gm.do("end_round")
    assert (await host.http("/healthz"))[0] == 200
    await host.close()
    assert seqs(host.path) == [2]


@pytest.mark.parametrize("statement", ["SELECT 1", "VACUUM"])
async def test_half_a_copy_of_an_earlier_file_is_not_taken_for_a_checkpoint(
    host, room, gm, tmp_path, statement, caplog
):
    await host.close()
    earlier = host.path.read_bytes()
    await host.start()
    host.sql(statement)
    write_into(host.path, 0, earlier[: 2 * PAGE_BYTES], cut=True)
    assert (await host.http("/healthz"))[0] == 503
    await until(lambda: "another program is writing over the file" in caplog.text)
    write_into(host.path, 0, earlier)
    await until(lambda: "restart to use that one" in caplog.text)
    await host.close()
    assert host.path.read_bytes() == earlier


async def test_damage_is_not_taken_for_a_checkpoint(host, gm, caplog):
    host.sql("INSERT INTO probe VALUES (9, zeroblob(50000))")
    ((page,),) = host.sql("SELECT rootpage FROM sqlite_master WHERE name = 'stamp'")
    write_into(host.path, (page - 1) * PAGE_BYTES, bytes(PAGE_BYTES))
    assert (await host.http("/healthz"))[0] == 503
    assert "or has damaged it" in caplog.text


async def test_the_wal_does_not_grow_without_end(start_host, monkeypatch):
    monkeypatch.setattr(connections, "CHECKPOINT_BYTES", 60_000)
    host = await start_host()
    gm = await (await host.room()).gm()
    for _ in range(50):
        await gm.do("end_round")
    assert wal_of(host.path).stat().st_size < 120_000
