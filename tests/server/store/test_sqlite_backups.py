"""Daily backups, the backup before a migration, and `tablewire restore`."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date

import pytest

from tablewire.server.store.errors import StoreError
from tablewire.server.store.records import FORMAT
from tablewire.server.store.sqlite import daily_backups
from tablewire.server.store.sqlite import file as sqlite_file
from tablewire.server.store.sqlite.daily_backups import back_up_day, backing_up_daily
from tests.support.command import failure, serving, tablewire
from tests.support.sockets import Host, until
from tests.support.store_files import as_if_killed, back_up, seqs, wal_of


def backups(store):
    return sorted(store.parent.glob(f"{store.name}-backups/*"))


def back_up_on(store, days, keep=3):
    for day in days:
        back_up_day(store, date(2030, 1, day), keep)
    return [int(backup.stem[-2:]) for backup in backups(store)]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


async def test_each_day_has_one_backup_and_the_oldest_go(host, gm):
    assert back_up_on(host.path, range(1, 6)) == [3, 4, 5]
    await gm.do("end_round")
    assert back_up_on(host.path, [5, 6]) == [4, 5, 6]
    assert [seqs(backup) for backup in backups(host.path)] == [[1], [1], [2]]


async def test_a_damaged_or_new_store_drops_no_backup_of_the_good_one(host, gm):
    back_up_on(host.path, [1, 2, 3])
    await host.close()
    host.sql("INSERT INTO probe VALUES (9, zeroblob(50000))")
    os.truncate(host.path, host.path.stat().st_size - 4096)
    with pytest.raises(StoreError, match="is damaged"):
        back_up_on(host.path, [4])
    host.path.unlink()
    await host.start()
    assert back_up_on(host.path, [5]) == [1, 2, 3]
    await host.room()
    assert back_up_on(host.path, range(6, 11)) == [1, 2, 3, 8, 9, 10]


async def test_a_failed_backup_is_logged_and_tried_again(host, gm, caplog, monkeypatch):
    monkeypatch.setattr(daily_backups, "CHECK_SECONDS", 0.01)
    in_the_way = host.path.with_name(f"{host.path.name}-backups")
    in_the_way.touch()
    async with backing_up_daily(host.path, 7):
        await until(lambda: "backup failed" in caplog.text)
        await gm.do("end_round")
        in_the_way.unlink()
        await until(lambda: any(backup.suffix for backup in backups(host.path)))
    assert seqs(backups(host.path)[0]) == [2]


async def test_a_backup_does_not_take_the_last_of_the_disk(host, gm, monkeypatch):
    monkeypatch.setattr(daily_backups, "SPARE_BYTES", 2**60)
    with pytest.raises(StoreError, match="MiB free"):
        back_up_on(host.path, [1])


@pytest.mark.slow
async def test_serve_backs_up_as_it_starts_unless_told_not_to(host, gm):
    with serving("--store", host.path, "--backups", "0") as server:
        assert "Backups:" not in server.banner
    assert not backups(host.path)
    with serving("--store", host.path):
        await until(lambda: any(backup.suffix for backup in backups(host.path)))
    assert seqs(backups(host.path)[0]) == [1]


# Has the store open and idle until its input ends, and then stores an action.
EARLIER_SERVER = """
import sqlite3, sys

db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("SELECT * FROM rooms").fetchall()
print(end="x", flush=True)
sys.stdin.read()
db.execute("UPDATE rooms SET seq = seq + 1")
db.close()
"""


class TestAMigration:
    @pytest.fixture
    async def store(self, host, gm, monkeypatch):
        """A store that is one format behind."""
        await host.close()
        monkeypatch.setattr(sqlite_file, "FORMAT", FORMAT + 1)
        monkeypatch.setattr(
            sqlite_file, "bring_up_to_date", lambda db: db.execute("UPDATE rooms SET seq = 9")
        )
        return host.path

    def test_comes_after_a_backup(self, store):
        sqlite_file.open_file(store, writing=True).close()
        (backup,) = backups(store)
        assert (seqs(backup), seqs(store)) == ([1], [9])

    def test_is_stopped_by_a_failed_backup(self, store):
        store.with_name(f"{store.name}-backups").touch()
        with pytest.raises(StoreError, match="could not first be backed up"):
            sqlite_file.open_file(store, writing=True)
        assert seqs(store) == [1]

    def test_is_refused_while_another_program_has_the_store_open(self, store):
        command = [sys.executable, "-S", "-c", EARLIER_SERVER, store]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
            assert other.stdout.read(1) == b"x"
            with pytest.raises(StoreError, match="has it open; stop that first"):
                sqlite_file.open_file(store, writing=True)
        assert (backups(store), seqs(store)) == ([], [2])
        sqlite_file.open_file(store, writing=True).close()
        assert seqs(store) == [9]

    def test_is_not_made_by_a_reader(self, store):
        sqlite_file.open_file(store, writing=False).close()
        assert (backups(store), seqs(store)) == ([], [1])


@pytest.fixture
async def backup(host, gm, tmp_path):
    """A backup at seq 1 of a store that is now at seq 2."""
    made = back_up(host.path, tmp_path / "backup.sqlite3")
    await gm.do("end_round")
    return made


async def test_restore_keeps_what_it_replaces_with_its_wal(host, room, backup, tmp_path):
    store = as_if_killed(host.path, tmp_path / "killed")
    assert "holds 1 room" in tablewire("restore", backup, "--store", store, stdin="y\n").stdout
    (kept,) = store.parent.glob(f"*-replaced-*/{store.name}")
    assert seqs(kept) == [2]
    restored = Host(store)
    await restored.start()
    assert (await room.through(restored).gm()).seq == 1
    await restored.close()


@pytest.mark.parametrize("left", ["only its wal", "a damaged file", "nothing"])
async def test_restore_needs_no_sound_store(host, backup, tmp_path, left):
    store = as_if_killed(host.path, tmp_path / "killed")
    store.unlink()
    if left == "a damaged file":
        store.write_bytes(b"x" * 5000)
    if left == "nothing":
        wal_of(store).unlink()
    assert "Restored" in tablewire("restore", backup, "--yes", "--store", store).stdout
    assert seqs(store) == [1]


async def test_restore_refuses_while_any_program_has_the_store_open(host, backup):
    command = ["restore", backup, "--yes", "--store", host.path]
    assert "has it open" in failure(*command)
    await host.close()
    with closing(sqlite3.connect(host.path)) as earlier_version:
        earlier_version.execute("SELECT * FROM rooms").fetchall()
        assert "has it open" in failure(*command)
    assert seqs(host.path) == [2]


async def test_restore_changes_nothing_unless_all_is_well(host, backup, tmp_path):
    store = as_if_killed(host.path, tmp_path / "killed")
    before = contents(store.parent)
    files = {
        "tablewire import": b'{"format": "tablewire-room"}',
        "not a Tablewire store": b"x" * 5000,
        "it is damaged": backup.read_bytes()[:-4096],
        "it is empty": b"",
    }
    for cause, content in files.items():
        (tmp_path / "given").write_bytes(content)
        assert cause in failure("restore", tmp_path / "given", "--yes", "--store", store)
    assert "no such file" in failure("restore", tmp_path / "missing", "--store", store)
    assert "the store itself" in failure("restore", store, "--store", store)
    assert "pg_dump" in failure("restore", backup, "--store", "postgresql://")
    assert tablewire("restore", backup, "--store", store, stdin="n\n").returncode == 1
    assert contents(store.parent) == before


# Ends as a kill would, just before the Nth change to a file's name.
KILLED_RESTORE = """
import itertools, os, sys
from pathlib import Path
from tablewire.server.store.sqlite.restoring import restore_file

steps = itertools.count()

def kill(event, _args):
    if event in ("os.link", "os.rename", "os.remove") and next(steps) == int(sys.argv[3]):
        os._exit(9)

sys.addaudithook(kill)
restore_file(Path(sys.argv[1]), Path(sys.argv[2]), print)
"""


@pytest.mark.slow
async def test_a_restore_killed_at_any_step_leaves_the_old_store_or_the_new(host, backup, tmp_path):
    outcomes = []
    for step in range(50):
        store = as_if_killed(host.path, tmp_path / f"killed {step}")
        command = [sys.executable, "-c", KILLED_RESTORE, backup, store, str(step)]
        status = subprocess.run(command, check=False).returncode  # noqa: ASYNC221
        sqlite_file.open_file(store, writing=True).close()
        outcomes.append((status, *seqs(store)))
        if outcomes[-1][1] == 1:
            assert [seqs(kept) for kept in store.parent.glob(f"*/{store.name}")] == [[2]]
        if status != 9:
            break
    assert set(outcomes) == {(9, 2), (9, 1), (0, 1)}
