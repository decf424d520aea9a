import re

import pytest

from tablewire.rules.games.soc.combat import Heal
from tablewire.server.room import members
from tests.support.sockets import hit


async def test_everyone_gets_every_seq_and_the_sender_gets_the_patch_before_the_ack(room, gm):
    watcher = await room.watcher()
    ack = await gm.ask(hit("k3"))
    assert ack == {"type": "ack", "id": "k3", "seq": 2, "result": {}}
    assert gm.health() == 7
    (event,) = (await watcher.next("patch"))["events"]
    assert (event["seq"], event["by"], event["characters"]) == (2, gm.seat, ["ada"])
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", event["at"])
    await gm.do("add_character", name="Lurker", visibility="hidden")
    assert await watcher.next("patch") == {"type": "patch", "seq": 3, "ops": [], "events": []}


async def test_requests_sent_without_waiting_are_answered_in_order(gm):
    requests = [hit("a"), hit("b", "3"), {"type": "history", "id": "c"}, "{", hit("a"), hit("e")]
    for request in requests:
        await gm.send(request)
    answers = [await gm.next("ack", "error") for _ in requests]
    assert [answer["id"] for answer in answers] == ["a", "b", "c", None, "a", "e"]


@pytest.mark.parametrize(
    ("frame", "code", "request_id", "hint"),
    [
        ("not json", "bad_message", None, "not JSON"),
        ('"\\ud800"', "bad_message", None, "not JSON"),
        (b"{}", "bad_message", None, "text frames"),
        ("[1]", "bad_message", None, "one JSON object"),
        ({"type": "acton", "id": "1"}, "bad_message", "1", "did you mean action?"),
        ({"type": ["action"], "id": "1"}, "bad_message", "1", "type must be"),
        ({"type": "hello", "id": "1"}, "bad_message", "1", "type must be"),
        (hit(7), "bad_message", None, "id must be text"),
        (hit("a b"), "bad_message", None, "id must be"),
        (hit("1") | {"preveiw": True}, "bad_message", "1", "did you mean preview?"),
        (hit("1") | {"args": []}, "bad_message", "1", "args must be an object"),
        (hit("1") | {"action": "damge"}, "unknown_action", "1", "did you mean damage?"),
        (hit("1", "3"), "bad_args", "1", 'amount must be a whole number, not "3"'),
        (hit("1", 10**30), "bad_args", "1", "amount must be a whole number"),
        (hit("1", target="bram"), "unknown_character", "1", "bram"),
    ],
)
async def test_a_bad_request_gets_an_error_and_the_connection_stays(
    gm, frame, code, request_id, hint
):
    error = await gm.ask(frame)
    assert (error["code"], error["id"]) == (code, request_id)
    assert hint in error["message"]
    assert (await gm.ask(hit("1")))["seq"] == 2


async def test_a_resend_gets_the_first_ack_after_an_undo_and_a_restart(host, room, gm):
    first = await gm.ask(hit("k"))
    await gm.do("undo", seq=first["seq"])
    await host.restart()
    gm = await room.gm()
    reordered = hit("k") | {"args": {"amount": 3, "targets": ["ada"]}}
    assert await gm.ask(reordered) == first | {"duplicate": True}
    assert (gm.health(), gm.seq) == (10, 3)


async def test_a_resend_gets_the_first_ack_though_it_would_now_be_refused(gm):
    first = await gm.ask(hit("k"))
    await gm.do("remove_character", target="ada")
    assert await gm.ask(hit("k")) == first | {"duplicate": True}


@pytest.mark.parametrize("other", [hit("k", 2), hit("k", True), hit("k", 1) | {"action": "heal"}])
async def test_an_id_cannot_be_reused_for_anything_else(gm, other):
    await gm.ask(hit("k", 1))
    assert (await gm.ask(other))["code"] == "id_reused"


async def test_ids_belong_to_a_seat(room, gm):
    deputy = await room.join((await gm.do("add_seat", name="Dee", role="gm"))["result"]["token"])
    await gm.ask(hit("k"))
    await deputy.ask(hit("k"))
    assert deputy.health() == 4


async def test_a_preview_shows_what_would_happen_and_its_id_is_not_remembered(room, gm):
    preview = await gm.ask(hit("k") | {"preview": True})
    assert (await room.gm()).health() == 10
    assert "duplicate" not in await gm.ask(hit("k"))
    patch = gm.of_type("patch")[-1]
    assert preview["result"]["ops"] == patch["ops"]
    assert preview["result"]["events"][0]["text"] == patch["events"][0]["text"]


async def test_a_previewed_seat_gives_no_token(room, gm):
    args = {"name": "Dee", "role": "gm"}
    preview = await gm.ask({"type": "action", "action": "add_seat", "args": args, "preview": True})
    assert set(preview["result"]) == {"ops", "events"}
    assert len((await room.gm()).state["seats"]) == 1


def crash_midway(action, play):
    play.write(play["ada"], health=1)
    raise KeyError("a secret detail")


def refuse_after_rolling(action, play):
    play.roll(20)
    play.guard("round", 99)


def roll_in_silence(action, play):
    play.roll(20)


def write_what_cannot_be_shown(action, play):
    play.write(play["ada"], health=None)


@pytest.mark.parametrize(
    "bug", [crash_midway, refuse_after_rolling, roll_in_silence, write_what_cannot_be_shown]
)
async def test_a_rule_that_crashes_is_answered_as_internal_and_leaves_the_room_alone(
    room, gm, monkeypatch, caplog, bug
):
    monkeypatch.setattr(Heal, "apply", bug)
    error = await gm.act("heal", targets=["ada"], amount=1)
    assert error["code"] == "internal"
    assert "secret" not in error["message"]
    assert "Traceback" in caplog.text
    assert (await gm.ask(hit("k")))["seq"] == 2
    assert (await room.gm()).health() == 7


@pytest.mark.parametrize(("visibility", "audiences"), [("full", 1), ("summary", 3)])
async def test_a_patch_is_made_once_for_each_audience(room, gm, monkeypatch, visibility, audiences):
    ann = await room.player("Ann")
    await gm.do("edit_character", target="ada", owner=ann.seat, visibility=visibility)
    others = [ann, await room.gm(), *[await room.watcher() for _ in range(20)]]
    frames, send = [], members.send_to_all

    def counted(sockets, frame, **options):
        frames.extend([frame] if frame.startswith(b'{"type":"patch"') else [])
        send(sockets, frame, **options)

    monkeypatch.setattr(members, "send_to_all", counted)
    await gm.ask(hit("k"))
    for client in others:
        await client.catch_up()
        assert client.seq == gm.seq
    assert len(frames) == audiences
