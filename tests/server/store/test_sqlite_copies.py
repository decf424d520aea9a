"""Copies that look much like the store, put over it between one look at its files and the next."""

import sqlite3
import sys
from contextlib import closing, suppress

import pytest

from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite import connections
from tablewire.server.store.sqlite.file import open_file
from tests.server.store.test_sqlite_checkpoints import reading
from tests.support.store_files import cp, seqs, start_and_stop, wal_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows moves no open file")


@pytest.fixture
async def stopped_copy(host, gm, tmp_path):
    await host.close()
    cp(host.path, tmp_path / "stopped")
    return tmp_path / "stopped"


@pytest.fixture
def db(host, stopped_copy):
    """The store at seq 1, with no thread that would look at its files unasked."""
    with closing(open_file(host.path, writing=True)) as db:
        yield db


@pytest.fixture
def served_copy(host, db, tmp_path):
    cp(host.path, tmp_path / "served")
    return tmp_path / "served"


def look(db):
    db.check_files()
    db.maintain()


def act(db):
    db.execute("UPDATE rooms SET seq = seq + 1")
    look(db)


def back_up_by_sqlite(source, target):
    """What `.backup` and `.restore` do in the `sqlite3` program."""
    with closing(sqlite3.connect(source)) as db, closing(sqlite3.connect(target)) as copy:
        db.backup(copy)


def check_is_refused_and_left_whole(db, store, copy):
    with pytest.raises(StoreError, match="copied over it"):
        db.check_files()
    db.maintain()
    db.close()
    assert store.read_bytes() == copy.read_bytes()
    start_and_stop(store)
    assert seqs(store) == seqs(copy)


@pytest.mark.parametrize("mode", ["PASSIVE", "TRUNCATE"])
@pytest.mark.parametrize("made", ["stopped_copy", "served_copy"])
@pytest.mark.parametrize("next_comes", ["a look", "an action"])
def test_a_copy_put_back_just_after_a_checkpoint_is_noticed(
    host, db, request, mode, made, next_comes
):
    copy = request.getfixturevalue(made)
    act(db)
    host.sql(f"PRAGMA wal_checkpoint({mode})")
    cp(copy, host.path)
    if next_comes == "an action":
        db.execute("UPDATE rooms SET seq = 9")
    else:
        with suppress(StoreError):
            look(db)
    check_is_refused_and_left_whole(db, host.path, copy)


@pytest.mark.parametrize("maker", ["the server", "another program"])
def test_a_copy_put_back_while_a_reader_holds_up_a_checkpoint_is_noticed(
    host, db, served_copy, monkeypatch, maker
):
    db.execute("INSERT INTO probe VALUES (9, x'00')")
    with reading(host.path):
        act(db)
        if maker == "the server":
            monkeypatch.setattr(connections, "CHECKPOINT_BYTES", 0)
        else:
            host.sql("PRAGMA wal_checkpoint")
        for _ in range(3):
            act(db)
        cp(served_copy, host.path)
    check_is_refused_and_left_whole(db, host.path, served_copy)


@pytest.mark.parametrize("since", ["SELECT 1", "INSERT INTO probe VALUES (9, zeroblob(50000))"])
@pytest.mark.parametrize("checkpoint", [False, True], ids=["same wal", "next wal"])
def test_a_backup_that_sqlite3_has_made_many_times_is_noticed(
    host, db, tmp_path, since, checkpoint
):
    nightly = tmp_path / "nightly"
    ((schema_changes,),) = host.sql("PRAGMA schema_version")
    for _ in range(schema_changes + 1):
        back_up_by_sqlite(host.path, nightly)
    act(db)
    if checkpoint:
        host.sql("PRAGMA wal_checkpoint")
        look(db)
    host.sql(since)
    cp(nightly, host.path)
    check_is_refused_and_left_whole(db, host.path, nightly)


def test_an_old_stamp_from_a_change_that_is_not_committed_raises_no_alarm(host, db):
    """As when a long VACUUM has written the stamp's page, and not yet the first."""
    host.sql("VACUUM")
    host.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    with closing(sqlite3.connect(host.path, isolation_level=None)) as other:
        other.execute("PRAGMA cache_size = 1")
        other.execute("BEGIN")
        other.execute("UPDATE stamp SET id = 2")
        other.execute("INSERT INTO probe VALUES (9, zeroblob(500000))")
        assert b"Tablewire stamp" in wal_of(host.path).read_bytes()
        db.check_files()


def test_an_earlier_state_that_comes_back_through_sqlite_raises_no_alarm(
    host, db, served_copy, monkeypatch
):
    monkeypatch.setattr(connections, "CHECKPOINT_BYTES", 0)
    for _ in range(3):
        act(db)
    back_up_by_sqlite(served_copy, host.path)
    for _ in range(3):
        act(db)
    db.close()
    assert seqs(host.path) == [4]
