from collections import Counter

import pytest

from tests.support.improviser import random_play

STARTER = [rank + suit for rank in "24568" for suit in "HDCS"] + ["RJ", "BJ"]


def piles(hero):
    return hero.draw_pile, hero.discards, hero.removed


def test_a_new_character_has_the_starter_deck(table, ada):
    hero = table[ada]
    assert (hero.health, hero.temp_health, hero.level, hero.resting_since) == (10, 0, 1, None)
    assert piles(hero) == (22, [], [])
    assert "deck" not in hero.sheet
    assert table.do("draw", actor=ada, count=22, cards=STARTER) == {"cards": STARTER}


def test_max_health_has_no_default(table):
    assert table.fault("add_character", name="Ada") == "sheet.max_health"


def test_a_custom_deck_may_repeat_cards_other_than_jokers(table):
    bram = table.add("Bram", max_health=5, deck=["QC", "QC", "10S", "RJ", "BJ"])
    table.do("draw", actor=bram, count=2, cards=["QC", "QC"])
    assert piles(table[bram]) == (3, ["QC", "QC"], [])


@pytest.mark.parametrize(
    "sheet",
    [
        {"deck": ["2H", "RJ"]},
        {"deck": ["RJ", "RJ", "BJ"]},
        {"deck": ["1H", "RJ", "BJ"]},
        {"deck": ["RJ", "BJ"], "soaks": False},
        {"removed": ["RJ"]},
        {"removed": ["2H", "2H"]},
    ],
)
def test_an_impossible_deck_is_refused(table, sheet):
    field = table.fault("add_character", name="Bram", sheet={"max_health": 5, **sheet})
    assert field == f"sheet.{next(iter(sheet))}"


def test_a_deck_holds_200_cards(table):
    deck = ["RJ", "BJ", *["2H"] * 198]
    assert table[table.add("Bram", max_health=5, deck=deck)].draw_pile == 200
    sheet = {"max_health": 5, "deck": [*deck, "2H"]}
    assert table.refusal("add_character", name="Cy", sheet=sheet).code == "limit"


def test_an_ordinary_npc_has_no_deck_until_it_is_given_soaking(table):
    thug = table.add("Thug", max_health=5, soaks=False)
    assert piles(table[thug]) == (0, [], [])
    assert table.reason("draw", actor=thug) == table.reason("shuffle", actor=thug) == "no_deck"
    table.edit(thug, soaks=True)
    assert table[thug].draw_pile == 22


def test_drawn_cards_are_discarded_until_a_joker_shuffles_them_in(table, ada):
    table.do("draw", actor=ada, cards=["2H"])
    assert piles(table[ada]) == (21, ["2H"], [])
    table.do("draw", actor=ada, count=2, cards=["BJ", "4S"])
    assert piles(table[ada]) == (22, [], [])
    assert table.said() == [
        "Ada draws BJ and 4S.",
        "Ada shuffles after a Joker: 22 cards to draw from.",
    ]


def test_the_server_turns_a_card_of_the_draw_pile_and_reports_it(table, ada):
    table.do("draw", actor=ada, cards=["2C"])
    table.will_roll(1)
    assert table.do("draw", actor=ada) == {"cards": ["2D"]}
    assert table.events()[0]["data"]["cards"] == [{"card": "2D", "typed": False}]


def test_an_empty_draw_pile_is_refilled_from_the_discards(table):
    bram = table.add("Bram", max_health=5, deck=["2H", "3H", "RJ", "BJ"])
    table.do("draw", actor=bram, cards=["2H"])
    table.will_roll(1, 1, 1, 1)
    assert table.do("draw", actor=bram, count=4)["cards"] == ["3H", "BJ", "RJ", "2H"]
    assert table.reason("draw", actor=bram, count=5) == "not_enough_cards"


def test_shuffling_returns_the_discards_but_not_the_removed(table, ada):
    table.edit(ada, removed=["8S"])
    table.do("draw", actor=ada, cards=["2H"])
    table.do("shuffle", actor=ada)
    assert piles(table[ada]) == (21, [], ["8S"])


def test_the_draw_pile_is_stored_in_no_order(table):
    one = table.add("One", max_health=5, deck=STARTER)
    other = table.add("Other", max_health=5, deck=STARTER[::-1])
    assert table.table.characters[one].sheet == table.table.characters[other].sheet


def test_a_typed_card_may_be_any_that_is_not_removed(table, ada):
    table.edit(ada, removed=["8S"])
    for _ in range(2):
        table.do("draw", actor=ada, cards=["2H"])
    assert piles(table[ada]) == (20, ["2H"], ["8S"])
    for count, cards in [
        (1, ["8S"]),
        (1, ["KH"]),
        (2, ["4H", "4H"]),
        (2, ["4H"]),
        (1, ["4H", "5H"]),
    ]:
        assert table.fault("draw", actor=ada, count=count, cards=cards) == "cards"


@pytest.mark.parametrize("options", [{}, {"zero_health": "dead"}], ids=str)
@pytest.mark.parametrize("steps", [600, pytest.param(5000, marks=pytest.mark.slow)])
def test_cards_are_conserved_and_no_joker_is_ever_removed(options, steps):
    decks, losses = {}, 0
    for table, action, args in random_play("c22", options, steps):
        for key, who in table.table.characters.items():
            deck = who.sheet.deck
            cards = Counter(deck.draw_pile + deck.discards + deck.removed)
            if action == "edit_character" and {"deck", "soaks"} & set(args.get("sheet", ())):
                decks[key] = cards
            assert cards == decks.setdefault(key, cards)
            assert (cards["RJ"], cards["BJ"]) == ((1, 1) if who.sheet.soaks else (0, 0))
            assert not {"RJ", "BJ"} & set(deck.removed)
            assert who.prompts or not {"RJ", "BJ"} & set(deck.discards)
            losses += bool(deck.removed)
    assert losses > steps / 10
