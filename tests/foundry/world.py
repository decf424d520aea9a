"""A Foundry world, and the room that it plays in."""

import asyncio
import html
import re
import time
from contextlib import suppress

from tests.foundry.hub import PATIENCE_SECONDS
from tests.foundry.tab import COMBAT, Tab

USERS = {"gm": "Gamemaster", "aide": "Aide", "ada": "Ada", "bram": "Bram", "cleo": "Cleo"}


class World:
    """`table` is a GM at the room from outside Foundry. The users gm and aide are GMs."""

    def __init__(self, browsers, hub, room, table, system):
        self.hub, self.room, self.table, self.system = hub, room, table, system
        self.tabs, self.errors = [], []
        self.browsers = browsers
        for user, name in USERS.items():
            hub.documents[f"User.{user}"] = {"name": name, "isGM": user in ("gm", "aide")}

    def place(self, name, health=(10, 10), *, owner=None, copies=0, hidden=False, path="health"):
        """Put an actor's token on the scene as `name`, or unlinked ones as `name`1, `name`2…"""
        system = {}
        for step in reversed(path.split(".") if health else ()):
            system = {step: system or {"value": health[0], "max": health[1]}}
        return self.place_actor(name, system, path, owner=owner, copies=copies, hidden=hidden)

    def place_actor(self, name, system, path, *, owner=None, copies=0, hidden=False):
        key = re.sub(r"\W", "", name).lower()
        ownership, kind = ({owner: "OWNER"}, "character") if owner else ({}, "npc")
        actor = {"name": name, "type": kind, "system": system, "ownership": ownership}
        self.hub.change("create", f"Actor.{key}", source=actor)
        for token in [f"{key}{n + 1}" for n in range(copies)] or [key]:
            uuid = f"Scene.field.Token.{token}"
            own = f"{uuid}.Actor.{key}" if copies else f"Actor.{key}"
            if copies:
                self.hub.change("create", own, source={})
            source = {"name": name, "actor": own, "hidden": hidden, "bar1": path}
            self.hub.change("create", uuid, source=source)
        return key

    async def character(self, name, health=10, *, owner=None, **args):
        """Place a token that is linked already. The token and the character have the same id."""
        key = self.place(name, (health, health), owner=owner)
        args = {"visibility": "full", "sheet": {"max_health": health}} | args
        await self.table.act("add_character", name=name, id=key, external_id=f"Actor.{key}", **args)
        return key

    def add_combat(self, *tokens, **initiatives):
        self.hub.change("create", COMBAT, source={"round": 0})
        for token, initiative in (dict.fromkeys(tokens) | initiatives).items():
            source = {"actor": self.uuid(token), "defeated": False, "initiative": initiative}
            self.hub.change("create", f"{COMBAT}.Combatant.{token}", source=source)

    async def open(self, user, *, page=None, version=14, address=None, canvas="on"):
        """Open a tab, in a browser of its own unless a page is given."""
        tab = Tab(self, page or await self.browsers.lend())
        query = f"{user=!s}&{version=}&{canvas=!s}&system={self.system}"
        await tab.page.goto(f"{address or self.hub.address}/index.html?{query}")
        await tab.until("globalThis.standin")
        self.tabs.append(tab)
        return tab

    async def gm(self, **options):
        """Open the GM's first tab, and connect it. It is the writer."""
        tab = await self.open("gm", **options)
        await tab.paste(self.room.links.gm)
        await tab.until("api.table?.holdsLease")
        return tab

    async def seated(self, user, **options):
        tab = await self.open(user, **options)
        await tab.until("api.table?.online")
        return tab

    async def everyone(self):
        """Give two GMs, of whom the first is the writer, and two players."""
        gm = await self.gm()
        return gm, *await asyncio.gather(*map(self.seated, ("aide", "ada", "bram")))

    async def settle(self):
        """Wait until nothing more happens, before saying that something did not."""
        watcher = await self.room.watcher()
        seen, deadline = None, time.monotonic() + PATIENCE_SECONDS
        while seen != (seen := (len(self.hub.shared), self.table.seq)):
            assert time.monotonic() < deadline, "The world never comes to rest."
            for _ in range(2):
                await asyncio.gather(*(tab.flush() for tab in self.tabs))
            await self.table.history(limit=1)
            events, _ = await watcher.history(after=self.hub.setting("posted"))
            last = max((event["seq"] for event in events), default=0)
            await self.hub.until(lambda last=last: self.hub.setting("posted") >= last)
        await watcher.close()

    async def happened(self, kind):
        """Give the text of each event of a kind, once all is quiet."""
        await self.settle()
        events, _ = await self.table.history(limit=500)
        return [event["text"] for event in events if event["kind"] == kind]

    async def until(self, predicate):
        return await self.table.wait_for(predicate, PATIENCE_SECONDS)

    def uuid(self, token):
        return self.hub.documents[f"Scene.field.Token.{token}"]["actor"]

    def actor(self, token):
        return self.hub.read(self.uuid(token))

    def linked(self, token):
        """Give the id and the GM's view of a token's character."""
        characters = self.table.state["characters"].items()
        found = ((key, who) for key, who in characters if who["external_id"] == self.uuid(token))
        return next(found, None)

    def bar(self, token):
        return self.health(token)["value"]

    def health(self, token):
        """Give the health that Foundry stores."""
        system = self.actor(token)["system"]
        return system["health"] if self.system == "generic" else system["attributes"]["hp"]

    def who(self, token):
        return self.linked(token)[1]

    async def room_has(self, token, value):
        await self.room_shows(lambda: self.who(token)["bar"]["value"], value)

    async def room_shows(self, read, expected):
        with suppress(TimeoutError):
            await self.until(lambda _: read() == expected)
        assert read() == expected

    def icons(self, token):
        """Give an actor's effects, and the items that pf2e has for conditions."""
        items = self.hub.embedded(self.uuid(token), "Item")
        conditions = {key: item for key, item in items.items() if item["type"] == "condition"}
        return self.hub.embedded(self.uuid(token), "ActiveEffect") | conditions

    def progress(self):
        """Give what the writer has noted on the combat for this room."""
        rooms = self.hub.documents[COMBAT].get("flags", {}).get("tablewire", {}).get("rooms", {})
        return next((p for p in rooms.values() if p["room"] == self.room.links.room), None)

    def tracker(self):
        """Give the tracker's round, and the token whose turn it is."""
        return self.hub.documents[COMBAT]["round"], self.hub.acting(COMBAT)

    async def turn_is(self, number, token):
        """Wait until the tracker and the room both have this round and turn, and keep them."""

        def in_room():
            return self.table.state["clock"]["combat_round"], self.table.state["turns"]["current"]

        expected = (number, token), (number, self.linked(token)[0])
        await self.hub.until(self.tracker, expected[0])
        await self.room_shows(in_room, expected[1])
        await self.settle()
        assert (self.tracker(), in_room()) == expected

    async def bar_shows(self, token, value):
        await self.hub.until(lambda: self.bar(token), value)

    async def icons_show(self, token, *icons):
        await self.hub.until(lambda: set(self.icons(token)), set(icons))

    def cards(self, containing=""):
        """Give the text of every card that was ever posted."""
        posted = [
            frame["source"]["content"]
            for frame in self.hub.shared
            if frame["op"] == "create" and frame["uuid"].startswith("ChatMessage.")
        ]
        texts = [html.unescape(re.sub("(<.*?>)+", " ", content)).strip() for content in posted]
        return [text for text in texts if containing in text]
