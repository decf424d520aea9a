import asyncio
import json
import socket
import time
from types import SimpleNamespace

import pytest
from attrs import evolve

from tablewire.client import Disconnected, Lobby, connect, reconnecting
from tablewire.protocol import (
    BadArgs,
    BadMessage,
    LimitReached,
    Link,
    NameRequired,
    Refusal,
    Revoked,
    RoomDeleted,
    RuleViolation,
    Unauthorized,
)
from tests.support.sockets import until

# Longer than any test, and than any pause before a reconnection.
HEARTBEAT = 600


async def test_connect_act_and_follow(tablewire_room):
    links = tablewire_room.links
    async with connect(str(links.gm)) as gm, connect(links.invite, name="Ann") as ann:
        events = ann.events()
        (key,) = (await gm.act("add_character", name="Ada", owner=ann.seat["id"])).result["ids"]
        await gm.act("damage", targets=[key], amount=2)
        assert gm.state["characters"][key]["bar"]["value"] == 3
        await ann.wait_for(lambda _: ann.seq == gm.seq)
        assert ann.state["characters"] == gm.state["characters"]
        await gm.wait_for(lambda _: len(gm.presence["seats"]) == 2)
    assert [event["kind"] async for event in events] == ["character_added", "damage"]
    with pytest.raises(Disconnected):
        await gm.act("end_round")


async def test_refusals_are_typed_errors(tablewire_room):
    gm = await tablewire_room.gm()
    await gm.act("add_character", name="Ada", id="ada")
    with pytest.raises(BadArgs) as bad:
        await gm.act("damage", targets=["ada"], amount="3")
    with pytest.raises(RuleViolation) as forbidden:
        await gm.act("eat", actor="ada")
    assert (bad.value.field, forbidden.value.reason) == ("amount", "needs_no_food")


def test_a_code_from_a_later_server_is_still_a_refusal():
    refusal = Refusal.from_frame({"code": "new_code", "message": "No.", "extra": 1})
    assert (type(refusal), refusal.code, str(refusal)) == (Refusal, "new_code", "No.")


async def test_what_the_server_could_not_answer_is_never_sent(tablewire_room):
    gm = await tablewire_room.gm()
    with pytest.raises(LimitReached):
        await gm.act("add_character", name="x" * 70_000)
    with pytest.raises(BadArgs):
        await gm.act("add_character", name="caf\udce9")
    with pytest.raises(BadMessage):
        await gm.act("end_round", action_id="no spaces")
    assert (await gm.act("end_round")).seq == 1


async def test_a_preview_changes_nothing(tablewire_room):
    gm = await tablewire_room.gm()
    assert (await gm.preview("end_round"))["events"][0]["text"] == "Round 1 ends."
    assert gm.state["clock"]["round"] == 1


async def test_actions_made_offline_are_sent_in_order_on_reconnecting(tablewire_room):
    gm = await tablewire_room.gm()
    gm.wire.cut()
    await gm.wait_for(lambda _: not gm.online)
    abandoned, *acts = [asyncio.create_task(gm.act("end_round", round=n)) for n in (1, 1, 2, 3)]
    await asyncio.sleep(0)
    abandoned.cancel()
    gm.wire.mend()
    assert [ack.seq for ack in await asyncio.gather(*acts)] == [1, 2, 3]


@pytest.mark.slow
async def test_a_burst_past_the_rate_limit_all_lands_once_and_in_order(tablewire_room):
    gm = await tablewire_room.gm()
    acks = await asyncio.gather(*(gm.act("end_round", round=n) for n in range(1, 261)))
    assert [ack.seq for ack in acks] == list(range(1, 261))


async def test_the_event_stream_has_no_hole_where_the_link_was_down(tablewire_room):
    gm, watcher = await tablewire_room.gm(), await tablewire_room.watcher()
    stream = watcher.events()
    watcher.wire.cut()
    for _ in range(2):
        await gm.act("add_character", name="Rat", count=250)
    await gm.act("end_round")
    watcher.wire.mend()
    await tablewire_room.settle()
    await gm.act("end_round")
    await tablewire_room.settle()
    assert [event["seq"] for event in await stream.drain()] == [1] * 250 + [2] * 250 + [3, 4]
    assert [event["seq"] for event in await watcher.events(after=2).drain()] == [3, 4]


async def test_an_invited_player_comes_back_to_the_same_seat(tablewire_room):
    ann = await tablewire_room.player("Ann")
    assert ann.link.token != tablewire_room.links.invite.token
    assert (await tablewire_room.join(ann.link)).seat == ann.seat


async def test_wait_for_times_out_and_passes_on_its_predicates_error(tablewire_room):
    gm = await tablewire_room.gm()
    with pytest.raises(TimeoutError):
        await gm.wait_for(lambda state: state["characters"], timeout=0.01)
    waiting = asyncio.create_task(gm.wait_for(lambda s: s["clock"]["combat"] and s["typo"]))
    await gm.act("start_combat")
    with pytest.raises(KeyError):
        await waiting


async def test_a_final_close_stops_the_client_and_fails_all_that_waits(tablewire_room):
    gm, ann = await tablewire_room.gm(), await tablewire_room.player("Ann")
    events, waiting = ann.events(), asyncio.create_task(ann.wait_for(lambda _: False))
    await gm.act("reset_seat", seat=ann.seat["id"])
    for awaitable in (waiting, ann.act("add_character", name="X")):
        with pytest.raises(Revoked):
            await awaitable
    with pytest.raises(Revoked):
        _ = [event async for event in events]


async def test_an_error_in_on_frame_is_raised_and_not_taken_for_the_networks(tablewire_room):
    def on_frame(text):
        if '"patch"' in text:
            raise BrokenPipeError

    async with connect(tablewire_room.links.gm, on_frame=on_frame) as gm:
        with pytest.raises(BrokenPipeError):
            await gm.act("end_round")


async def test_a_first_connection_that_cannot_work_fails_with_the_cause(tablewire_room):
    links = tablewire_room.links
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        nobody = Link(f"http://127.0.0.1:{bound_but_not_listening.getsockname()[1]}", "r", "t")
        for link, error in [
            (evolve(links.gm, token="wrong"), Unauthorized),
            (links.invite, NameRequired),
            (nobody, Disconnected),
        ]:
            with pytest.raises(error):
                async with connect(link):
                    pass


async def test_the_lobby_manages_rooms(tablewire_server):
    lobby = Lobby(tablewire_server.address, tablewire_server.host_key)
    old = await lobby.create_room("Friday")
    assert old.room in [room["room"] for room in await lobby.list_rooms()]
    async with connect((await lobby.reset_gm(old.room)).gm) as gm:
        await lobby.delete_room(old.room)
        with pytest.raises(RoomDeleted):
            await gm.wait_for(lambda _: False)
    with pytest.raises(Unauthorized):
        await Lobby(tablewire_server.address, "wrong").list_rooms()


async def test_it_backs_off_from_a_server_that_welcomes_but_cannot_store(host, room, monkeypatch):
    monkeypatch.setattr(reconnecting, "FIRST_RETRY_SECONDS", 0.0002)
    monkeypatch.setattr(reconnecting, "LONGEST_RETRY_SECONDS", 1000)
    welcomes = []

    def note(frame):
        if json.loads(frame)["type"] == "welcome":
            welcomes.append(time.monotonic())

    async with connect(Link(host.address, room.id, room.made["gm_token"]), on_frame=note) as gm:
        host.sql("CREATE TRIGGER fail BEFORE INSERT ON log BEGIN SELECT RAISE(ABORT, 'no'); END")
        acting = asyncio.create_task(gm.act("end_round"))
        await until(lambda: len(welcomes) > 11)
        host.sql("DROP TRIGGER fail")
        assert (await acting).seq == 1
        # The eleventh pause is at least half of 1,024 times the first.
        assert welcomes[11] - welcomes[10] >= 0.1

        # Unless the answer has started the count again, the next pause is now over 50 s.
        monkeypatch.setattr(reconnecting, "FIRST_RETRY_SECONDS", 0.1)
        count = len(welcomes)
        await host.restart()
        await until(lambda: len(welcomes) > count)


@pytest.fixture
def pauses(monkeypatch):
    """The longest that each pause before a reconnection could have been. None is waited for."""
    asked = []

    async def sleep(seconds):
        if seconds < HEARTBEAT:
            asked.append(seconds)
            seconds = 0
        await asyncio.sleep(seconds)

    monkeypatch.setattr(
        reconnecting, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep})
    )
    monkeypatch.setattr(reconnecting, "random", SimpleNamespace(uniform=max))
    return asked


@pytest.mark.parametrize(
    ("settled_seconds", "expected"),
    [(3600, [0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 5, 5]), (0, [0.1] * 8)],
    ids=["at once", "after a while"],
)
async def test_it_backs_off_only_if_it_keeps_losing_its_seat_at_once(
    start_host, pauses, monkeypatch, settled_seconds, expected
):
    monkeypatch.setattr(reconnecting, "SETTLED_SECONDS", settled_seconds)
    host = await start_host(max_seat_connections=1)
    room = await host.room()
    async with connect(
        Link(host.address, room.id, room.made["gm_token"]), heartbeat=HEARTBEAT
    ) as gm:
        for _ in expected:
            rival = await room.gm()
            assert await rival.farewell() == ("unavailable", 1013)
            await gm.wait_for(lambda _: gm.online)
    assert pauses == expected
