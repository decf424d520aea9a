"""The tutorial's game, installed as a package of its own."""

import os
import re
import subprocess
import sys

import pytest

from tablewire.client import connect
from tablewire.client.testing import ThrowawayServer, stub_room
from tablewire.protocol import BadArgs, Unavailable
from tests.support.command import tablewire
from tests.support.reference import DOCS

PACKAGE = DOCS / "example-game"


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


@pytest.mark.slow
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


@pytest.mark.slow
def test_it_has_the_terminal_table(site):
    env = os.environ | {"PYTHONPATH": site, "PYTHONIOENCODING": "utf-8"}
    assert "Ada heals 4: HP 0 → 4." in python("tablewire.server", "demo", "hitpoints", env=env)


@pytest.mark.slow
def test_it_passes_the_shared_property_tests(site):
    env = os.environ | {"PYTHONPATH": site, "PYTHONIOENCODING": "utf-8"}
    shared = ["tests/rules/test_every_game.py", "tests/end_to_end/test_random_play.py"]
    options = ["-q", "-p", "no:cacheprovider", "-k", "hitpoints", "-m", "slow or not slow"]
    report = python("pytest", *shared, *options, env=env, cwd=DOCS.parent)
    # It has nothing that falls due, so that test is skipped for its short play and its long one.
    assert re.search(r"^[1-9]\d* passed, 2 skipped", report, re.M)


FAULTS = {
    "no_game": ("GAME = ", "GAME = 1, ", "must name a Game, not a tuple"),
    "taken_id": ('id="hitpoints"', 'id="c22"', "The id c22 is taken by C22"),
    "no_heal": ("(Damage, Heal, ", "(Damage, ", "must have the actions damage and heal"),
    "as_bytes": (
        "max_hp: Positive",
        "max_hp: bytes",
        "Sheet.max_hp: <class 'bytes'> is not a type",
    ),
    "a_pair": (
        "max_hp: Positive",
        "max_hp: tuple[int, int]",
        "Sheet.max_hp: tuple[int, int] is not",
    ),
}


@pytest.mark.slow
def test_faulty_games_are_each_reported_and_stop_no_other(tmp_path):
    source = (PACKAGE / "hitpoints.py").read_text("utf-8")
    for name, (old, new, _) in FAULTS.items():
        (tmp_path / f"{name}.py").write_text(source.replace(old, new), "utf-8")
    info = tmp_path / "faulty-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    entries = "".join(f"{name} = {name}:GAME\n" for name in FAULTS)
    (info / "entry_points.txt").write_text(f"[tablewire.games]\n{entries}")
    result = tablewire("demo", "c22", PYTHONPATH=str(tmp_path))
    assert (result.returncode, result.stdout[:4]) == (0, "C22 ")
    _, *pieces = re.split(r"'(\w+)' cannot be loaded", result.stderr)
    reports = dict(zip(pieces[::2], pieces[1::2], strict=True))
    for name, (_, _, cause) in FAULTS.items():
        assert cause in reports[name]
