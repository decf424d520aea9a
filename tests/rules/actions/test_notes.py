import pytest

from tests.support.tabletop import ANN, BEN, GM, WATCHER


@pytest.fixture
def table(table):
    table.add("Ada")
    table.do("set_note", by=ANN, target="ada", text="Owes the duke", secret=False)
    table.do("set_note", target="ada", text="Is the duke", secret=True)
    return table


def notes(table, viewer):
    who = table.view(viewer)["characters"]["ada"]
    return who.get("note"), who.get("secret_note")


def test_a_note_is_for_the_owner_and_the_gm_and_a_secret_one_for_the_gm(table):
    assert notes(table, GM) == ("Owes the duke", "Is the duke")
    assert notes(table, ANN) == ("Owes the duke", None)
    assert notes(table, BEN) == notes(table, WATCHER) == (None, None)
    assert table.ops(ANN) == table.events(ANN) == []


def test_a_player_writes_only_their_own_plain_note_and_within_the_limit(table):
    assert table.refusal("set_note", by=BEN, target="ada", text="").code == "forbidden"
    assert table.refusal("set_note", by=ANN, target="ada", text="", secret=True).code == "forbidden"
    assert table.fault("set_note", target="ada", text="x" * 4001) == "text"


def test_a_hit_on_a_character_with_notes_is_still_one_frame_for_all(table):
    table.do("damage", targets=["ada"], amount=1)
    assert table.transition.audiences(table.outcome.events) == [WATCHER]


async def test_no_undo_amend_or_change_of_owner_tells_anyone_else(room, gm):
    ann, ben = await room.player("Ann"), await room.player("Ben")
    await gm.do("edit_character", target="ada", owner=ann.seat, visibility="full")
    await ben.catch_up()
    mark = len(ben.frames)
    for secret in (False, True):
        first = await gm.do("set_note", target="ada", text=f"one {secret}", secret=secret)
        await gm.do("amend", seq=first["seq"], args={"text": f"two {secret}"})
        second = await gm.do("set_note", target="ada", text="three", secret=secret)
        await gm.do("undo", seq=second["seq"])
    for client in (ann, ben):
        await client.catch_up()
    assert not any(f["ops"] or f["events"] for f in ben.frames[mark:] if f["type"] == "patch")
    assert ann.state["characters"]["ada"]["note"] == "two False"
    for word in ("one True", "two True", "secret"):
        assert word not in str(ann.frames)
    await gm.do("update_characters", targets=["ada"], owner=ben.seat)
    for client in (ann, ben):
        await client.catch_up()
    assert "note" not in ann.state["characters"]["ada"]
    assert ben.state["characters"]["ada"]["note"] == "two False"
    assert "note" not in str(await ben.history())
