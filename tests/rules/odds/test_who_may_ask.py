import pytest

from tablewire.protocol import Forbidden, UnknownCharacter
from tablewire.rules.odds import budget
from tests.support.tabletop import ANN, WATCHER, Tabletop


def test_a_player_asks_only_what_they_could_preview(table):
    table.set(players_may_target="visible")
    table.add("Ogre", owner=None, visibility="summary")
    table.add("Lurker", owner=None, visibility="hidden")
    assert list(table.odds("damage", by=ANN, targets=["bram"], dice="1d6")["characters"]) == [
        "bram"
    ]
    with pytest.raises(Forbidden):
        table.odds("damage", by=ANN, targets=["ogre"], dice="1d6")
    with pytest.raises(Forbidden):
        table.odds("advance_time", by=ANN, minutes=5)
    with pytest.raises(Forbidden):
        table.odds("end_round", by=WATCHER)
    for key in ("lurker", "nobody"):
        with pytest.raises(UnknownCharacter):
            table.odds("end_round", by=ANN, only=(key,))
        with pytest.raises(UnknownCharacter):
            table.odds("end_round", by=ANN, saves={key: 3})


def test_the_gm_can_turn_the_odds_off_for_players(table):
    table.set(show_odds=False)
    with pytest.raises(Forbidden, match="turned the odds off"):
        table.odds("damage", by=ANN, targets=["ada"], dice="1d6")
    assert table.odds("damage", targets=["ada"], dice="1d6")["exact"]


@pytest.mark.parametrize("visibility", ["hidden", "summary"])
def test_secret_sheets_leave_no_trace_in_a_players_round(table, visibility):
    table.edit("ada", health=0)
    alone = table.odds("end_round", by=ANN, repeat=5)
    for number in range(6):
        key = table.add(f"Ogre{number}", owner=None, visibility=visibility, dies_at_zero=False)
        table.edit(key, health=0)
    assert table.odds("end_round", by=ANN, repeat=5) == alone


@pytest.mark.parametrize(("visibility", "saves"), [("summary", False), ("hidden", True)])
def test_a_players_round_starts_the_turn_that_they_expect(visibility, saves):
    table = Tabletop("srd5")
    ogre = table.add("Ogre", owner=None, visibility=visibility, max_hp=9)
    table.do("set_initiative", target=ogre, value=20)
    table.do("set_initiative", target=table.add("Ada", max_hp=9), value=10)
    table.do("start_combat")
    table.do("damage", targets=["ada"], amount=9)
    assert ("ada" in table.odds("end_round", by=ANN)["characters"]) == saves


def test_a_turn_that_reaches_a_secret_sheet_has_no_odds_for_a_player(table):
    table.do("set_initiative", target="ada", value=20)
    table.do("set_initiative", target=table.add("Ogre", owner=None), value=10)
    table.do("start_combat")
    with pytest.raises(Forbidden):
        table.odds("next_turn", by=ANN)


def test_the_number_of_samples_does_not_count_the_hidden(table, monkeypatch):
    monkeypatch.setattr(budget, "STEPS", 5_000)
    alone = table.odds("damage", by=ANN, targets=["ada"], dice="20d100")
    table.do("add_character", name="Lurker", count=8, visibility="hidden")
    assert not alone["exact"]
    assert table.odds("damage", by=ANN, targets=["ada"], dice="20d100") == alone


def test_the_odds_of_the_next_turn_do_not_show_that_someone_hidden_has_it(table):
    for key, initiative in (("ada", 20), ("bram", 5)):
        table.do("set_initiative", target=key, value=initiative)
    table.do("add_condition", targets=["bram"], name="Burning", ongoing={"dice": "1d2"})
    table.do("start_combat")
    alone = table.odds("next_turn", by=ANN)
    lurker = table.add("Lurker", owner=None, visibility="hidden")
    table.do("set_initiative", target=lurker, value=10)
    assert list(alone["characters"]) == ["bram"]
    assert table.odds("next_turn", by=ANN) == alone
