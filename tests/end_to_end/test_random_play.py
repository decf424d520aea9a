"""Random actions from every role, over real sockets and a real store, for every game."""

import json

import pytest
from jsonschema import Draft202012Validator

from tablewire.protocol.asyncapi import asyncapi
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.parts import codec
from tests.support.events import check_changes, check_schemas
from tests.support.improviser import Improviser, game_variants, variant_id
from tests.support.secrecy import allowed_view, check_secrecy
from tests.support.tabletop import seeded

SEED = 7
# These close connections, and have tests of their own.
LEFT_OUT = ("reset_seat", "remove_seat", "reset_links")

PATCH = Draft202012Validator(asyncapi("0")["components"]["messages"]["patch"]["payload"])
WELCOME = Draft202012Validator(asyncapi("0")["components"]["messages"]["welcome"]["payload"])


class Scene:
    async def set_up(self, host, game, options):
        self.host, self.game = host, installed_games()[game]
        self.room = await host.room(game, players_may_target="visible", **options)
        self.gm = await self.room.gm()
        self.others = [await self.room.player(name) for name in ("Ann", "Ben")]
        self.others.append(await self.room.watcher())
        self.before_seq, self.amended_at = {}, 0
        self.heard = {client.token: [] for client in self.clients}
        for client in self.clients:
            await client.catch_up()
        self.first_seq = self.gm.seq

    @property
    def clients(self):
        return [self.gm, *self.others]

    async def step(self, sender, action, args):
        before, seq = self.gm.state, self.gm.seq
        marks = [len(client.frames) for client in self.clients]
        views = {client.token: client.state for client in self.clients}
        answer = await sender.act(action, **args)
        assert answer.get("code") != "internal"
        assert "does not give the table" not in answer.get("message", "")
        for client, mark in zip(self.clients, marks, strict=True):
            await client.catch_up()
            frames = client.frames[mark:]
            for patch in (frame for frame in frames if frame["type"] == "patch"):
                self.hear(client, patch["events"])
                if seq % 5 == 0:
                    PATCH.validate(patch)
            events = [e for frame in frames if frame["type"] == "patch" for e in frame["events"]]
            check_schemas(self.game, events)
            check_changes(events, views[client.token], client.state)
            await self.check_copy(client)
            if client is not self.gm:
                assert client.state == allowed_view(client, self.gm.state)
                asked = json.dumps(args) if client is sender else ""
                check_secrecy(client, frames, before, self.gm.state, asked)
                tokens = [self.room.made["invite_token"], *(c.token for c in self.clients)]
                assert not any(token in str(frames) for token in tokens)
        if answer["type"] == "error":
            assert (self.gm.state, self.gm.seq) == (before, seq)
        else:
            self.before_seq[answer["seq"]] = before
            self.amended_at = answer["seq"] if action == "amend" else self.amended_at
            if action == "undo":
                self.check_undone(args["seq"])
        self.check_stored()
        return answer

    def hear(self, client, events):
        restated = {new["seq"]: new["status"] for e in events for new in e.get("restates", ())}
        heard = self.heard[client.token]
        heard[:] = [e | {"status": restated.get(e["seq"], e["status"])} for e in heard] + events

    async def check_copy(self, client):
        fresh = await self.room.join(client.token)
        assert (fresh.seq, fresh.state) == (client.seq, client.state)
        fresh.socket.transport.abort()

    def check_undone(self, seq):
        """What the action changed is as it was before; if it came last, everything is."""
        old, new = self.before_seq[seq], self.before_seq[seq + 1]
        if seq == self.gm.seq - 1:
            assert self.gm.state == old
        if self.amended_at >= seq:
            return
        if old["room"] == self.gm.state["room"] and old["clock"] == self.gm.state["clock"]:
            for key in old["characters"] | new["characters"]:
                if old["characters"].get(key) != new["characters"].get(key):
                    assert self.gm.state["characters"].get(key) == old["characters"].get(key)

    def check_stored(self):
        rows = self.host.sql("SELECT part, key, value FROM parts ORDER BY position")
        stored = codec.load_table(
            self.game, [(p, key, json.loads(value)) for p, key, value in rows]
        )
        live = self.host.server.rooms.live[self.room.id].state.table
        assert (stored, list(stored.characters)) == (live, list(live.characters))

    async def restart(self):
        await self.host.restart()
        old = self.clients
        self.gm, *self.others = [await self.room.join(client.token) for client in old]
        for was, now in zip(old, self.clients, strict=True):
            WELCOME.validate(now.frames[0])
            assert (now.seq, now.state) == (was.seq, was.state)

    async def check_history(self):
        for client in self.clients:
            events, after, more = [], self.first_seq, True
            while more:
                page = await client.history(after=after, limit=40)
                events += page["events"]
                after, more = events[-1]["seq"], page["more"]
            heard = self.heard[client.token]
            # A player is not told what becomes of an action on a character who is now hidden.
            for event in events + heard if client is not self.gm else ():
                del event["status"]
            assert [without_reach(e) for e in events] == [without_reach(e) for e in heard]


def without_reach(event):
    """Nobody is told when an action becomes too old to undo."""
    return event | {"status": event.get("status", {}).get("state")}


def plays():
    """A short play of one game, and for the slow run a longer one of each, under each option."""
    yield "soc", {}, 60
    for game, options in game_variants():
        yield pytest.param(game, options, 100 if options else 200, marks=pytest.mark.slow)


@pytest.mark.parametrize(("game", "options", "steps"), list(plays()), ids=variant_id)
async def test_random_play_keeps_every_promise(start_host, game, options, steps):
    # A real minute never passes, so a running clock does not tick between two checks.
    host = await start_host(chance=seeded(SEED), minute_seconds=10**9)
    scene = Scene()
    await scene.set_up(host, game, options)
    improviser = Improviser(scene.game, f"{SEED} {options}", leave_out=LEFT_OUT)
    accepted = undone = 0
    # Some seeds begin with many refusals, and those play on until enough has happened.
    for step in range(1, 3 * steps):
        if step > steps and accepted > steps / 3 and undone > steps / 40:
            break
        (sender,) = improviser.random.choices(scene.clients, [12, 4, 4, 0.5])
        seat = None if sender is scene.gm else sender.seat
        action, args = improviser.next_action(scene.gm.state, seat, scene.gm.seq)
        print(step, sender.seat, action, args)
        answer = await scene.step(sender, action, args)
        accepted += answer["type"] == "ack"
        if answer["type"] == "ack" and action != "add_seat" and improviser.random.random() < 0.15:
            assert (await scene.step(scene.gm, "undo", {"seq": answer["seq"]}))["type"] == "ack"
            undone += 1
        if step % 50 == 0:
            await scene.restart()
    await scene.check_history()
    assert steps / 3 < accepted < step - 1
    assert undone > steps / 40


@pytest.mark.parametrize("visibility", ["summary", "hidden"])
async def test_an_amend_repeats_a_former_name_only_to_those_who_knew_it(start_host, visibility):
    scene = Scene()
    await scene.set_up(await start_host(), "aal", {})
    gm, ann = scene.gm, scene.others[0]
    added = await gm.act("add_character", name="Zqaaa", count=2, visibility=visibility)
    copy = added["result"]["ids"][1]
    placed = await gm.act("set_initiative", target=copy, value=7)
    await gm.act("edit_character", target=copy, name="Zqaab")
    await gm.act("edit_character", target=copy, visibility="summary")
    for client in scene.clients:
        await client.catch_up()
    await scene.step(gm, "amend", {"seq": placed["seq"]})
    patch = [frame for frame in ann.frames if frame["type"] == "patch"][-1]
    assert ("Zqaaa" in str(patch)) == (visibility == "summary")

    leak = patch["events"][-1] | {"text": "Zqaaa 2 has an initiative of 7 (struck out)."}
    with pytest.raises(AssertionError, match="initiative of 7"):
        check_secrecy(ann, [patch | {"events": [leak]}], gm.state, gm.state, "")
