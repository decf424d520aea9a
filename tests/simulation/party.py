"""Real clients at one room, who improvise and keep a ledger of every answer."""

import asyncio
import itertools
import time

from attrs import define

from tablewire.protocol import Farewell, Refusal
from tablewire.rules.engine.registry import installed_games
from tests.support.improviser import Improviser

# These end connections for good, and have tests of their own.
LEFT_OUT = ("reset_seat", "remove_seat", "reset_links")
HEARTBEAT = 1.0
IMPORT = "import_roster"


@define
class Sent:
    seat: str
    action: str
    args: dict
    # The seq of each ack. It stays empty if the action was refused.
    seqs: list


class Party:
    """A GM with two tabs, two players and a watcher."""

    @classmethod
    async def gather(cls, room, game, seed, heartbeat=HEARTBEAT):
        party = cls()
        party.room, party.game, party.id = room, installed_games()[game], room.links.room
        party.gm = await room.gm(heartbeat=heartbeat)
        party.second_tab = await room.gm(heartbeat=heartbeat)
        party.players = [await room.player(name, heartbeat=heartbeat) for name in ("Ann", "Ben")]
        party.watcher = await room.watcher(heartbeat=heartbeat)
        party.ledger = {}
        # When each action was acknowledged.
        party.times = []
        party._improviser = Improviser(party.game, seed, leave_out=LEFT_OUT)
        party._ids = (f"a{number}" for number in itertools.count())
        party.random = party._improviser.random
        return party

    @property
    def clients(self):
        return self.room.clients

    @property
    def acknowledged(self):
        return len(self.times)

    async def play(self, going_on, pause=0):
        """Everyone acts at once, the GM without waiting for answers, while `going_on()`."""

        async def improvise(client):
            while going_on():
                await self.act(client)
                if pause:
                    await asyncio.sleep(pause * self.random.uniform(0.5, 1.5))

        async with asyncio.TaskGroup() as group:
            for client in (self.gm, self.gm, self.second_tab, *self.players):
                group.create_task(improvise(client))

    async def act(self, client, *, twice=False):
        """With `twice`, the GM's other tab sends the very same action at the same moment."""
        seat = client.seat["id"]
        player = seat if client in self.players else None
        action, args = self._improviser.next_action(self.gm.state, player, self.gm.seq)
        if not player and self.random.random() < 0.015:
            visibility = self.random.choice(["full", "summary", "hidden"])
            rows = (f"{self._improviser.new_name('Zq')},7,{visibility}" for _ in range(2))
            action, args = IMPORT, {"file": "\n".join(["name,max hp,visibility", *rows])}
        action_id = next(self._ids)
        self.ledger[action_id] = Sent(seat, action, args, [])
        senders = [self.gm, self.second_tab] if twice else [client]
        await asyncio.gather(*(self._send(sender, action_id) for sender in senders))

    async def resend(self):
        """Send again an action that was acknowledged, however long ago."""
        landed = [key for key, sent in self.ledger.items() if sent.seqs]
        if landed:
            key = self.random.choice(landed)
            sender = next(c for c in self.clients if c.seat["id"] == self.ledger[key].seat)
            assert await self._send(sender, key), f"{key} landed, and was refused when resent"

    async def _send(self, client, action_id):
        sent = self.ledger[action_id]
        try:
            if sent.action == IMPORT:
                file = sent.args["file"].encode()
                seq = (await client.import_roster(file, action_id=action_id))["seq"]
            else:
                seq = (await client.act(sent.action, action_id=action_id, **sent.args)).seq
        except Refusal as refusal:
            if refusal.code == "internal" or isinstance(refusal, Farewell):
                raise
            return False
        if not sent.seqs:
            self.times.append(time.monotonic())
        sent.seqs.append(seq)
        return True

    async def finish(self):
        """Stop the clock, so that the last seq is the last, and let every client reach it."""
        args = {"running": False}
        self.ledger["last"] = Sent(self.gm.seat["id"], "run_clock", args, [])
        assert await self._send(self.gm, "last")
        await self.room.settle()
