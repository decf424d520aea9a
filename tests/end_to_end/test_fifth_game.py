"""The tutorial's game, installed as a package of its own."""

import os
import re
import subprocess
import sys

import pytest

from tablewire.client import connect
from tablewire.client.testing import ThrowawayServer, stub_room
from tablewire.protocol import BadArgs, Unavailable
from tests.reference import DOCS

PACKAGE = DOCS / "fifth-game"


def python(*args, **options):
    result = subprocess.run(
        [sys.executable, "-m", *args], capture_output=True, encoding="utf-8", timeout=300, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    python("pip", "install", *offline, "--target", site, PACKAGE)
    return str(site)


def test_the_tutorial_shows_the_whole_package():
    page = (DOCS / "adding-a-game.md").read_text("utf-8")
    for language, name in [("python", "hitpoints.py"), ("toml", "pyproject.toml")]:
        blocks = re.findall(rf"```{language}\n(.*?)```", page, re.S)
        assert "\n\n".join(blocks) == (PACKAGE / name).read_text("utf-8")


async def test_it_is_played_over_a_socket_and_survives_being_uninstalled(
    site, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", site)
    with ThrowawayServer(tmp_path) as server:
        async with stub_room(server.address, server.host_key, "hitpoints") as room:
            gm, ann = await room.gm(), await room.player("Ann")
            await gm.act("add_character", name="Troll", id="troll", sheet={"max_hp": 37, "temp": 3})
            with pytest.raises(BadArgs, match="did you mean amount"):
                await gm.act("damage", targets=["troll"], amuont=1)
            await gm.act("damage", targets=["troll"], amount=40)
            for _ in range(3):
                await gm.act("end_round")
                fatal = await gm.act("death_save", actor="troll", roll=2)
            await room.settle()
            assert ann.state["characters"]["troll"]["health_word"] == "dead"
            assert "sheet" not in str(ann.frames)
            assert "Troll takes damage." in str(ann.frames)

        monkeypatch.delenv("PYTHONPATH")
        await server.restart()
        with pytest.raises(Unavailable, match="hitpoints, is not installed"):
            async with connect(room.links.gm):
                pass

        monkeypatch.setenv("PYTHONPATH", site)
        await server.restart()
        async with connect(room.links.gm) as again:
            assert again.state == gm.state
            await again.act("undo", seq=fatal.seq)
            troll = again.state["characters"]["troll"]
            assert (troll["status"], len(troll["prompts"])) == ("dying", 1)


def test_it_has_the_terminal_table_and_passes_the_shared_property_tests(site):
    env = os.environ | {"PYTHONPATH": site, "PYTHONIOENCODING": "utf-8"}
    assert "Ada heals 4: HP 0 → 4." in python("tablewire.server", "demo", "hitpoints", env=env)
    shared = ["tests/rules/test_every_game.py", "tests/end_to_end/test_random_play.py"]
    options = ["-q", "-p", "no:cacheprovider", "-k", "hitpoints"]
    assert "6 passed" in python("pytest", *shared, *options, env=env, cwd=DOCS.parent)


def test_a_game_that_fails_to_load_is_reported_and_stops_no_other(tmp_path):
    info = tmp_path / "broken-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tablewire.games]\nbroken = json:dumps\n")
    command = [sys.executable, "-m", "tablewire.server", "demo"]
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    result = subprocess.run(command, env=env, capture_output=True, timeout=60)
    assert result.returncode == 0
    assert b"'broken' cannot be loaded from json:dumps" in result.stderr
