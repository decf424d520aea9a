"""Handling a SQLite store's files as a host or a crash would."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from tablewire.server.store.sqlite.file import copy_file, open_file


def cp(source, target):
    """In another process, since closing a file drops the locks that SQLite has on it in this."""
    code = "import shutil, sys; shutil.copyfile(*sys.argv[1:])"
    subprocess.run([sys.executable, "-S", "-c", code, source, target], check=True)


def write_into(file, start, content, *, cut=False):
    """In another process, as `cp` is. With `cut`, the file ends where the content does."""
    code = "import sys; f = open(sys.argv[1], 'r+b'); f.seek(int(sys.argv[2]))"
    code += "; f.truncate(f.tell() + int(sys.argv[3]))" * cut
    code += "; f.write(sys.stdin.buffer.read()); f.close()"
    command = [sys.executable, "-S", "-c", code, file, str(start), str(len(content))]
    subprocess.run(command, input=content, check=True)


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


def start_and_stop(store):
    open_file(store, writing=True).close()


# Writes with no pause, holding the store for a while each time, until it is killed.
BUSY_WRITER = """
import sys, time
from pathlib import Path
from tablewire.server.store.sqlite.lock import WriteLock

lock = WriteLock(Path(sys.argv[1]), 60)
while True:
    with lock:
        print(end="x", flush=True)
        time.sleep(float(sys.argv[2]))
"""


@contextmanager
def holding_the_write_lock(store, seconds_at_a_time=60):
    command = [sys.executable, "-c", BUSY_WRITER, store, str(seconds_at_a_time)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as other:
        try:
            assert other.stdout.read(1) == b"x"
            yield
        finally:
            other.kill()
