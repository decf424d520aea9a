"""Whatever arrives gets a coded error, never `internal`, and changes nothing."""

import asyncio
import copy
import json
import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tablewire.protocol.errors import REFUSALS
from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.registry import installed_games
from tablewire.server.room import keys
from tests.support.improviser import Improviser
from tests.support.sockets import HOST_KEY, hit
from tests.support.tabletop import seeded

EDGES = [
    *(0, -1, 2**31, 2**53, 2**63, -(2**63) - 1, 10**30, 1e308, -0.0, 1.0, True, None),
    *("", " ", "\x00", "\x1b[2J", "\ud800", "a" * 300, "ada", "__proto__", "-", "%s{0}", "١"),
    *([], {}, [[]], [None], ["ada", "ada"], {"": ""}, {"\x00": 1}),
]
JSON = st.recursive(
    st.sampled_from(EDGES) | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner),
    max_leaves=6,
)
FRAMES = st.binary(max_size=40) | st.text(max_size=40) | JSON.map(json.dumps)


def drawn(strategy, count):
    """Hypothesis's examples, seeded by the profile, for a test that awaits."""
    found = []

    @settings(max_examples=count, phases=[Phase.generate])
    @given(strategy)
    def collect(value):
        found.append(value)

    collect()
    return found


@pytest.fixture(scope="module")
def values():
    return drawn(JSON, 200)


@pytest.fixture(scope="module")
def frames():
    return drawn(FRAMES, 150)


def near_misses(message, values, random, count):
    """The message with one value, at any depth, replaced, left out or added."""
    for _ in range(count):
        top = {"message": copy.deepcopy(message)}
        holder, key = top, "message"
        while isinstance(holder[key], dict | list) and holder[key]:
            if holder is not top and random.random() < 0.3:
                break
            holder = holder[key]
            key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        value, luck = random.choice(random.choice([EDGES, values])), random.random()
        if luck < 0.1 and holder is not top:
            del holder[key]
        elif luck < 0.2 and isinstance(holder, dict) and holder is not top:
            holder[f"{key}s"] = value
        else:
            holder[key] = value
        yield top["message"]


def check_is_coded(answer):
    assert answer["code"] in REFUSALS.keys() - {"internal", "unavailable"}, answer
    assert answer["message"].isprintable()


def everything(host):
    tables = ("keys", "parts", "log")
    rooms = host.sql("SELECT id, name, seq FROM rooms")
    return [rooms, *(host.sql(f"SELECT * FROM {table}") for table in tables)]


@pytest.mark.slow
@pytest.mark.parametrize("route", ["lobby", "hello", "room"])
async def test_arbitrary_frames(host, room, gm, frames, route):
    before = everything(host)
    client = await host.open("/lobby") if route == "lobby" else gm
    for frame in frames:
        if route == "hello":
            client = await host.open(f"/rooms/{room.id}")
        check_is_coded(await client.ask(frame))
    assert everything(host) == before


async def test_text_that_is_not_utf_8_closes_the_connection(gm):
    await gm.socket.send(b'"\xff"', text=True)
    assert (await gm.farewell())[1] == 1007


@pytest.mark.slow
async def test_near_valid_hellos_and_lobby_requests(host, room, values):
    spare, random = await host.room(), seeded(1).generator
    hello = {"type": "hello", "protocol": 1, "name": "Ann", "join_key": "k", "lease": "x"}
    host_request = {"id": "1", "host_key": HOST_KEY}
    new_room = {"type": "create_room", "system": "c22", "name": "X"}
    valid = [
        (f"/rooms/{room.id}", hello | {"token": room.made["invite_token"]}),
        ("/lobby", host_request | new_room),
        ("/lobby", host_request | new_room | {"options": {"typed_rolls": "gm"}}),
        ("/lobby", host_request | {"type": "reset_gm", "room": spare.id}),
        ("/lobby", host_request | {"type": "delete_room", "room": spare.id}),
    ]
    refused = 0
    for route, message in valid:
        for miss in near_misses(message, values, random, 50):
            before, client = everything(host), await host.open(route)
            await client.send(json.dumps(miss))
            if (answer := await client.receive())["type"] == "error":
                check_is_coded(answer)
                assert everything(host) == before
                refused += 1
            client.socket.transport.abort()
    assert refused > 180


@pytest.mark.slow
async def test_near_valid_requests_in_a_room(gm, values):
    random = seeded(1).generator
    history = {"type": "history", "id": "h", "after": 0, "before": 9, "limit": 5}
    for message in (
        hit("k") | {"preview": True},
        history,
        {"type": "qr_code", "id": "q", "text": "x"},
    ):
        for miss in near_misses(message, values, random, 60):
            seq = gm.seq
            if (answer := await gm.ask(json.dumps(miss)))["type"] == "error":
                check_is_coded(answer)
                assert gm.seq == seq


async def a_scene(start_host, game):
    host = await start_host(chance=seeded(1), minute_seconds=10**9)
    room = await host.room(game)
    gm, ann, ben = await room.gm(), await room.player("Ann"), await room.player("Ben")
    sheet = dict.fromkeys(describe(installed_games()[game])["sheet"]["required"], 5)
    for name, owner in (("ada", ann), ("bram", ann), ("cy", ben), ("dee", ben)):
        await gm.do("add_character", name=name.title(), id=name, owner=owner.seat, sheet=sheet)
    return room, gm, ann, ben, Improviser(installed_games()[game], 1)


@pytest.mark.slow
@pytest.mark.parametrize("game", installed_games())
async def test_near_valid_args_of_every_action(start_host, values, game):
    room, gm, *_, improviser = await a_scene(start_host, game)
    refused = 0
    for action in improviser.actions:
        for _ in range(15):
            args = improviser.args_for(action, gm.state, gm.seq)
            (miss,) = near_misses(args, values, improviser.random, 1)
            state, seq = gm.state, gm.seq
            request = hit(f"k{refused}.{seq}") | {"action": action, "args": miss}
            # Previewed, as one that is accepted would close our connection.
            request["preview"] = action.endswith(("_seat", "_links"))
            if (answer := await gm.ask(json.dumps(request)))["type"] == "error":
                check_is_coded(answer)
                assert (gm.state, gm.seq) == (state, seq)
                refused += 1
            elif not request["preview"]:
                await gm.do("undo", seq=answer["seq"])
    assert refused > 10 * len(improviser.actions)
    await room.host.restart()
    assert (await room.gm()).state == gm.state


MALFORMED = ("unknown_character", "bad_args")


@pytest.mark.slow
@pytest.mark.parametrize("game", installed_games())
async def test_every_action_as_every_role(start_host, game):
    """Ann owns each character that is named, and Ben none."""
    room, gm, ann, ben, improviser = await a_scene(start_host, game)
    watcher = await room.watcher()
    await gm.catch_up()
    characters = {key: gm.state["characters"][key] for key in ("ada", "bram")}
    anns = gm.state | {"characters": characters, "seats": [ann.seat]}

    async def code(client, action, args):
        request = {"type": "action", "action": action, "args": args, "preview": True}
        answer = await client.ask(request)
        if answer.get("code") == "forbidden":
            assert (await client.act(action, **args))["code"] == "forbidden"
        return answer.get("code")

    for action, described in improviser.actions.items():
        for _ in range(200):
            args = improviser.args_for(action, anns, gm.seq)
            schema = described["args"]
            args = {k: v for k, v in args.items() if k in (*schema["required"], "actor")}
            args |= {"seq": gm.seq} if "seq" in args else {}
            needs_actor = described["permission"] == "actor" and not args.get("actor")
            if not needs_actor and await code(gm, action, args) not in MALFORMED:
                break
        assert await code(gm, action, args) not in ("forbidden", "internal"), action
        names_anns = re.search('"ada"|"bram"', json.dumps(args)) is not None
        # Undo is for one's own actions, and the last was the GM's. It is nobody's turn.
        gms_alone = described["permission"] == "gm" or action in ("undo", "next_turn")
        assert await code(watcher, action, args) == "forbidden", action
        assert (await code(ann, action, args) == "forbidden") is gms_alone, (action, args)
        is_anns = names_anns and action != "claim_character"
        assert (await code(ben, action, args) == "forbidden") is (gms_alone or is_anns), action
    assert (await room.gm()).seq == gm.seq


async def test_every_secret_is_compared_in_constant_time(host, room, gm, monkeypatch):
    """With the constant-time comparison made to say no, nothing else lets anyone in."""
    ann = await room.player("Ann")
    monkeypatch.setattr(keys.hmac, "compare_digest", lambda *_: False)
    assert (await host.lobby("list_rooms"))["code"] == "unauthorized"
    tokens = [ann.token, *(room.made[f"{kind}_token"] for kind in ("gm", "invite", "watch"))]
    hellos = [await room.hello(token, name="Ben") for token in tokens]
    assert await asyncio.gather(*(c.farewell() for c in hellos)) == [("unauthorized", 4501)] * 4
