"""`tablewire play` as a process, reading a file or a pipe."""

import asyncio
import subprocess

import pytest

from tests.support.command import COMMAND


@pytest.fixture(params=["file", "pipe"])
def play(request, tablewire_room, tmp_path):
    async def play(script):
        command = [*COMMAND, "play", str(tablewire_room.links.gm)]
        if request.param == "file":
            (tmp_path / "script.txt").write_bytes(script)
            command, script = [*command, "--script", tmp_path / "script.txt"], b""
        result = await asyncio.to_thread(
            subprocess.run, command, input=script, capture_output=True, timeout=60
        )
        return result.returncode, result.stderr.decode().splitlines()

    return play


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Иван", "cp1251"),
        # In UTF-16, Њ holds the byte of a newline.
        ("Њего", "utf-16"),
        ("Zoë", "cp1252"),
        ("Иван", "utf-8-sig"),
        ("Њего", "utf-16-le"),
        ("Њего", "utf-16-be"),
        ("Њего", "utf-32"),
    ],
)
async def test_a_script_runs_however_it_was_saved(tablewire_room, play, name, encoding):
    script = f"add character {name}\r\ndamage {name} 2\r\n"
    assert await play(script.encode(encoding)) == (0, [])
    (who,) = (await tablewire_room.gm()).state["characters"].values()
    assert (who["name"], who["bar"]["value"]) == (name, 3)


@pytest.mark.slow
async def test_a_line_of_a_megabyte_is_refused_by_its_number(play):
    script = b"# one\n\ndamage " + b"ada " * 250_000 + b"3\n"
    assert await play(script) == (1, ["Error: line 3: A line can have at most 50,000 characters."])


@pytest.mark.slow
async def test_input_with_no_end_of_line_is_not_read_without_limit(play):
    message = "Error: A script can have at most 4 MiB, and a line 50,000 characters."
    assert await play(b"x" * 5_000_000) == (1, [message])
