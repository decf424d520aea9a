"""`backup`, `export` and `import`."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablewire.server.cli import main
from tablewire.server.exports.reading import Export
from tablewire.server.store.records import FORMAT
from tablewire.server.store.sqlite import histories
from tests.support.command import COMMAND, failure, tablewire
from tests.support.sockets import Host, Room, hit
from tests.support.stores import long_format_1_export, whole_room

EXPORT = Path(__file__).parents[2] / "hosting" / "format-1" / "soc.json"


async def run(*args, **options):
    result = await asyncio.to_thread(tablewire, *args, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def imported(file, place, *flags):
    return CliRunner().invoke(main, ["import", str(file), "--store", str(place), *flags])


async def test_a_room_moves_whole_to_either_store_and_back(either_place, start_host, tmp_path):
    old, file = Host(tmp_path / "old.sqlite3"), tmp_path / "friday.json"
    await old.start()
    room = await old.room()
    gm, ann = await room.gm(), await room.player("Zoë 🎲", join_key="hers")
    await gm.do("add_character", name="Ada", id="ada", visibility="hidden")
    landed = await gm.ask(hit("k"))
    history = [await client.history() for client in (gm, ann)]
    file.write_text(await run("export", "friday", "--store", old.path), "utf-8")
    assert await run("export", "friday", "--store", old.path, "-o", "-") == file.read_text("utf-8")
    assert (await gm.ask(hit("later", 1)))["type"] == "ack"
    await old.close()

    new = await start_host()
    assert "Imported “Friday”" in await run("import", file, "--store", either_place)
    await run("export", room.id, "--store", either_place, "--out", tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == file.read_bytes()
    room = room.through(new)
    gm, again = await room.gm(), await room.player("Zoë", join_key="hers")
    assert (again.seat, gm.health()) == (ann.seat, 2)
    assert [await client.history() for client in (gm, again)] == history
    assert await gm.ask(hit("k")) == landed | {"duplicate": True}
    await gm.do("undo", seq=landed["seq"])
    assert gm.health() == 5


@pytest.mark.slow
async def test_import_overwrites_only_when_asked_and_live_clients_follow(host, room, gm, tmp_path):
    file = tmp_path / "friday.json"
    await run("export", "Friday", "--store", host.path, "-o", file)
    await gm.ask(hit("k"))
    before = await whole_room(host.path, room.id)
    assert "--replace" in await asyncio.to_thread(failure, "import", file, "--store", host.path)
    assert await whole_room(host.path, room.id) == before
    await run("import", file, "--store", host.path, "--replace")
    assert await gm.farewell() == ("unavailable", 1013)
    assert (await room.gm()).health() == 10


async def test_a_backup_taken_in_mid_play_has_all_that_was_acknowledged(host, room, gm, tmp_path):
    copy = Host(tmp_path / "backup.sqlite3")
    for _ in range(20):
        await gm.do("end_round")
    acknowledged = gm.seq
    backing_up = asyncio.create_task(run("backup", copy.path, "--store", host.path))
    while not backing_up.done():
        await gm.do("end_round")
    assert "1 room to" in await backing_up
    assert [path.name for path in tmp_path.glob("*backup*")] == [copy.path.name]
    assert os.name != "posix" or copy.path.stat().st_mode & 0o077 == 0
    await copy.start()
    restored = await room.through(copy).gm()
    await copy.close()
    assert acknowledged <= restored.seq <= gm.seq
    assert restored.state["clock"]["round"] == restored.seq == len(copy.sql("SELECT seq FROM log"))


async def test_no_file_is_written_over_unasked_and_the_store_never(host, room, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    for command in (["backup"], ["export", "Friday", "--out"]):
        assert "--force" in failure(*command, notes, "--store", host.path)
        assert "store itself" in failure(*command, host.path, "--force", "--store", host.path)
        assert "no such file" in failure(*command, notes, "--force", "--store", tmp_path / "lost")
    assert (notes.read_text(), (tmp_path / "lost").exists()) == ("mine", False)
    assert "Cannot write" in failure("backup", tmp_path / "lost" / "x", "--store", host.path)
    assert "did you mean Friday" in failure("export", "Fryday", "--store", host.path)
    assert f"rooms are “Friday” ({room.id})." in failure("export", "x", "--store", host.path)
    await run("backup", notes, "--force", "--store", host.path)


async def test_a_damaged_room_leaves_no_export_that_looks_whole(host, gm, tmp_path):
    host.sql("UPDATE log SET events = x'5b'")
    line = failure("export", "Friday", "--store", host.path, "-o", tmp_path / "out.json")
    assert "seq 1 is damaged" in line
    assert "--salvage" in line
    assert not list(tmp_path.glob("*.json"))


async def test_salvage_keeps_the_state_and_all_the_history_that_can_be_read(
    host, room, gm, tmp_path
):
    blows = [await gm.ask(hit(f"k{number}", 1)) for number in range(4)]
    host.sql("UPDATE log SET events = x'5b' WHERE seq = 3")
    host.sql("DELETE FROM log WHERE seq = 4")
    file = tmp_path / "out.json"
    flags = ["--salvage", "--store", host.path, "-o", file]
    result = await asyncio.to_thread(tablewire, "export", "Friday", *flags)
    assert "2 of its 5 log entries" in result.stderr
    await run("import", file, "--store", host.path, "--replace")
    gm = await room.gm()
    kinds = [event["kind"] for event in (await gm.history())["events"]]
    assert (gm.health(), kinds) == (6, ["character_added", "damage", "history_lost", "damage"])
    assert (await gm.act("undo", seq=blows[0]["seq"]))["code"] == "stale"
    await gm.do("undo", seq=blows[-1]["seq"])
    assert gm.health() == 7


async def test_a_room_with_a_name_that_is_now_blank_still_imports(start_host, tmp_path):
    file = tmp_path / "old.json"
    file.write_bytes(EXPORT.read_bytes().replace(b'"Wren"', b'"\\u200b"'))
    await run("import", file, "--store", tmp_path / "rooms.sqlite3")
    made = json.loads(EXPORT.with_name("seen.json").read_bytes())["soc"]["made"]
    gm = await Room(await start_host(), made).gm()
    await gm.ask(hit("k", 1, "wren"))
    assert (gm.state["characters"]["wren"]["name"], gm.health("wren")) == ("\u200b", 1)


def edited(change):
    document = json.loads(EXPORT.read_bytes())
    change(document)
    return json.dumps(document).encode()


BAD_FILES = {
    "it is empty": lambda: b"",
    "not a Tablewire export": lambda: b'{"name": "Goblin", "type": "npc"}',
    "it is not a Tablewire": lambda: b"PK\x03\x04\xff\xfe" * 50,
    "a whole store": lambda: EXPORT.with_name("rooms.sqlite3").read_bytes(),
    "not valid JSON": lambda: EXPORT.read_bytes().replace(b'{"seq":3,', b"{seq:3,"),
    "it is damaged": lambda: EXPORT.read_bytes() * 2,
    "upgrade Tablewire": lambda: edited(lambda d: d.update(version=FORMAT + 1)),
    "chess, is not installed": lambda: edited(lambda d: d["room"].update(system="chess")),
    "control characters": lambda: edited(lambda d: d["room"].update(name="\x1b[2J")),
    "name must be": lambda: EXPORT.read_bytes().replace(b'"Wren"', b'"\\u001b[2J"'),
    "do not match its seats": lambda: edited(lambda d: d["keys"]["seats"].popitem()),
    "its state is damaged": lambda: edited(lambda d: d["parts"][-1].update(value=[])),
    "from seq 2 to 4": lambda: edited(lambda d: d["log"].pop(2)),
    "and should have": lambda: edited(lambda d: d["log"].pop()),
    "nests more than 64 levels": lambda: edited(lambda d: d.update(keys=0)).replace(
        b'"keys": 0', b'"keys":' + b'{"a":' * 30_000 + b"0" + b"}" * 30_000
    ),
    "a text or a gap of over 4 MiB": lambda: edited(
        lambda d: d["log"][4]["args"].update(name="a" * 5 * 2**20)
    ),
    "entry 5 of its log": lambda: edited(lambda d: d["log"][4].update(effect={})),
}


@pytest.mark.slow
@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_named_for_what_it_is_and_changes_nothing(tmp_path, cause):
    store, file = tmp_path / "rooms.sqlite3", tmp_path / "bad.json"
    assert imported(EXPORT, store).exit_code == 0
    before = store.read_bytes()
    file.write_bytes(BAD_FILES[cause]())
    result = imported(file, store, "--replace")
    (line,) = result.output.splitlines()
    assert (result.exit_code, cause in line) == (1, True), line
    assert store.read_bytes() == before


def test_an_import_that_runs_out_of_memory_says_so_and_blames_no_damage(tmp_path, monkeypatch):
    def exhaust(_):
        raise MemoryError

    monkeypatch.setattr("tablewire.server.exports.reading.check_events", exhaust)
    result = imported(EXPORT, tmp_path / "rooms.sqlite3")
    (line,) = result.output.splitlines()
    assert (result.exit_code, "not enough memory" in line) == (1, True)
    assert not list(tmp_path.iterdir())


def test_a_file_cut_anywhere_is_said_to_be_cut_short(tmp_path):
    content, file = EXPORT.read_bytes().rstrip(), tmp_path / "cut.json"
    inside_an_arrow = content.index("→".encode()) + 1
    for length in (1, 20, inside_an_arrow, *range(len(content) - 1, 0, -len(content) // 40)):
        file.write_bytes(content[:length])
        assert "cut short" in imported(file, tmp_path / "rooms.sqlite3").output, length
    assert not (tmp_path / "rooms.sqlite3").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="It sends itself a signal")
def test_ctrl_c_while_an_import_is_written_leaves_nothing(either_place, monkeypatch):
    stored_log = Export.stored_log

    def interrupted(export, spool):
        for entry in stored_log(export, spool):
            if entry.seq == 5:
                signal.raise_signal(signal.SIGINT)
            yield entry

    monkeypatch.setattr(histories, "ROWS_A_TRANSACTION", 4)
    monkeypatch.setattr(Export, "stored_log", interrupted)
    assert "Aborted" in imported(EXPORT, either_place).output
    room = json.loads(EXPORT.read_bytes())["room"]["id"]
    assert asyncio.run(whole_room(either_place, room)) == (None, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_that_an_editor_has_saved_imports_the_same(tmp_path, encoding):
    document, file = json.loads(EXPORT.read_bytes()), tmp_path / "saved.json"
    text = json.dumps(dict(reversed(document.items())), indent=2, ensure_ascii=False)
    file.write_text(text, encoding, newline="\r\n")
    stores = [tmp_path / "one", tmp_path / "other"]
    assert [imported(*pair).exit_code for pair in zip((EXPORT, file), stores, strict=True)] == [
        0,
        0,
    ]
    one, other = (asyncio.run(whole_room(store, document["room"]["id"])) for store in stores)
    assert one == other


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal")
@pytest.mark.slow
def test_a_long_room_shows_a_progress_bar_at_a_terminal(tmp_path):
    def at_a_terminal(*args):
        ours, theirs = os.openpty()
        command = [*COMMAND, *args, "--store", "rooms"]
        with subprocess.Popen(command, cwd=tmp_path, stdout=theirs, stderr=theirs):
            os.close(theirs)
            shown = b""
            with os.fdopen(ours, "rb", buffering=0) as screen, suppress(OSError):
                while data := screen.read(4096):
                    shown += data
        return shown.decode()

    (tmp_path / "long.json").write_text(json.dumps(long_format_1_export(2500)))
    assert re.search(r"Importing .* 100%", at_a_terminal("import", "long.json"))
    room = json.loads(EXPORT.read_bytes())["room"]
    assert re.search(r"Exporting .* 100%", at_a_terminal("export", room["id"]))
    again = tmp_path / f"{room['name'].replace(' ', '-')}.json"
    exported = json.loads(again.read_bytes())["log"]
    original = long_format_1_export(2500)["log"]
    assert [(e["seq"], e["args"]) for e in exported] == [(e["seq"], e["args"]) for e in original]
