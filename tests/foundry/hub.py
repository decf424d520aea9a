"""A stand-in for Foundry's server: the world's documents, its socket, and the files it serves."""

import asyncio
import json
import mimetypes
import os
import re
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from websockets.asyncio.server import broadcast, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response

STANDIN = Path(__file__).with_name("standin")
PATIENCE_SECONDS = float(os.environ.get("FOUNDRY_PATIENCE", 30))


def merged(old, changes):
    result = dict(old)
    for key, value in changes.items():
        if key.startswith("=="):
            result[key[2:]] = value
        elif key.startswith("-="):
            result.pop(key[2:], None)
        elif isinstance(value, dict) and isinstance(old.get(key), dict):
            result[key] = merged(old[key], value)
        else:
            result[key] = value
    return result


class Hub:
    def __init__(self, module):
        self.files = {
            f"/{file.relative_to(STANDIN).as_posix()}": file.read_bytes()
            for file in STANDIN.rglob("*.*")
        }
        self.files |= {f"/modules/tablewire/{name}": body for name, body in module.items()}
        self.documents = {"Scene.field": {}}
        #: Every change to a document, and every message without recipients: all can read these.
        self.shared = []
        #: By user, the messages that were for that user only.
        self.private = defaultdict(list)
        self.refusals = []
        self._users = {}
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def running(self):
        options = {"process_request": self._file, "open_timeout": None, "ping_interval": None}
        async with serve(self._attend, "127.0.0.1", 0, **options) as server:
            self.address = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    def change(self, op, uuid, user="gm", **fields):
        combat, is_combatant, _ = uuid.partition(".Combatant.")
        acting = self.acting(combat) if is_combatant else None
        if op == "create":
            self.documents[uuid] = fields["source"]
        elif op == "update":
            self.documents[uuid] = merged(self.documents[uuid], fields["changed"])
        else:
            del self.documents[uuid]
        # A turn stays with its combatant: the option `combatTurn` of a combatant, in the typings.
        if acting and acting in self._order(combat):
            turn = self._order(combat).index(acting)
            self.documents[combat] = self.documents[combat] | {"turn": turn}
            fields["options"] = fields.get("options", {}) | {"combatTurn": turn}
        frame = {"op": op, "uuid": uuid, "user": user, **fields}
        self.shared.append(frame)
        broadcast(self._users, json.dumps(frame))
        self._changed.set()

    def acting(self, combat):
        """Give the id of the combatant whose turn it is."""
        return dict(enumerate(self._order(combat))).get(self.documents[combat].get("turn"))

    def _order(self, combat):
        rolled = {key: row["initiative"] for key, row in self.embedded(combat, "Combatant").items()}
        return sorted(rolled, key=lambda key: (rolled[key] is None, -(rolled[key] or 0), key))

    def read(self, uuid):
        """Give a document's data; for an unlinked token's actor, with its base actor's beneath."""
        base = self.documents.get(".".join(uuid.split(".")[-2:]), {})
        return merged(base, self.documents[uuid])

    def embedded(self, parent, kind):
        """Give by their ids a document's items, effects or combatants."""
        prefix = f"{parent}.{kind}."
        found = self.documents.items()
        return {uuid.removeprefix(prefix): data for uuid, data in found if uuid.startswith(prefix)}

    def setting(self, key):
        return json.loads(self.documents.get(f"Setting.tablewire-{key}", {}).get("json", "null"))

    async def until(self, read, expected=True):
        """Wait until `read()` gives what is expected."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while read() != expected:
                    self._changed.clear()
                    await self._changed.wait()
        assert read() == expected

    def _file(self, connection, request):
        path = request.path.partition("?")[0]
        if path.startswith("/hub/"):
            return None
        if path not in self.files:
            return connection.respond(404, "")
        headers = Headers({"Content-Type": mimetypes.guess_type(path)[0], "Connection": "close"})
        return Response(200, "OK", headers, self.files[path])

    async def _attend(self, tab):
        user = self._users[tab] = tab.request.path.removeprefix("/hub/")
        with suppress(ConnectionClosed):
            await tab.send(json.dumps({"op": "world", "documents": self.documents}))
            self._say_who_is_active()
            async for text in tab:
                request = json.loads(text)
                answer = {"op": "answer", "id": request.pop("id")}
                if error := self._objection(user, **request):
                    self.refusals.append(error)
                else:
                    self._do(tab, user, **request)
                await tab.send(json.dumps(answer | {"error": error}))
        del self._users[tab]
        self._say_who_is_active()

    def _say_who_is_active(self):
        broadcast(self._users, json.dumps({"op": "active", "users": list(self._users.values())}))

    def _objection(self, user, op, uuid=None, **_):
        if op in ("emit", "ping"):
            return None
        if op == "create" and uuid in self.documents:
            return f"{uuid} exists already."
        if op in ("update", "delete") and uuid not in self.documents:
            return f"{uuid} does not exist."
        actor = re.match(r".*Actor\.\w+", uuid.rpartition(".")[0] if op == "create" else uuid)
        owns = actor and user in self.read(actor[0]).get("ownership", {})
        # A player may move the tracker on, and roll initiative.
        owns = owns or (op == "update" and uuid.startswith("Combat."))
        chats = op == "create" and uuid.startswith("ChatMessage.")
        if not (owns or chats or self.documents[f"User.{user}"]["isGM"]):
            return f"{user} may not {op} {uuid}."
        return None

    def _do(self, tab, user, op, uuid=None, **fields):
        if op == "emit":
            self._relay(tab, user, **fields)
        elif op == "set" and uuid in self.documents:
            self.change("update", uuid, user, changed=fields["source"])
        elif op in ("set", "create"):
            self.change("create", uuid, user, source=fields["source"] | {"author": user})
        elif op != "ping":
            self.change(op, uuid, user, **fields)

    def _relay(self, sender, user, channel, message, recipients=None):
        frame = {"op": "emit", "channel": channel, "message": message, "user": user}
        if recipients is None:
            self.shared.append(frame)
        for recipient in recipients or ():
            self.private[recipient].append(frame)
        hearing = [tab for tab, who in self._users.items() if not recipients or who in recipients]
        broadcast([tab for tab in hearing if tab is not sender], json.dumps(frame))
        self._changed.set()
