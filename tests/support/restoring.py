"""Putting an earlier copy of a room back on a running server, as a host does."""

import asyncio

from tests.support.command import tablewire


async def export_room(server, room, folder):
    """Export a stub room. Give a function that imports that copy over it."""

    async def run(*args):
        result = await asyncio.to_thread(tablewire, *args, "--store", server.store)
        assert result.returncode == 0, result.stderr

    file = folder / "room.json"
    await run("export", room.links.room, "--out", file)
    return lambda: run("import", file, "--replace")
