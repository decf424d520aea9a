"""The load counts an action only if every client saw it, checked against servers that cheat."""

import orjson
import pytest
from websockets.asyncio.server import serve

from tablewire.client.load import driving
from tablewire.client.load.room import LoadFailed, LoadRoom
from tablewire.client.sockets import open_socket
from tests.support.sockets import PATIENCE

HONEST = {"type": "patch", "seq": 1, "ops": [{"op": "replace", "path": "/health", "value": 4}]}


@pytest.mark.parametrize(
    ("to_the_player", "complaint"),
    [
        (HONEST | {"ops": []}, "different changes|changed nothing"),
        (HONEST | {"seq": 2}, "seq 2 in place of 1"),
        ({"type": "presence"}, "had not reached every client"),
    ],
)
async def test_a_change_that_one_client_misses_fails_the_run(to_the_player, complaint, monkeypatch):
    monkeypatch.setattr(driving, "PATIENCE_SECONDS", 0.5)
    sockets = {}

    async def cheat(socket):
        sockets[socket.request.path] = socket
        if socket.request.path == "/gm":
            await socket.recv()
            await socket.send(orjson.dumps(HONEST))
            await sockets["/player"].send(orjson.dumps(to_the_player))
        await socket.wait_closed()

    room = LoadRoom([("damage", {})])
    async with serve(cheat, "127.0.0.1", 0) as server:
        address = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        for seat in ("gm", "player"):
            room.attach(await open_socket(f"{address}/{seat}", PATIENCE), seq=0)
        with pytest.raises(LoadFailed, match=complaint):
            await driving.drive([room], driving.Pace(seconds=PATIENCE, actions=1))
        await room.close()
