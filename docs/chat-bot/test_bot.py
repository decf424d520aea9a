"""The bot, with the real client, against a real server. It needs Node and npm."""

import asyncio
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def bot_folder(tablewire_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bot")
    for name in ("bot.js", "package.json"):
        shutil.copy(Path(__file__).with_name(name), folder)
    package = f"{tablewire_server.address}/tablewire-client.tgz"
    subprocess.run([shutil.which("npm"), "install", "--no-audit", package], cwd=folder, check=True)
    return folder


@pytest.mark.asyncio
@pytest.mark.parametrize("game", ["soc", "srd5"])
async def test_the_bot_tells_the_chat_what_a_player_may_know(tablewire_new_room, bot_folder, game):
    room = await tablewire_new_room(game)
    gm, seat = await room.gm(), await room.player("Bot")
    sheet = {"max_hp" if game == "srd5" else "max_health": 9}
    await gm.act("add_character", name="Ada", id="ada", visibility="full", sheet=sheet)
    await gm.act("add_character", name="Ogre", id="ogre", sheet=sheet)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    link = str(seat.link)
    bot = await asyncio.create_subprocess_exec("node", "bot.js", link, cwd=bot_folder, **pipes)

    async def said():
        return (await asyncio.wait_for(bot.stdout.readline(), 30)).decode().strip()

    try:
        assert (await said()).startswith("Watching")
        await gm.act("damage", targets=["ogre", "ada"], amount=3)
        assert await said() == "Ada loses 3."
        bot.stdin.write(b"!health\n!roll banana\n!roll 2d6+1\n")
        assert [await said(), await said()] == ["Ada: 6 of 9", "Ogre: hurt"]
        assert (await said()).startswith("Sorry:")
        assert (await said()).startswith("Bot rolls 2d6+1")
    finally:
        bot.stdin.close()
        await bot.wait()
    assert bot.returncode == 0
