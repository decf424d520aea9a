"""A room's fights, and what a recap makes of one."""

import json

import pytest

from tablewire.protocol import limits
from tests.support.recaps import fights, figures, harm, health, prose, recap


async def start(gm, **initiatives):
    for target, initiative in initiatives.items():
        await gm.do("set_initiative", target=target, value=initiative)
    return (await gm.do("start_combat"))["seq"]


def spans(found):
    return [(fight["start"], fight["end"], fight["rounds"]) for fight in found]


async def test_a_fight_is_added_up(party):
    _, gm, _ = party
    await harm(gm, "ada", 2)
    first = await start(gm, ada=2, ogre=1)
    await harm(gm, "ogre", 6)
    await gm.do("next_turn")
    biggest = await harm(gm, "ada", 18)
    await harm(gm, "ada", 4, "heal")
    await gm.do("next_turn")
    await gm.do("edit_character", target="ogre", status="dead", sheet={"health": 0})
    last = (await gm.do("end_combat"))["seq"]
    await harm(gm, "ada", 9, "heal")

    story = await recap(gm)
    assert spans([story["fight"]]) == spans(await fights(gm)) == [(first, last, 2)]
    assert figures(story) == {"ada": (18, 4), "ogre": (20, 0)}
    assert (health(story, "ada"), health(story, "ogre")) == ([18, 0, 4], [20, 14, 0])
    assert [(who["falls"], who["died"]) for who in story["characters"]] == [(1, False), (0, True)]
    hit = story["biggest_hit"]
    assert (hit["seq"], hit["character"], hit["amount"]) == (biggest, "ada", 18)
    assert hit["text"].startswith("Ada takes 18")
    turns = [(turn["round"], turn["character"]) for turn in story["turns"]]
    assert (story["rounds"], turns) == (2, [(1, "ada"), (1, "ogre"), (2, "ada")])
    rounds = {line["text"]: line["round"] for line in story["log"]}
    assert (rounds["Round 1 ends."], rounds["Combat ends."]) == (1, 2)


async def test_the_biggest_hit_says_nothing_of_the_turn_that_brought_it(party):
    _, gm, _ = party
    await start(gm, ada=1, ogre=2)
    await gm.do("add_condition", targets=["ada"], name="Burning", ongoing={"amount": 2})
    await gm.do("next_turn")
    text = (await recap(gm))["biggest_hit"]["text"]
    assert text == "Ada suffers from Burning. Ada takes 2: Health 20 → 18."


async def test_a_new_level_is_no_healing(party):
    _, gm, _ = party
    await start(gm)
    await gm.do("edit_character", target="ada", sheet={"max_health": 30, "health": 30})
    assert figures(await recap(gm)) == {"ada": (0, 0)}


async def test_a_falling_maximum_is_no_hit(host):
    gm = await (await host.room("srd5", edition="2014")).gm()
    await gm.do("add_character", name="Ada", id="ada", sheet={"max_hp": 40})
    await start(gm)
    await harm(gm, "ada", 3)
    await harm(gm, "ada", 10, "lower_maximum")
    await gm.do("exhaust", targets=["ada"], levels=4)
    story = await recap(gm)
    assert (figures(story), story["biggest_hit"]["amount"]) == ({"ada": (3, 0)}, 3)
    assert health(story, "ada") == [40, 37, 30, 15]


async def test_what_was_undone_or_amended_counts_as_it_now_stands(party):
    _, gm, ann = party
    before = await harm(gm, "ada", 1)
    await start(gm)
    await gm.do("undo", seq=before)
    await gm.do("undo", seq=await harm(gm, "ada", 19))
    undo = await gm.do("undo", seq=await harm(gm, "ada", 2))
    await gm.do("undo", seq=undo["seq"])
    slip, struck = await harm(gm, "ada", 17), await harm(gm, "ada", 1)
    await gm.do("end_combat")
    await harm(gm, "ada", 1, "heal")
    assert (await recap(ann))["characters"][0]["falls"] == 1
    await gm.do("amend", seq=slip, args={"amount": 7})
    taken_back = await gm.do("amend", seq=struck)
    for reader in (gm, ann):
        story = await recap(reader)
        assert (figures(story), health(story, "ada")) == ({"ada": (9, 0)}, [20, 18, 11])
        assert (story["biggest_hit"]["amount"], story["characters"][0]["falls"]) == (7, 0)
        kinds = [line["kind"] for line in story["log"]]
        assert kinds == ["combat_started", "damage", "damage", "combat_ended"]
        assert "18 → 11" in prose(story)
    await gm.do("undo", seq=taken_back["seq"])
    assert health(await recap(ann), "ada") == [20, 18, 11, 10]


async def test_the_list_of_fights_follows_corrections(start_host, either_place):
    gm = await (await (await start_host()).room()).gm()
    assert await fights(gm) == []
    await gm.do("undo", seq=await start(gm))
    first, again = await start(gm), await start(gm)
    await gm.do("undo", seq=(await gm.do("end_round"))["seq"])
    await gm.do("end_round")
    await gm.do("undo", seq=(await gm.do("end_combat"))["seq"])
    assert spans(await fights(gm)) == [(first, None, 2)]
    end = (await gm.do("end_combat"))["seq"]
    second = await start(gm)
    assert spans(await fights(gm)) == [(first, end, 2), (second, None, 1)]
    await gm.do("amend", seq=first)
    await gm.do("amend", seq=end)
    (fight,) = await fights(gm)
    assert spans([fight]) == [(again, None, 2)]
    assert fight["started_at"] == (await gm.history(after=again - 1))["events"][0]["at"]


async def test_a_player_gets_no_figures_of_a_summary_and_nothing_of_the_hidden(party):
    room, gm, ann = party
    await start(gm, lurker=3, ada=2, ogre=1)
    await harm(gm, "lurker", 17)
    await harm(gm, "ogre", 13)
    await harm(gm, "ada", 2)
    story = await recap(ann)
    assert figures(story) == {"ada": (2, 0), "ogre": (None, None)}
    assert (health(story, "ogre"), story["biggest_hit"]["amount"]) == (["unhurt", "badly_hurt"], 2)
    assert await recap(gm, players=True) == await recap(await room.watcher())
    for kind in ("json", "markdown", "csv"):
        assert "urker" in json.dumps(await gm.ask({"type": "recap", "format": kind}))
        for reader, players in [(ann, False), (gm, True)]:
            answer = await reader.ask({"type": "recap", "format": kind, "players": players})
            assert "Ogre" in json.dumps(answer)
            assert "urker" not in json.dumps(answer)


@pytest.mark.parametrize(
    ("at_first", "then", "taken"),
    [
        ("summary", [15, "full"], None),
        ("summary", [15, "full", 2], None),
        ("summary", [5, -5, "full"], None),
        ("summary", ["full", 2], 2),
        ("full", [2, "summary", 5], None),
        ("full", [2, "summary", 1, "full"], None),
        ("hidden", [15, "full"], None),
        ("hidden", ["full", 2], 2),
        ("full", [2, "hidden", 5, "full"], None),
        ("full", [2, "hidden", "full", 1], 3),
        # That anything happened to it while it was hidden is a secret.
        ("hidden", [5, -5, "full", 2], 2),
        ("full", [2, "hidden", 5, -5, "full", 1], 3),
        ("full", [2, "hidden", 5], 2),
    ],
)
async def test_figures_that_would_leave_something_out_are_unknown(party, at_first, then, taken):
    _, gm, ann = party
    await gm.do("edit_character", target="ogre", visibility=at_first)
    await start(gm, ogre=1)
    for step in then:
        if isinstance(step, str):
            await gm.do("edit_character", target="ogre", visibility=step)
        else:
            await harm(gm, "ogre", abs(step), "damage" if step > 0 else "heal")
    await gm.do("end_combat")
    for story in (await recap(ann), await recap(gm, players=True)):
        assert figures(story)["ogre"] == (taken, None if taken is None else 0)
    row = "| Ogre | ? | ? |" if taken is None else f"| Ogre | {taken} | 0 |"
    assert row in await recap(ann, format="markdown")
    assert figures(await recap(gm))["ogre"][0] == sum(n for n in then if n in range(20))


async def test_one_who_joins_already_hurt_has_figures(party):
    _, gm, ann = party
    await start(gm)
    sheet = {"max_health": 20, "health": 9}
    await gm.do("add_character", name="Cy", id="cy", visibility="full", sheet=sheet)
    await harm(gm, "cy", 2)
    assert figures(await recap(ann))["cy"] == figures(await recap(gm))["cy"] == (2, 0)


async def test_a_summary_has_no_figures_for_having_been_revealed_by_mistake(party):
    _, gm, ann = party
    slip = await gm.do("edit_character", target="ogre", visibility="full")
    await start(gm)
    await gm.do("undo", seq=slip["seq"])
    await harm(gm, "ogre", 5)
    assert figures(await recap(ann))["ogre"] == (None, None)


async def test_health_is_told_only_while_it_could_be_seen(party):
    _, gm, ann = party
    await start(gm)
    await harm(gm, "lurker", 5)
    await gm.do("edit_character", target="lurker", visibility="full", sheet={"health": 12})
    await harm(gm, "lurker", 2)
    await gm.do("edit_character", target="lurker", visibility="hidden", name="Vampire")
    await harm(gm, "lurker", 10)
    story = await recap(ann)
    assert (story["biggest_hit"]["amount"], health(story, "lurker")) == (2, [12, 10, None])
    assert "Vampire" not in json.dumps(story)
    assert not any(who["falls"] or who["died"] for who in story["characters"])


async def test_the_players_version_leaves_out_what_one_player_alone_saw(party):
    _, gm, ann = party
    await gm.do("edit_character", target="ada", visibility="summary")
    await start(gm)
    await ann.do("roll", dice="d20", secret=True)
    await harm(gm, "ada", 3)
    own, shared = await recap(ann), await recap(gm, players=True)
    assert (figures(own), figures(shared)) == ({"ada": (3, 0)}, {"ada": (None, None)})
    assert ("d20" in prose(own), "d20" in prose(shared)) == (True, False)


async def test_the_turns_of_the_hidden_cannot_be_counted(party):
    _, gm, ann = party
    await gm.do("edit_character", target="ogre", visibility="hidden")
    await start(gm, lurker=3, ogre=2, ada=1)
    await gm.do("next_turn")
    await gm.do("next_turn")
    assert [turn["character"] for turn in (await recap(ann))["turns"]] == [None, "ada"]


async def test_an_amend_of_a_character_who_is_by_then_hidden_stays_secret(party):
    _, gm, ann = party
    await gm.do("edit_character", target="ogre", visibility="full")
    await start(gm, ogre=1)
    hit = await harm(gm, "ogre", 5)
    await gm.do("end_combat")
    await gm.do("edit_character", target="ogre", visibility="hidden")
    await gm.do("amend", seq=hit, args={"amount": 13})
    await gm.do("edit_character", target="ogre", visibility="full")
    story = await recap(ann)
    assert (health(story, "ogre"), story["biggest_hit"]) == ([20, None], None)
    assert "13" not in prose(story)
    assert health(await recap(gm), "ogre") == [20, 7]


async def test_hiding_a_character_after_an_open_amend_hides_nothing_of_the_fight(party):
    _, gm, ann = party
    await gm.do("edit_character", target="ogre", visibility="full")
    await start(gm)
    await gm.do("amend", seq=await harm(gm, "ogre", 5), args={"amount": 13})
    await gm.do("end_combat")
    await gm.do("edit_character", target="ogre", visibility="hidden")
    assert figures(await recap(ann))["ogre"] == (13, 0)


async def test_a_stretch_holds_what_happened_from_one_time_to_another(party, host):
    _, gm, _ = party
    host.sql("UPDATE log SET at = '2020-01-01T00:00:00.000Z'")
    for day in (2, 3, 4):
        seq = await harm(gm, "ada", day)
        host.sql("UPDATE log SET at = ? WHERE seq = ?", f"2020-01-0{day}T00:00:00.000Z", seq)
    third, fourth = "2020-01-03T00:00:00Z", "2020-01-04T00:00:00Z"
    assert health(await recap(gm, since=third), "ada") == [18, 15, 11]
    assert health(await recap(gm, since=third, until=fourth), "ada") == [18, 15]
    assert health(await recap(gm, until=third), "ada") == [20, 18]
    text = await recap(gm, since=third, format="markdown", utc_offset=-300)
    assert "## 2 January 2020" in text
    assert "2 January 2020, 19:00 to 3 January 2020, 19:00 UTC-05:00" in text
    assert "Nothing happened" in await recap(gm, since="2021-01-01T00:00:00Z", format="markdown")


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({}, "fight"),
        ({"fight": 2}, "fight"),
        ({"fight": 2, "since": "2020-01-01T00:00:00Z"}, "fight"),
        ({"since": "2020-02-30T00:00:00Z"}, "since"),
        ({"since": "yesterday"}, "since"),
        ({"since": "2020-01-02T00:00:00Z", "until": "2020-01-01T00:00:00Z"}, "until"),
        ({"format": "pdf"}, "format"),
    ],
)
async def test_a_slip_is_named(party, fields, field):
    assert (await party[1].ask({"type": "recap", **fields}))["field"] == field


async def test_a_stretch_that_is_too_long_is_refused(party, monkeypatch):
    monkeypatch.setattr(limits, "RECAP_MIB", 0.001)
    answer = await party[1].ask({"type": "recap", "since": "2020-01-01T00:00:00Z"})
    assert (answer["code"], "fewer days" in answer["message"]) == ("limit", True)
