"""Real trouble with a real SQLite file."""

import asyncio
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest

from tablewire.client import Lobby, connect
from tablewire.server.http import health
from tablewire.server.store.errors import StoreError
from tablewire.server.store.records import FORMAT
from tablewire.server.store.sqlite import file as sqlite_file
from tablewire.server.store.sqlite import watch
from tablewire.server.store.sqlite.store import SqliteStore
from tablewire.server.store.sqlite.writer import Writer
from tests.support.command import failure, serving
from tests.support.sockets import Host, hit


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(sqlite_file, "BUSY_SECONDS", 0.2)
    monkeypatch.setattr(health, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(watch, "SHM_SECONDS", 0)


@contextmanager
def locked(host):
    with closing(sqlite3.connect(host.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def moved_away(host, ending=""):
    path = host.path.with_name(host.path.name + ending)
    elsewhere = path.rename(path.with_name("elsewhere"))
    yield
    elsewhere.rename(path)


@contextmanager
def refusing_rows(host):
    host.sql("CREATE TRIGGER fail BEFORE INSERT ON log BEGIN SELECT RAISE(ABORT, 'no rows'); END")
    yield
    host.sql("DROP TRIGGER fail")


TROUBLES = {
    "has locked the file": locked,
    "has been moved": moved_away,
    "its -wal has been moved": lambda host: moved_away(host, "-wal"),
    "its -shm has been moved": lambda host: moved_away(host, "-shm"),
    "no rows": refusing_rows,
}


@pytest.mark.parametrize("cause", TROUBLES)
async def test_trouble_is_named_nothing_is_acknowledged_and_play_resumes(start_host, caplog, cause):
    host = await start_host(sweep_seconds=3600)
    room = await host.room()
    gm = await room.gm()
    await gm.do("add_character", name="Ada", id="ada")
    goblins = hit("k") | {"action": "add_character", "args": {"name": "Goblin", "count": 20}}
    with TROUBLES[cause](host):
        await gm.send(goblins)
        assert await gm.farewell() == ("unavailable", 1013)
        assert (gm.seq, len(gm.of_type("ack"))) == (1, 1)
        assert cause in caplog.text
        assert [(await host.http("/healthz"))[0] for _ in range(3)] == [503] * 3
    assert (await host.http("/healthz"))[0] == 200
    gm = await room.gm()
    assert (await gm.ask(goblins))["seq"] == 2
    assert len(gm.state["characters"]) == 21
    assert host.sql("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(
    ("setting", "usual", "cause"),
    [("max_page_count", 10**6, "the disk is full"), ("query_only", 0, "is read-only")],
)
async def test_a_write_that_sqlite_refuses_is_named_and_can_be_made_later(
    tmp_path, setting, usual, cause
):
    """Permissions do not bind root, nor a file that is open, so SQLite is told to refuse."""
    path = tmp_path / "rooms.sqlite3"
    writer = Writer(sqlite_file.open_file(path, writing=True), path)

    def write(db):
        return db.execute("INSERT INTO probe VALUES (9, zeroblob(100000))").rowcount

    try:
        await writer.run(lambda db: db.execute(f"PRAGMA {setting} = 1").fetchall())
        with pytest.raises(StoreError, match=cause):
            await writer.run(write, writes=True)
        assert writer.last_write_failed
        await writer.run(lambda db: db.execute(f"PRAGMA {setting} = {usual}").fetchall())
        assert await writer.run(write, writes=True) == 1
        assert not writer.last_write_failed
    finally:
        await writer.close()


@pytest.mark.slow
@pytest.mark.skipif(
    sys.platform != "linux", reason="Only Linux can limit a running process's files"
)
async def test_when_the_system_refuses_writes_a_hit_waits_and_then_lands_once(home):
    import resource

    with serving("--host-key", "k") as server:
        probe = Host(home / "rooms.sqlite3")
        probe.port = int(server.port)
        links = await Lobby(f"http://127.0.0.1:{server.port}", "k").create_room("Friday", "soc")
        async with connect(links.gm) as gm:
            await gm.act("add_character", name="Ada", id="ada")
            usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1, usual[1]))
            hitting = asyncio.create_task(gm.act("damage", targets=["ada"], amount=1))
            await gm.wait_for(lambda _: not gm.online)
            assert (await probe.http("/healthz"))[0] == 503
            assert not hitting.done()
            assert probe.sql("SELECT seq FROM rooms") == [(1,)]
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
            assert (await hitting).seq == 2
            assert (await probe.http("/healthz"))[0] == 200
        server.kill()
        assert "the disk may be full" in server.stderr.read()


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("at", "data", "cause"),
    [
        (0, b"x" * 16, "its start is damaged"),
        (100, b"\xff" * 900, "the file is damaged"),
        # The header's write version: past 2, SQLite opens a file for reading only.
        (18, b"\x03", "read-only"),
        (60, (FORMAT + 1).to_bytes(4), "upgrade Tablewire"),
    ],
    ids=["header", "schema", "read-only", "newer"],
)
async def test_a_file_that_cannot_be_served_gets_one_line_and_stays_as_it_is(
    host, gm, at, data, cause
):
    await host.close()
    overwrite(host.path, at, data)
    before = host.path.read_bytes()
    assert cause in failure("serve", "--port", "0", "--store", host.path)
    assert host.path.read_bytes() == before


async def test_a_locked_file_is_named_at_the_start(host):
    with locked(host), pytest.raises(StoreError, match="has locked the file"):
        SqliteStore(host.path)


async def test_a_damaged_page_costs_only_the_room_that_is_on_it(host, room, gm, caplog):
    # A sheet this big spills on to pages of its own, which hold nothing of another room.
    skills = {f"{number:080}": 1 for number in range(50)}
    sheet = {"skills": skills, "gear": dict.fromkeys(skills, "intact")}
    await gm.do("add_character", name="Bram", sheet=sheet)
    others = [await host.room() for _ in range(3)]
    await host.close()
    content = host.path.read_bytes()
    for start in range(4096, len(content), 4096):
        if content[start] == 0 and b"0" * 70 in content[start : start + 4096]:
            overwrite(host.path, start, b"\x7f" * 4)
    await host.start()
    hellos = [await each.hello(each.made["gm_token"]) for each in (room, *others)]
    assert await hellos[0].farewell() == ("unavailable", 1013)
    assert "the file is damaged" in caplog.text
    for other in hellos[1:]:
        assert (await other.do("end_round"))["seq"] == 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE rooms SET system = 'chess'", "chess, is not installed"),
        ("UPDATE parts SET value = x'7b'", "cannot be read"),
        ("UPDATE keys SET value = x'7b7d'", "cannot be read"),
    ],
)
async def test_a_room_that_cannot_be_loaded_says_why_and_stays_as_it_is(host, room, damage, cause):
    host.sql(damage)
    parts = host.sql("SELECT * FROM parts")
    client = await room.hello(room.made["gm_token"])
    assert await client.farewell() == ("unavailable", 1013)
    assert cause in client.frames[0]["message"]
    assert host.sql("SELECT * FROM parts") == parts
    await (await (await host.room()).gm()).do("end_round")


async def test_another_programs_database_is_refused_unharmed(tmp_path):
    path = tmp_path / "other.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="other program"):
        SqliteStore(path)
    assert path.read_bytes() == before
