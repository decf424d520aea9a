import threading

import pytest

from tablewire.protocol import limits
from tablewire.server.room import odds as queue
from tests.support.sockets import hit
from tests.support.tabletop import seeded

D4 = {"type": "odds", "action": "damage", "args": {"targets": ["ada"], "dice": "1d4"}}


async def test_odds_change_nothing(gm):
    before = (gm.seq, gm.state)
    answer = await gm.ask(D4)
    ada = {"status": {"up": 1}, "value": dict.fromkeys("6789", 0.25)}
    assert answer["result"] == {"exact": True, "characters": {"ada": ada}}
    assert (answer["seq"], await gm.catch_up()) == before


async def test_samples_do_not_use_the_rooms_dice(start_host):
    chance = seeded(1)
    gm = await (await (await start_host(chance=chance)).room()).gm()
    await gm.do("add_character", name="Ada", id="ada")
    before = chance.generator.getstate()
    answer = await gm.ask(D4 | {"args": {"targets": ["ada"], "dice": "9d1000"}})
    assert not answer["result"]["exact"]
    assert chance.generator.getstate() == before


async def test_a_bad_question_is_refused_by_its_field(gm):
    assert (await gm.ask(D4 | {"repeat": 6}))["field"] == "repeat"
    assert (await gm.ask(D4 | {"action": "damgae"}))["code"] == "unknown_action"
    refusal = await gm.ask(D4 | {"args": {"targets": ["ada"], "dice": "1d0"}})
    assert (refusal["code"], refusal["field"]) == ("bad_args", "dice")


async def test_a_hit_overtakes_odds_even_on_the_same_connection(gm, monkeypatch):
    may_finish, answer = threading.Event(), queue.answer
    monkeypatch.setattr(queue, "answer", lambda *args: may_finish.wait(20) and answer(*args))
    asked_at = gm.seq
    await gm.send(D4 | {"id": "slow"})
    assert (await gm.ask(hit("h1")))["id"] == "h1"
    may_finish.set()
    late = await gm.next("ack")
    assert (late["id"], late["seq"]) == ("slow", asked_at)
    assert max(late["result"]["characters"]["ada"]["value"]) == "9"


@pytest.mark.slow
async def test_too_many_odds_are_refused_and_play_goes_on(start_host, monkeypatch):
    monkeypatch.setattr(limits, "ODDS_A_SECOND", 1)
    monkeypatch.setattr(limits, "ODDS_BURST", 30)
    room = await (await start_host(rate_limit=30)).room()
    gm = await room.gm()
    await gm.do("add_character", name="Ada", id="ada", sheet={"max_health": 10})
    long = D4 | {"args": {"targets": ["ada"], "dice": "9d1000"}}
    answers = [await gm.ask(long) for _ in range(4)]
    assert answers[0]["type"] == "ack"
    assert (answers[-1]["code"], answers[-1]["reason"]) == ("limit", "odds_rate")
    assert (await gm.ask(hit("h1")))["type"] == "ack"
    ann = await room.player("Ann")
    assert (await ann.ask({"type": "odds", "action": "end_round"}))["type"] == "ack"
