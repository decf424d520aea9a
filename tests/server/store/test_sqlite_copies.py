"""Copies that look much like the store, put over it between one look at its files and the next."""

import sqlite3
import sys
from contextlib import closing, suppress

import pytest

from tablewire.server.store.errors import StoreError
from tablewire.server.store.sqlite import connections
from tablewire.server.store.sqlite.file import open_file
from tests.server.store.test_sqlite_checkpoints import reading
from tests.support.store_files import cp, seqs, start_and_stop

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


def test_an_earlier_state_that_comes_back_through_sqlite_raises_no_alarm(
    host, db, served_copy, monkeypatch
):
    monkeypatch.setattr(connections, "CHECKPOINT_BYTES", 0)
    for _ in range(3):
        act(db)
    with closing(sqlite3.connect(served_copy)) as copy, closing(sqlite3.connect(host.path)) as into:
        copy.backup(into)
    for _ in range(3):
        act(db)
    db.close()
    assert seqs(host.path) == [4]
