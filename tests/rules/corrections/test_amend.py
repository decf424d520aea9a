import pytest

from tablewire.rules.games.soc import health
from tests.support.sockets import hit
from tests.support.tabletop import ScriptedChance


@pytest.fixture
async def host(start_host):
    """Its dice show only what a test lines up in `host.dice`."""
    chance = ScriptedChance()
    host = await start_host(chance=chance, minute_seconds=0.01)
    host.dice = chance.faces
    return host


async def amend(gm, ack, **fields):
    return await gm.do("amend", seq=ack["seq"], **fields)


def said(client):
    return [event["text"] for event in client.of_type("patch")[-1]["events"]]


def sheet(client, key="ada"):
    return client.state["characters"][key]["sheet"]


async def statuses(client):
    return {event["seq"]: event["status"] for event in (await client.history())["events"]}


async def test_a_wrong_hit_is_put_right_after_bleeding_and_a_round(host, gm):
    await gm.do("add_character", name="Cleo", id="cleo", sheet={"max_health": 7})
    wrong = await gm.ask(hit("k", 6, "cleo"))
    await gm.do("add_condition", targets=["cleo", "ada"], name="Bleeding")
    host.dice += [3, 2, 8]
    await gm.do("end_round")
    assert (gm.health(), gm.health("cleo"), sheet(gm, "cleo")["closer_to_death"]) == (7, 0, 1)
    done = await amend(gm, wrong, args={"amount": 1})
    assert (done["result"], done["seq"]) == ({"dropped": []}, wrong["seq"] + 3)
    assert (gm.health(), gm.health("cleo"), gm.state["clock"]["round"]) == (7, 4, 2)
    assert said(gm) == [
        "The action “damage” at 3 is corrected: amount 6 → 1.",
        "Cleo takes 1: Health 7 → 6 (as corrected).",
        "Cleo falls unconscious and is Dying (struck out).",
        "Cleo rolls 8 on a death save and fails (struck out).",
        "Cleo gains 1 Closer to Death card for a save of 8: 1 in all (struck out).",
        "Cleo is put right by a correction: health 0 → 4, closer to death 1 → 0, "
        "status dying → up.",
    ]


async def test_a_corrected_choice_is_put_in_words_and_a_name_is_left_as_typed(host):
    gm = await (await host.room("covenant")).gm()
    joined = await gm.do("add_character", name="Unit_7", id="ada")
    wrong = await gm.do("damage", targets=["ada"], amount=1, kind="long_term")
    await amend(gm, wrong, args={"kind": "scene"})
    assert said(gm)[0].endswith("is corrected: kind long term → scene.")
    await amend(gm, joined, args={"name": "Unit_8"})
    assert said(gm)[0].endswith("is corrected: name Unit_7 → Unit_8.")


async def test_taking_a_hit_back_keeps_the_hits_after_it(gm):
    first = await gm.ask(hit("a", 3))
    await gm.do("heal", targets=["ada"], amount=4)
    await gm.ask(hit("b", 1))
    await gm.ask(hit("c", 2))
    await amend(gm, first)
    assert gm.health() == 7
    assert (await gm.act("amend", seq=first["seq"]))["code"] == "stale"
    assert (await gm.ask(hit("a", 3)))["duplicate"]


@pytest.mark.parametrize("typed", [False, True])
async def test_each_die_stays_with_its_character_and_new_ones_are_rolled(host, gm, typed):
    for name in ("Bram", "Cy"):
        await gm.do("add_character", name=name, id=name.lower())
    wrong = await gm.do("damage", targets=["ada", "cy"], amount=10)
    host.dice += [] if typed else [1, 7]
    await gm.do("end_round", **{"saves": {"ada": 1, "cy": 7}} if typed else {})
    host.dice += [15]
    done = await amend(gm, wrong, args={"targets": ["bram", "cy"]})
    marks = [sheet(gm, key)["closer_to_death"] for key in ("ada", "bram", "cy")]
    assert (marks, host.dice) == ([0, 0, 1], [])
    assert "Bram rolls 15 on a death save: nothing happens (as corrected)." in said(gm)
    assert said(gm)[0].endswith("targets Ada and Cy → Bram and Cy.")
    # Neither undoing nor redoing it rolls again.
    undone = await gm.do("undo", seq=done["seq"])
    assert sheet(gm)["closer_to_death"] == 2
    await gm.do("undo", seq=undone["seq"])
    assert (gm.health(), gm.health("bram")) == (10, 0)


async def test_without_has_the_server_roll_in_place_of_a_typed_die(host, gm):
    await gm.ask(hit("k", 10))
    ended = await gm.do("end_round", saves={"ada": 1})
    host.dice += [12]
    await amend(gm, ended, without=["saves"])
    assert (sheet(gm)["closer_to_death"], host.dice) == (0, [])


async def test_an_impossible_action_is_dropped_and_comes_back(host, gm):
    await gm.do("add_character", name="Bram", id="bram")
    wrong = await gm.ask(hit("k", 10))
    host.dice += [19]
    aid = {
        "type": "action",
        "id": "aid",
        "action": "stabilize",
        "args": {"actor": "bram", "target": "ada"},
    }
    helped = await gm.ask(aid)
    assert (await amend(gm, wrong, args={"amount": 1}))["result"] == {"dropped": [helped["seq"]]}
    assert "The action “stabilize” at 4 is dropped: Ada is neither Dying nor Bleeding." in said(gm)
    assert await gm.ask(aid) == helped | {"duplicate": True}
    assert (await statuses(gm))[helped["seq"]]["state"] == "dropped"
    assert (await gm.act("undo", seq=helped["seq"]))["code"] == "stale"
    assert (await amend(gm, wrong, args={"amount": 12}))["result"] == {"dropped": []}
    assert gm.state["characters"]["ada"]["status"] == "stable"
    assert (await statuses(gm))[helped["seq"]]["state"] == "stands"


async def test_amends_and_undos_compose_across_restarts(either_place, host, room, gm):
    await gm.do("add_character", name="Bram", id="bram", sheet={"max_health": 10})
    wrong, later = await gm.ask(hit("a", 6)), await gm.ask(hit("b", 1))
    seqs = {"wrong": wrong["seq"], "later": later["seq"]}
    for name, action, target, fields, healths in [
        ("less", "amend", "wrong", {"args": {"amount": 3}}, (6, 10)),
        ("moved", "amend", "wrong", {"args": {"targets": ["bram"]}}, (9, 7)),
        ("more", "amend", "less", {"args": {"amount": 4}}, (9, 6)),
        ("literal", "amend", "more", {"args": {"args": {"amount": 5}}}, (9, 5)),
        ("undone", "undo", "later", {}, (10, 5)),
        ("unmoved", "amend", "moved", {}, (5, 10)),
        ("redone", "amend", "undone", {}, (4, 10)),
        ("first", "amend", "less", {}, (3, 10)),
        ("back", "undo", "first", {}, (4, 10)),
        ("gone", "amend", "wrong", {}, (9, 10)),
        ("revived", "amend", "wrong", {"args": {"amount": 2}}, (7, 10)),
    ]:
        seqs[name] = (await gm.do(action, seq=seqs[target], **fields))["seq"]
        assert (gm.health(), gm.health("bram")) == healths, name
        await host.restart()
        gm = await room.gm()
    read = await gm.ask({"type": "past_action", "seq": seqs["revived"]})
    assert (read["result"]["seq"], read["result"]["args"]) == (3, {"targets": ["ada"], "amount": 2})


async def test_an_undone_hit_stays_undone_when_a_later_one_moves_on_to_its_target(gm):
    await gm.do("add_character", name="Bram", id="bram")
    first, second = await gm.ask(hit("a", 4)), await gm.ask(hit("b", 1, "bram"))
    undone = await gm.do("undo", seq=first["seq"])
    await amend(gm, second, args={"targets": ["ada"]})
    assert (gm.health(), gm.health("bram")) == (9, 5)
    await gm.do("undo", seq=undone["seq"])
    assert gm.health() == 5


async def test_a_wrong_advance_is_put_right_under_a_running_clock(host):
    gm = await (await host.room("aal")).gm()
    await gm.do(
        "add_character",
        name="Ada",
        id="ada",
        sheet={"health_boxes": 19, "lethal": 10, "bruising": 9},
    )
    await gm.do("stay_conscious", actor="ada", conscious=False)
    wrong = await gm.do("advance_time", minutes=150)
    await gm.do("run_clock", running=True)
    await gm.next("patch")
    await gm.do("run_clock", running=False)
    ticked = gm.state["clock"]["minutes"] - 150
    assert gm.state["characters"]["ada"]["status"] == "dead"
    assert (await gm.act("undo", seq=wrong["seq"]))["code"] == "undo_conflict"
    await amend(gm, wrong, args={"minutes": 15})
    assert gm.state["clock"]["minutes"] == 15 + ticked
    assert sheet(gm)["lethal"] == 11 + ticked // 15


async def test_ticks_follow_a_corrected_clock(gm):
    started = await gm.do("run_clock", running=True, rate=60)
    for _ in range(3):
        await gm.next("patch")
    await gm.do("run_clock", running=False)
    minutes = gm.state["clock"]["minutes"]
    for fields, expected in (
        ({"args": {"rate": 6}}, minutes // 10),
        ({}, 0),
        ({"args": {"rate": 60}}, minutes),
    ):
        await amend(gm, started, **fields)
        assert gm.state["clock"]["minutes"] == expected


async def test_seats_stand_guards_go_and_a_blast_still_hurts_the_others(room, gm):
    ended = await gm.do("end_round", round=1)
    ghost = await gm.do("add_character", name="Ghost", id="ghost")
    ann = await room.player("Ann")
    (cleo,) = (await ann.do("add_character", name="Cleo"))["result"]["ids"]
    await gm.do("damage", targets=["ghost", cleo], amount=1)
    await gm.do("end_round", round=2)
    await amend(gm, ended)
    await amend(gm, ghost)
    assert (gm.state["clock"]["round"], list(gm.state["characters"])) == (2, ["ada", cleo])
    assert (gm.health(cleo), gm.state["characters"][cleo]["owner"]) == (4, ann.seat)
    assert (await gm.act("amend", seq=ann.frames[0]["seq"]))["code"] == "forbidden"


async def test_prompts_keep_their_ids_and_a_card_that_has_gone_is_turned_afresh(host):
    gm = await (await host.room("c22")).gm()
    for name in ("Ada", "Bram"):
        await gm.do("add_character", name=name, id=name.lower(), sheet={"max_health": 9})
    first = await gm.do("damage", targets=["ada"], amount=1)
    soaked = await gm.do("soak", actor="ada", amount=1, cards=["8S"])
    second = await gm.do("damage", targets=["bram", "ada"], amount=2)
    (prompt,) = gm.state["characters"]["ada"]["prompts"]
    host.dice += [1]
    await gm.do("soak", actor="ada", amount=1, prompt=prompt["id"])
    await amend(gm, second, args={"targets": ["ada"]})
    assert sheet(gm)["removed"] == ["8S", "2C"]
    host.dice += [1]
    done = await amend(gm, soaked, args={"cards": ["2C"]})
    assert sheet(gm)["removed"] == ["2C", "2D"]
    await gm.do("undo", seq=done["seq"])
    assert sheet(gm)["removed"] == ["8S", "2C"]
    assert (await amend(gm, first))["result"] == {"dropped": [soaked["seq"]]}


async def test_a_preview_shows_it_and_changes_nothing(host, gm):
    wrong = await gm.ask(hit("k"))
    await gm.do("end_round")

    async def preview(amount):
        args = {"seq": wrong["seq"], "args": {"amount": amount}}
        return await gm.ask({"type": "action", "action": "amend", "args": args, "preview": True})

    shown = await preview(4)
    assert (await preview(10))["code"] == "needs_chance"
    await amend(gm, wrong, args={"amount": 4})
    assert shown["result"]["ops"] == gm.of_type("patch")[-1]["ops"]


async def test_it_refuses_where_the_rules_no_longer_do_what_they_did(gm, monkeypatch):
    wrong = await gm.ask(hit("a"))
    await gm.do("heal", targets=["ada"], amount=1)
    monkeypatch.setattr(health, "min", lambda *_: 1, raising=False)
    error = await gm.act("amend", seq=wrong["seq"])
    assert (error["code"], gm.health()) == ("undo_conflict", 8)
    assert "does not give the table as it is" in error["message"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"args": {"amount": -1}}, "bad_args"),
        ({"args": {"amuont": 1}}, "bad_args"),
        ({"without": ["amount"]}, "bad_args"),
        ({"without": ["atack"]}, "bad_args"),
        ({"args": {"targets": ["ada", "nobody"]}}, "unknown_character"),
    ],
)
async def test_a_slip_in_the_amend_changes_nothing(gm, fields, code):
    wrong = await gm.ask(hit("k"))
    amended = await amend(gm, wrong, args={"amount": 2})
    for target in (wrong, amended):
        assert (await gm.act("amend", seq=target["seq"], **fields))["code"] == code
    assert (await gm.act("amend", seq=amended["seq"], args={"args": 3}))["code"] == "bad_args"
    assert gm.health() == 8


async def test_only_the_gm_may_and_only_within_200_actions(gm, ann):
    too_old, oldest = await ann.ask(hit("a", 1)), await ann.ask(hit("b", 2))
    assert (await ann.act("amend", seq=oldest["seq"]))["code"] == "forbidden"
    assert (await ann.ask({"type": "past_action", "seq": oldest["seq"]}))["code"] == "forbidden"
    for _ in range(199):
        await gm.do("end_round")
    page = await gm.history(after=too_old["seq"] - 1, limit=2)
    assert [(e["status"]["undo"], e["status"]["amend"]) for e in page["events"]] == [
        (None, False),
        ("author", True),
    ]
    assert (await gm.act("amend", seq=too_old["seq"]))["code"] == "stale"
    await amend(gm, oldest)
    assert gm.health() == 9


async def test_events_say_what_stands(either_place, gm, ann):
    blow = await ann.ask(hit("k"))
    undone = await ann.do("undo", seq=blow["seq"])
    (event,) = ann.of_type("patch")[-1]["events"]
    gone = {"state": "undone", "undo": None, "redo": False, "amend": False}
    assert event["status"] == {"state": "stands", "undo": "author", "redo": True, "amend": True}
    assert event["restates"] == [{"seq": blow["seq"], "status": gone}]
    assert (await statuses(ann))[blow["seq"]] == gone
    await ann.do("undo", seq=undone["seq"])
    await amend(gm, blow, args={"amount": 1})
    now = await statuses(ann)
    assert now[blow["seq"]] == {"state": "amended", "undo": "gm", "redo": False, "amend": True}
    assert (now[undone["seq"]]["state"], now[ann.frames[0]["seq"]]["undo"]) == ("undone", None)
    assert (await ann.act("undo", seq=blow["seq"]))["code"] == "forbidden"


async def test_a_player_learns_only_what_they_could_see(gm, ann):
    await gm.do("add_character", name="Lurker", id="lurker", visibility="hidden")
    await gm.do("add_character", name="Ogre", id="ogre", sheet={"max_health": 50})
    blast = await gm.do("damage", targets=["ada", "lurker"], amount=1)
    blow = await gm.ask(hit("k", 6, "ogre"))
    await amend(gm, blast, args={"targets": ["ada"]})
    await amend(gm, blow, args={"amount": 3})
    await ann.catch_up()
    assert [(patch["ops"], patch["events"]) for patch in ann.of_type("patch")[-2:]] == [
        ([], [])
    ] * 2
    assert {status["state"] for status in (await statuses(ann)).values()} == {"stands"}
    assert (await statuses(gm))[blast["seq"]]["state"] == "amended"
    await amend(gm, blow)
    await ann.catch_up()
    assert said(ann) == ["Ogre takes damage (struck out).", "Ogre is put right by a correction."]
    assert "urker" not in str(ann.frames)


async def test_an_action_that_has_lost_its_character_is_dropped_in_plain_words(gm):
    ghost = await gm.do("add_character", name="Ghost", id="ghost")
    await gm.ask(hit("k", 1, "ghost"))
    await gm.do("remove_character", target="ghost")
    await amend(gm, ghost)
    assert [text.partition("dropped: ")[2] for text in said(gm) if "is dropped" in text] == [
        "it was meant for someone who is not on the table."
    ] * 2


async def test_one_goblin_fewer_in_an_encounter_leaves_the_ogre_its_own_hits(gm):
    for name in ("Goblin", "Ogre"):
        await gm.do("save_template", name=name, sheet={"max_health": 9})
    members = [{"template": "Goblin", "count": 3}, {"template": "Ogre"}]
    saved = await gm.do("save_encounter", name="Ambush", members=members)
    *goblins, third, ogre = (await gm.do("start_encounter", name="Ambush"))["result"]["ids"]
    on_the_third = await gm.do("damage", targets=[third], amount=5)
    await gm.do("damage", targets=[ogre], amount=1)
    done = await amend(gm, saved, args={"members": [members[1], members[0] | {"count": 2}]})
    assert done["result"] == {"dropped": [on_the_third["seq"]]}
    assert [gm.health(key) for key in (*goblins, ogre)] == [9, 9, 8]
    assert gm.state["characters"][ogre]["name"] == "Ogre"
    assert said(gm)[0].endswith("→ (template Ogre) and (template Goblin, count 2).")


async def test_a_later_save_that_now_goes_the_other_way_is_told_again(host):
    gm = await (await host.room("srd5")).gm()
    await gm.do("add_character", name="Cy", id="cy", sheet={"max_hp": 40})
    await gm.do("concentrate", actor="cy", spell="Hex")
    wrong = await gm.do("damage", targets=["cy"], amount=30)
    await gm.do("concentration_save", actor="cy", roll=12)
    await amend(gm, wrong, args={"amount": 28})
    assert not any("to concentrate" in text for text in said(gm))
    await amend(gm, wrong, args={"amount": 3})
    assert "Cy rolls 12 against DC 10 to concentrate, and keeps Hex (as corrected)." in said(gm)
