import pytest

from tests.support.sockets import hit


async def undo(client, ack):
    return await client.act("undo", seq=ack["seq"])


async def test_undo_is_a_new_action_and_undoing_it_is_redo(gm):
    blow = await gm.ask(hit("k"))
    undone = await undo(gm, blow)
    (event,) = gm.of_type("patch")[-1]["events"]
    change = {"ada": {"before": 7, "after": 10}}
    assert (gm.health(), event["data"]) == (10, {"undoes": blow["seq"], "change": change})
    assert event["text"] == "Ada is put back, as “damage” is undone: health 7 → 10."
    assert (await undo(gm, blow))["code"] == "stale"
    await undo(gm, undone)
    assert gm.health() == 7
    await undo(gm, blow)
    assert gm.health() == 10


async def test_a_hit_can_be_undone_after_play_has_gone_on_elsewhere(gm):
    blow = await gm.ask(hit("k"))
    await gm.do("add_character", name="Bram", id="bram")
    await gm.ask(hit("b", target="bram"))
    await gm.do("end_round")
    await undo(gm, blow)
    assert (gm.health(), gm.health("bram"), gm.state["clock"]["round"]) == (10, 2, 2)


@pytest.mark.parametrize(
    ("action", "args", "again", "named"),
    [
        ("damage", {"targets": ["ada"], "amount": 1}, {}, "Ada"),
        ("end_round", {}, {}, "round"),
        (
            "set_options",
            {"options": {"typed_rolls": "gm"}},
            {"options": {"typed_rolls": "all"}},
            "typed",
        ),
    ],
)
async def test_a_conflict_names_what_is_in_the_way(gm, action, args, again, named):
    before = gm.state
    first, second = await gm.do(action, **args), await gm.do(action, **args | again)
    error = await undo(gm, first)
    assert error["code"] == "undo_conflict"
    assert named in error["message"]
    await undo(gm, second)
    await undo(gm, first)
    assert gm.state == before


async def test_a_removed_character_comes_back_to_the_gm_if_its_seat_has_gone(gm, ann):
    removal = await gm.do("remove_character", target="ada")
    await gm.do("remove_seat", seat=ann.seat)
    await undo(gm, removal)
    assert gm.state["characters"]["ada"]["owner"] is None


async def test_a_removed_character_cannot_come_back_onto_a_taken_external_id(gm):
    await gm.do("edit_character", target="ada", external_id="Actor.a")
    removal = await gm.do("remove_character", target="ada")
    await gm.do("add_character", name="Bram", external_id="Actor.a")
    assert (await undo(gm, removal))["code"] == "undo_conflict"


async def test_an_action_that_changed_nothing_is_still_marked_undone(gm, ann):
    check = await gm.do("skill_check", actor="ada", skill="Will", dc=1, roll=5)
    await undo(gm, check)
    assert (await ann.history(limit=1))["events"][0]["data"] == {"undoes": check["seq"]}


async def test_only_the_last_200_actions_can_be_undone(gm):
    await gm.do("add_character", name="Bram", id="bram")
    too_old, oldest = await gm.ask(hit("a")), await gm.ask(hit("b", target="bram"))
    for _ in range(199):
        await gm.do("end_round")
    assert (await undo(gm, too_old))["code"] == "stale"
    assert (await undo(gm, oldest))["type"] == "ack"


async def test_seats_links_and_the_future_cannot_be_undone(gm, ann):
    assert (await gm.act("undo", seq=ann.frames[0]["seq"]))["code"] == "forbidden"
    assert (await undo(gm, await gm.do("reset_links")))["code"] == "forbidden"
    assert (await gm.act("undo", seq=999))["code"] == "bad_args"


async def test_a_player_may_undo_and_redo_only_their_own(gm, ann):
    assert (await undo(ann, await gm.ask(hit("g", 1))))["code"] == "forbidden"
    await undo(ann, await undo(ann, await ann.ask(hit("a"))))
    assert ann.health() == 6


async def test_a_player_may_not_undo_the_servers_roll_but_may_a_typed_one(gm, ann):
    rolled = await ann.do("short_rest", actor="ada", energy_die="lowest")
    assert (await undo(ann, rolled))["code"] == "forbidden"
    assert (await undo(gm, rolled))["type"] == "ack"
    typed = await ann.do("short_rest", actor="ada", energy_die="lowest", rolls=[1, 2, 3])
    assert (await undo(ann, typed))["type"] == "ack"


async def test_a_player_may_not_undo_what_they_could_no_longer_do(gm, ann):
    await gm.do("add_character", name="Ogre", id="ogre")
    await gm.do("set_options", options={"players_may_target": "visible"})
    blow = await ann.ask(hit("k", target="ogre"))
    await gm.do("set_options", options={"players_may_target": "own"})
    assert (await undo(ann, blow))["code"] == "forbidden"


async def test_undo_does_not_tell_a_player_whether_a_character_is_hidden_or_gone(gm, ann):
    added = await ann.do("add_character", name="Cleo")
    (key,) = added["result"]["ids"]
    await gm.do("edit_character", target=key, owner=None, visibility="hidden", name="Traitor")
    hidden = await undo(ann, added)
    await gm.do("remove_character", target=key)
    assert hidden["message"] == (await undo(ann, added))["message"]


async def test_a_player_may_not_undo_what_the_rules_would_now_refuse(gm, ann):
    await gm.do("add_character", name="Cy", id="cy", sheet={"health": 0})
    aid = await ann.do("stabilize", actor="ada", target="cy", roll=19)
    await undo(ann, await undo(ann, aid))
    await gm.do("edit_character", target="ada", status="dead")
    assert (await undo(ann, aid))["code"] == "forbidden"


async def test_undo_does_not_reveal_what_a_character_did_or_was_while_hidden(gm, ann):
    await gm.do("add_character", name="Spy", id="spy", visibility="hidden")
    check = await gm.do("skill_check", actor="spy", skill="Will", dc=1, roll=5)
    await gm.do("edit_character", target="spy", visibility="full")
    disguise = await gm.do("edit_character", target="spy", visibility="hidden", name="Assassin")
    await undo(gm, disguise)
    await undo(gm, check)
    assert (await ann.history(after=disguise["seq"]))["events"] == []
    assert "Assassin" not in str(ann.frames)


async def test_an_undo_cannot_be_previewed_on_a_summary(gm, ann):
    await gm.do("set_options", options={"players_may_target": "visible"})
    await gm.do("add_character", name="Ogre", id="ogre")
    args = {"seq": (await ann.ask(hit("k", target="ogre")))["seq"]}
    error = await ann.ask({"type": "action", "action": "undo", "args": args, "preview": True})
    assert error["code"] == "forbidden"


@pytest.fixture
async def tired(host):
    """The GM of a C22 room in which Ada has lost two cards."""
    gm = await (await host.room("c22")).gm()
    await gm.do(
        "add_character", name="Ada", id="ada", sheet={"max_health": 5, "removed": ["2H", "4H"]}
    )
    return gm


async def test_undoing_an_advance_restarts_a_rest_that_began_after_it(tired):
    mistake = await tired.do("advance_time", minutes=600)
    await tired.do("start_rest", targets=["ada"])
    await undo(tired, mistake)
    await tired.do("advance_time", minutes=420)
    assert tired.state["characters"]["ada"]["sheet"]["removed"] == []


@pytest.mark.parametrize(
    ("action", "args"), [("end_rest", {"targets": ["ada"]}), ("advance_time", {"minutes": 1})]
)
async def test_a_rest_that_an_undo_brings_back_gets_the_cards_that_it_missed(tired, action, args):
    await tired.do("start_rest", targets=["ada"])
    mistake = await tired.do("end_rest", targets=["ada"])
    await tired.do("advance_time", minutes=480)
    await undo(tired, mistake)
    await tired.do(action, **args)
    assert tired.state["characters"]["ada"]["sheet"]["removed"] == []


async def test_undoing_an_advance_does_not_freeze_a_countdown_that_began_after_it(host):
    gm = await (await host.room("aal")).gm()
    mistake = await gm.do("advance_time", minutes=600)
    await gm.do("add_character", name="Ada", id="ada", sheet={"lethal": 6})
    await gm.do("add_character", name="Bram", id="bram", sheet={"bruising": 1})
    await gm.do("stay_conscious", actor="ada", conscious=False)
    await undo(gm, mistake)
    await gm.do("advance_time", minutes=15)
    assert (gm.state["characters"]["ada"]["status"], gm.health("bram")) == ("dead", 6)


async def test_an_undo_never_loses_later_actions_that_happen_to_cancel_out(gm):
    await gm.do("add_character", name="Goblin", id="goblin")
    first = await gm.ask(hit("a", 3, "goblin"))
    await gm.do("heal", targets=["goblin"], amount=4)
    await gm.ask(hit("b", 1, "goblin"))
    last = await gm.ask(hit("c", 2, "goblin"))
    error = await undo(gm, first)
    assert (error["code"], gm.health("goblin")) == ("undo_conflict", 2)
    assert f"“damage”, at {last['seq']}," in error["message"]


async def test_an_undo_never_loses_a_heal_that_found_nothing_to_heal(gm):
    await gm.ask(hit("a"))
    first = await gm.do("heal", targets=["ada"], amount=3)
    second = await gm.do("heal", targets=["ada"], amount=2)
    assert f"“heal”, at {second['seq']}," in (await undo(gm, first))["message"]


async def test_later_actions_that_truly_cancel_out_are_not_in_the_way(gm):
    blow = await gm.ask(hit("a"))
    await gm.do("add_condition", targets=["ada"], name="Prone")
    await gm.do("remove_condition", targets=["ada"], name="Prone")
    await gm.do("undo", seq=blow["seq"])
    assert gm.health() == 10


async def test_a_player_is_not_told_of_a_secret_action_that_is_in_the_way(gm, ann):
    await gm.do("set_options", options={"players_may_target": "visible"})
    await gm.do("add_character", name="Ogre", id="ogre")
    blow = await ann.ask(hit("k", 1, "ogre"))
    secret = await gm.do("set_gear", target="ogre", name="Club", state="damaged")
    error = await undo(ann, blow)
    assert error["code"] == "undo_conflict"
    assert "gear" not in error["message"]
    assert str(secret["seq"]) not in error["message"]
    assert f"“set gear”, at {secret['seq']}," in (await undo(gm, blow))["message"]


async def test_a_player_cannot_undo_going_under_once_it_has_spared_them_a_round(host):
    room = await host.room("aal")
    gm, ann = await room.gm(), await room.player("Ann")
    await ann.do("add_character", name="Ada", sheet={"lethal": 4, "bruising": 2})
    (ada,) = ann.state["characters"]
    await undo(ann, await ann.do("stay_conscious", actor=ada, conscious=False))
    under = await ann.do("stay_conscious", actor=ada, conscious=False)
    await gm.do("add_character", name="Bram")
    assert (
        await ann.ask(
            {"type": "action", "action": "undo", "args": {"seq": under["seq"]}, "preview": True}
        )
    )["type"] == "ack"
    await gm.do("end_round")
    assert (await undo(ann, under))["code"] == "undo_conflict"
    assert not ann.state["characters"][ada]["sheet"]["conscious"]


@pytest.mark.parametrize("action", ["undo", "amend"])
async def test_at_guards_against_a_seq_that_now_means_another_action(gm, action):
    blow = await gm.ask(hit("k"))
    at = gm.of_type("patch")[-1]["events"][0]["at"]
    for seq, wrong in ((blow["seq"], "2020-01-01T00:00:00.000Z"), (99, at)):
        assert (await gm.act(action, seq=seq, at=wrong))["code"] == "stale"
    await gm.do(action, seq=blow["seq"], at=at)
    assert gm.health() == 10


@pytest.mark.parametrize("targets", [["troll"], ["troll", "rat", "ada"], ["ada", "rat", "troll"]])
@pytest.mark.parametrize("amount", [{"amount": 2}, {"dice": "1d4", "rolls": [2]}])
async def test_undoing_a_hit_does_not_show_that_a_summary_was_immune(host, targets, amount):
    room = await host.room("srd5", players_may_target="visible")
    gm, ann = await room.gm(), await room.player("Ann")
    await gm.do("add_character", name="Ada", id="ada", owner=ann.seat)
    await gm.do("add_character", name="Rat", id="rat")
    await gm.do("add_character", name="Troll", id="troll", sheet={"immunities": ["poison"]})

    async def heard(kind):
        step, said = await ann.do("damage", targets=targets, type=kind, **amount), []
        for _ in ("undo", "redo", "undo"):
            step = await ann.do("undo", seq=step["seq"])
            said.append([event["text"] for event in ann.of_type("patch")[-1]["events"]])
        return said

    assert await heard("poison") == await heard("cold")


@pytest.mark.parametrize("kinds", [("poison", "cold"), ("cold", "poison"), ("poison", "poison")])
async def test_a_refused_undo_does_not_show_that_a_summary_was_immune(host, kinds):
    room = await host.room("srd5", players_may_target="visible")
    gm, ann = await room.gm(), await room.player("Ann")
    await gm.do("add_character", name="Troll", id="troll", sheet={"immunities": ["poison"]})
    for first, second in (kinds, ("cold", "cold")):
        hers = await ann.do("damage", targets=["troll"], amount=1, type=first)
        later = await gm.do("damage", targets=["troll"], amount=1, type=second)
        refusal = await ann.act("undo", seq=hers["seq"])
        assert refusal.get("message") == (
            f"Troll has changed since, so “damage”, at {later['seq']}, is in the way; "
            "ask the GM to amend this action."
        )
        await gm.do("undo", seq=later["seq"])
        await ann.do("undo", seq=hers["seq"])
    await gm.do("damage", targets=["troll"], amount=2)
    assert gm.health("troll") == 8
