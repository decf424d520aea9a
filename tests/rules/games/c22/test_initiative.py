import pytest

from tests.support.tabletop import Tabletop, seeded


@pytest.fixture
def table():
    return Tabletop("c22", seeded(1))


def test_suit_comes_first_then_the_number_and_a_player_wins_a_tie(table):
    ids = [table.add("Wolf", owner=None, max_health=5, soaks=False)]
    ids += [table.add(name, max_health=5) for name in ("Ada", "Bram", "Cleo", "Dov", "Eve")]
    cards = dict(zip(ids, ["5C", "8H", "5C", "2S", "6C", "2D"], strict=True))
    table.do("roll_initiative", targets=ids, cards=cards)
    assert table.view()["turns"]["order"] == ["cleo", "dov", "bram", "wolf", "eve", "ada"]
    assert (table["ada"].discards, table["ada"].draw_pile) == (["8H"], 21)


def test_the_number_is_explained(table):
    ids = [table.add("Ada", max_health=5), table.add("Wolf", owner=None, max_health=5)]
    table.do("roll_initiative", targets=ids, cards=dict(zip(ids, ["5S", "8H"], strict=True)))
    assert table.said() == [
        "Ada has an initiative of 405.5: the card 5S, which is 400 for its suit + 5, "
        "and a half to win ties.",
        "Wolf has an initiative of 108: the card 8H, which is 100 for its suit + 8.",
    ]


def test_only_a_number_card_of_ones_own_deck_is_turned(table):
    ada = table.add("Ada", max_health=5, deck=["RJ", "BJ", "KS", "7D"])
    for _ in range(3):
        table.do("roll_initiative", targets=[ada])
        assert table[ada].initiative == 207.5
    for card in ("KS", "RJ", "2S"):
        assert table.fault("roll_initiative", targets=[ada], cards={ada: card}) == "cards"


def test_an_unclaimed_hero_wins_a_tie_too(table):
    ids = [table.add("Wolf", owner=None, max_health=5), "ada"]
    table.do("add_character", name="Ada", id="ada", claimable=True, sheet={"max_health": 5})
    table.do("roll_initiative", targets=ids, cards=dict.fromkeys(ids, "5C"))
    assert table.view()["turns"]["order"] == ["ada", "wolf"]
