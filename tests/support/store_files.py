"""Handling a SQLite store's files as a host or a crash would."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from tablewire.server.store.sqlite.file import copy_file


def cp(source, target):
    """In another process, since closing a file drops the locks that SQLite has on it in this."""
    code = "import shutil, sys; shutil.copyfile(*sys.argv[1:])"
    subprocess.run([sys.executable, "-S", "-c", code, source, target], check=True)


def wal_of(store):
    return store.with_name(f"{store.name}-wal")


def as_if_killed(store, folder):
    """Copy an open, idle store and its WAL, which are what `kill -9` would leave."""
    folder.mkdir()
    copy = folder / store.name
    cp(store, copy)
    cp(wal_of(store), wal_of(copy))
    return copy


def back_up(store, target):
    with target.open("wb") as file:
        copy_file(store, file, target.parent)
    return target


def seqs(store):
    """Check the store, and give each room's seq."""
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return [seq for (seq,) in db.execute("SELECT seq FROM rooms ORDER BY seq")]
