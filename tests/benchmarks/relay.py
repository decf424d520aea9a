"""The floor: a server that passes each action on to its room as a patch.

It has no rules, seats, views, acks or store, so what it costs is websockets and orjson alone.
"""

from collections import Counter, defaultdict
from contextlib import suppress

import orjson
import uvloop
from websockets.asyncio.server import broadcast, serve
from websockets.exceptions import ConnectionClosed

members = defaultdict(set)
seqs = Counter()


async def relay(socket):
    room = socket.request.path
    members[room].add(socket)
    with suppress(ConnectionClosed):
        async for frame in socket:
            request = orjson.loads(frame)
            seqs[room] += 1
            op = {"op": "replace", "path": f"/{request['action']}", "value": request["args"]}
            patch = orjson.dumps({"type": "patch", "seq": seqs[room], "ops": [op]})
            broadcast(members[room], patch, text=True)
    members[room].remove(socket)


async def main():
    async with serve(relay, "127.0.0.1", 0, compression=None) as server:
        print(f"Listening on http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main())
