"""A real server in the tests' own process, and a bare client that shares no code with ours."""

import asyncio
import itertools
import json
import sqlite3
from contextlib import AsyncExitStack, closing

import jsonpatch
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tablewire.server.app import running
from tablewire.server.settings import Settings
from tablewire.server.store.opening import open_store

# Only a failing test waits this long.
PATIENCE = 60
HOST_KEY = "the-host-key"

_ids = itertools.count()


async def until(condition):
    """For what no frame announces, such as a room leaving memory."""
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


class Host:
    """`path` is a SQLite file or a PostgreSQL address."""

    def __init__(self, path, **settings):
        self.path = path
        self.port = 0
        self._settings = {"rate_limit": 0} | settings
        self._running = AsyncExitStack()
        self._clients = []

    async def start(self):
        self.store = await self._running.enter_async_context(open_store(self.path))
        settings = Settings(host_key=HOST_KEY, port=self.port, **self._settings)
        self.server = await self._running.enter_async_context(running(self.store, settings))
        self.port = self.server.port
        self.address = f"http://127.0.0.1:{self.port}"

    async def stop(self):
        await self._running.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    async def close(self):
        for client in self._clients:
            client.socket.transport.abort()
        await self.stop()

    async def open(self, route, **options):
        options = {"max_size": None, "max_queue": None, "proxy": None} | options
        client = Bare(await connect(f"ws://127.0.0.1:{self.port}{route}", **options))
        self._clients.append(client)
        return client

    async def lobby(self, kind, **fields):
        lobby = await self.open("/lobby")
        answer = await lobby.ask({"type": kind, "host_key": HOST_KEY, **fields})
        await lobby.close()
        return answer

    async def room(self, system="soc", **options):
        made = await self.lobby("create_room", system=system, name="Friday", options=options)
        return Room(self, made["result"])

    async def http(self, path, method="GET", headers=None):
        lines = "".join(f"{name}: {value}\r\n" for name, value in (headers or {}).items())
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(f"{method} {path} HTTP/1.1\r\nHost: x\r\n{lines}\r\n".encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        status, *headers = head.decode().split("\r\n")
        return int(status.split()[1]), dict(line.split(": ", 1) for line in headers), body

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.path, isolation_level=None)) as db:
            return db.execute(query, values).fetchall()


class Room:
    def __init__(self, host, made):
        self.host, self.made, self.id = host, made, made["room"]

    def through(self, host):
        return Room(host, self.made)

    async def hello(self, token, **fields):
        client = await self.host.open(f"/rooms/{self.id}")
        await client.send({"type": "hello", "protocol": 1, "token": token, **fields})
        return client

    async def join(self, token, **fields):
        client = await self.hello(token, **fields)
        first = await client.receive()
        assert first["type"] == "welcome", first
        return client

    async def gm(self, **fields):
        return await self.join(self.made["gm_token"], **fields)

    async def player(self, name, **fields):
        return await self.join(self.made["invite_token"], name=name, **fields)

    async def watcher(self):
        return await self.join(self.made["watch_token"])


class Bare:
    """Reads only when asked to, and follows the patches with the jsonpatch library."""

    def __init__(self, socket):
        self.socket = socket
        self.frames = []
        self.sent = []

    async def send(self, message):
        self.sent.append(message)
        await self.socket.send(message if isinstance(message, str | bytes) else json.dumps(message))

    async def receive(self):
        text = await asyncio.wait_for(self.socket.recv(), PATIENCE)
        assert isinstance(text, str)
        self.frames.append(json.loads(text))
        frame = json.loads(text)
        if frame["type"] == "welcome":
            self.state, self.seq, self.token = frame["state"], frame["seq"], frame["token"]
            self.seat = frame["seat"]["id"]
        elif frame["type"] == "patch":
            assert frame["seq"] == self.seq + 1
            self.state, self.seq = jsonpatch.apply_patch(self.state, frame["ops"]), frame["seq"]
        return self.frames[-1]

    async def next(self, *kinds):
        while (frame := await self.receive())["type"] not in kinds:
            pass
        return frame

    async def ask(self, message):
        await self.send(
            {"id": f"q{next(_ids)}"} | message if isinstance(message, dict) else message
        )
        return await self.next("ack", "error")

    async def act(self, action, /, **args):
        return await self.ask({"type": "action", "action": action, "args": args})

    async def do(self, action, /, **args):
        answer = await self.act(action, **args)
        assert answer["type"] == "ack", answer
        return answer

    async def history(self, **bounds):
        return (await self.ask({"type": "history", **bounds}))["result"]

    async def catch_up(self):
        """Read all that the server had sent before now."""
        await self.send({"type": "ping"})
        await self.next("pong")
        return self.state

    async def farewell(self):
        """Read to the end, and give the last error's code and the close code."""
        try:
            while True:
                await self.receive()
        except ConnectionClosed:
            last = self.frames[-1] if self.frames else {}
            return last.get("code"), self.socket.close_code

    async def close(self):
        await self.socket.close()

    def health(self, key="ada"):
        return self.state["characters"][key]["bar"]["value"]

    def of_type(self, kind):
        return [frame for frame in self.frames if frame["type"] == kind]


def hit(action_id, amount=3, target="ada"):
    args = {"targets": [target], "amount": amount}
    return {"type": "action", "id": action_id, "action": "damage", "args": args}
