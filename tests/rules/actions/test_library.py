import pytest

from tablewire.protocol import limits
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.parts.library import TemplatesPart
from tests.support.improviser import random_play
from tests.support.tabletop import ANN, WATCHER, Tabletop


@pytest.fixture
def table(table):
    table.do("save_template", name="Goblin", sheet={"max_health": 7})
    table.do("save_template", name="Ogre", sheet={"max_health": 30})
    return table


def names(table, viewer):
    characters = table.view(viewer)["characters"].values()
    return [who["name"] for who in sorted(characters, key=lambda who: who["position"])]


def test_a_template_gives_the_name_and_the_sheet_and_copies_are_numbered(table):
    first, _ = table.do("add_character", template="goblin", count=2)["ids"]
    (boss,) = table.do("add_character", template="Goblin", name="Boss", sheet={"health": 3})["ids"]
    assert names(table, ANN) == ["Goblin 1", "Goblin 2", "Boss"]
    assert (table[first].bar["value"], table[boss].bar) == (7, {"value": 3, "max": 7, "temp": 0})
    assert table.fault("add_character") == "name"
    assert "Goblin" in table.refusal("add_character", template="Gobiln").message


def test_the_library_and_its_events_are_the_gms_alone(table):
    table.do("save_encounter", name="Ambush", members=[{"template": "ogre"}])
    assert table.view()["library"]["encounters"] == {
        "Ambush": {"members": [{"template": "Ogre", "count": 1, "visibility": "summary"}]}
    }
    for viewer in (ANN, WATCHER):
        assert "library" not in table.view(viewer)
        assert table.ops(viewer) == table.events(viewer) == []
    real, made_up = (table.refusal("add_character", by=ANN, template=n) for n in ("Ogre", "Orc"))
    assert (real.code, real.message) == ("forbidden", made_up.message)


def test_an_encounter_is_one_action_whose_numbers_give_no_hidden_one_away(table):
    members = [
        {"template": "Goblin", "count": 2, "visibility": "hidden"},
        {"template": "Ogre", "visibility": "hidden"},
        {"template": "Goblin", "count": 2},
        {"template": "Ogre"},
    ]
    table.do("save_encounter", name="Ambush", members=members)
    ids = table.do("start_encounter", name="ambush")["ids"]
    assert [table[key].name for key in ids] == [
        *("Goblin 3", "Goblin 4", "Ogre 1", "Goblin 1", "Goblin 2", "Ogre")
    ]
    assert {table[key].group for key in ids} == {"Ambush"}
    assert names(table, ANN) == ["Goblin 1", "Goblin 2", "Ogre"]


def test_a_second_wave_repeats_no_name_and_gives_no_hidden_one_away(table):
    table.do("add_character", template="Ogre", visibility="hidden")
    table.do("save_encounter", name="Wave", members=[{"template": "Ogre"}])
    for _ in range(3):
        table.do("start_encounter", name="Wave")
    assert names(table, ANN) == ["Ogre", "Ogre 1", "Ogre 2"]


def test_an_encounter_that_lacks_a_template_says_so_and_adds_nobody(table):
    table.do("save_encounter", name="Den", members=[{"template": "Goblin"}, {"template": "Ogre"}])
    table.do("remove_template", name="Ogre")
    assert table.said() == ["The template Ogre is removed; without it, Den cannot start."]
    assert 'no template "Ogre"' in table.refusal("start_encounter", name="Den").message


def test_saving_again_replaces_and_a_bad_sheet_or_name_is_refused(table):
    table.do("save_template", name="GOBLIN", sheet={"max_health": 9})
    assert list(table.view()["library"]["templates"]) == ["Ogre", "GOBLIN"]
    assert table.fault("save_template", name="Orc", sheet={"health": 9}) == "sheet.health"
    assert table.fault("save_template", name="__proto__") == "name"


def test_the_library_has_a_limit(table, monkeypatch):
    assert TemplatesPart.most == limits.TEMPLATES
    monkeypatch.setattr(TemplatesPart, "most", 2)
    table.do("save_template", name="Ogre")
    assert table.refusal("save_template", name="Orc").code == "limit"


@pytest.mark.parametrize("game", installed_games())
def test_a_template_from_any_character_is_an_unhurt_copy(game):
    for step, (played, _, _) in enumerate(random_play(game, {}, 120)):
        for key in list(played.table.characters) if step % 10 == 0 else ():
            table = Tabletop(game)
            table.table = played.table
            table.do("save_template", name="Copy", **{"from": key})
            (copy,) = table.do("add_character", template="Copy")["ids"]
            assert (table[copy].health_word, table[copy].bar["temp"]) == ("unhurt", 0)
            assert table.game.template_of(table.table.characters[copy].sheet) == (
                table.game.template_of(table.table.characters[key].sheet)
            )


def test_a_monsters_notes_go_with_it_and_a_players_do_not(table):
    for key in (table.add("Ada"), table.add("Orc", owner=None)):
        table.do("set_note", target=key, text="Afraid of fire")
        table.do("save_template", name=key, **{"from": key})
    copies = [table.do("add_character", template=key)["ids"][0] for key in ("ada", "orc")]
    notes = [table.view()["characters"][key].get("note") for key in copies]
    assert notes == [None, "Afraid of fire"]


async def test_the_library_is_undone_amended_and_kept_over_a_restart(host, room, gm):
    ann = await room.player("Ann")
    saved = await gm.do("save_template", name="Rat/Mouse ~1", sheet={"max_health": 20})
    await gm.do("save_encounter", name="Cellar", members=[{"template": "rat/mouse ~1", "count": 2}])
    ids = (await gm.do("start_encounter", name="Cellar"))["result"]["ids"]
    await gm.do("amend", seq=saved["seq"], args={"sheet": {"max_health": 2}})
    assert [gm.health(key) for key in ids] == [2, 2]
    before = gm.state
    await gm.do("undo", seq=(await gm.do("remove_encounter", name="Cellar"))["seq"])
    await host.restart()
    assert (await room.gm()).state == gm.state == before
    assert "emplate" not in str([ann.frames, await (await room.join(ann.token)).history()])
