"""The declarations in the npm package, as `tsc --strict` reads them."""

import asyncio
import json
import re
import shutil
from pathlib import Path

import pytest

from tablewire.client.testing import ThrowawayServer
from tablewire.rules.engine.registry import installed_games
from tests.npm.conftest import Project
from tests.support.improviser import random_play
from tests.support.reference import DOCS
from tests.support.tabletop import BEN, GM

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


@pytest.mark.parametrize("compiler", ["typescript", "typescript-5"])
def test_each_mistake_fails_to_compile_and_nothing_else_does(project, compiler):
    shutil.copy(HERE / "mistakes.ts", project.folder)
    project.compile("mistakes.ts", compiler=compiler)


def test_the_declarations_have_just_what_the_client_has(project):
    client = project.folder / "node_modules/tablewire-client/client.js"
    shutil.copy(client, project.folder / "real-client.js")
    shutil.copy(HERE / "same-members.ts", project.folder)
    project.compile("same-members.ts", "--allowJs")


def test_the_examples_compile_for_node_and_for_a_bundler(project):
    (example,) = re.findall(r"```ts\n(.*?)```", (DOCS / "javascript-client.md").read_text(), re.S)
    shutil.copy(DOCS / "chat-bot/bot.js", project.folder)
    project.write("example.ts", example)
    project.compile("example.ts", "bot.js", "--checkJs", "--lib", "es2022", "--types", "node")
    project.compile("example.ts", "--module", "preserve", "--moduleResolution", "bundler")


@pytest.mark.parametrize("game", installed_games())
def test_what_random_play_sends_and_gets_has_the_declared_types(project, game):
    lines = {}
    for step, (table, action, args) in enumerate(random_play(game, {}, 400)):
        lines[f"table.act({json.dumps(action)}, {json.dumps(args)});"] = None
        for viewer in (GM, BEN):
            for event in table.events(viewer):
                sent = event | {"seq": 1, "at": "", "by": None, "text": ""}
                lines[f'({json.dumps(sent)}) satisfies TableEvent<"{game}">;'] = None
            if step % 10 == 0:
                view = table.view(viewer)
                view["room"] |= {"id": "r", "name": "Friday", "system": game}
                lines[f'({json.dumps(view)}) satisfies View<"{game}">;'] = None
    head = [
        'import type { Table, TableEvent, View } from "tablewire-client";',
        f'declare const table: Table<"{game}">;',
    ]
    project.compile(project.write("played.ts", "\n".join([*head, *lines])))


PLUG_IN = """
import { connect } from "tablewire-client";

const table = await connect<"hitpoints">("link");
await table.act("death_save", { actor: "ada", roll: 2 });
// @ts-expect-error
table.state.characters.ada.sheet?.max_health;
// It declares no events, so they may be of any kind and hold anything.
table.on("event", ({ kind, data }) => kind === "smite" && data.smitten && data.change?.ada.after);
(await connect("link")).on("event", ({ kind, data }) => kind === "damage" && data.change);
"""


def test_installing_again_brings_the_types_of_a_game_that_the_host_has_added(
    project, tmp_path, monkeypatch
):
    site = tmp_path / "site"
    info = site / "hitpoints-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: hitpoints\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tablewire.games]\nhitpoints = hitpoints:GAME\n")
    shutil.copy(DOCS / "example-game/hitpoints.py", site)
    own = Project(shutil.copytree(project.folder, tmp_path / "author", symlinks=True))
    own.write("plug-in.ts", PLUG_IN)
    with ThrowawayServer(tmp_path) as server:
        own.install(server)
        with pytest.raises(AssertionError, match="hitpoints"):
            own.compile("plug-in.ts")
        monkeypatch.setenv("PYTHONPATH", str(site))
        asyncio.run(server.restart())
        own.install(server)
    own.compile("plug-in.ts")
