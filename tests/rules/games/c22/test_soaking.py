import pytest

from tests.support.tabletop import ANN

LAST_CARD = ["2H", "RJ", "BJ"]


def hit(table, who, amount, **args):
    table.do("damage", targets=[who], amount=amount, **args)


def soak(table, who, amount, cards="", **args):
    table.do("soak", actor=who, amount=amount, cards=cards.split(), **args)


def asks(table, who):
    return [(prompt["damage"], prompt["least"]) for prompt in table[who].prompts]


def test_one_who_can_soak_is_not_hurt_until_they_answer(table, ada):
    hit(table, ada, 3)
    assert (table[ada].health, asks(table, ada)) == (10, [(3, 0)])
    (prompt,) = table[ada].prompts
    table.do(prompt["action"], by=ANN, **prompt["args"], amount=0)
    assert (table[ada].health, table[ada].prompts, table[ada].removed) == (7, [], [])
    assert table.refusal("soak", **prompt["args"], amount=0).code == "stale"


@pytest.mark.parametrize(
    ("cards", "health", "removed"), [("2H 4H 5H", 10, 3), ("RJ 2H", 10, 1), ("BJ 2H 4H", 9, 2)]
)
def test_soaking_all_of_three_damage(table, ada, cards, health, removed):
    hit(table, ada, 3)
    soak(table, ada, 3, cards)
    hero = table[ada]
    assert (hero.health, len(hero.removed), hero.draw_pile) == (health, removed, 22 - removed)


def test_a_soak_explains_itself(table, ada):
    hit(table, ada, 4)
    soak(table, ada, 4, "2H BJ RJ")
    assert table.said() == [
        "Ada soaks 3 of 4: 2H is removed, the Black Joker makes 1 unpreventable, "
        "the Red Joker cancels 2.",
        "Ada shuffles after a Joker: 21 cards to draw from.",
        "Ada takes 1: Health 10 → 9.",
    ]


def test_cards_come_first_then_temporary_health_then_health(table, ada):
    table.edit(ada, temp_health=2)
    hit(table, ada, 4)
    soak(table, ada, 1, "2H")
    assert table[ada].bar == {"value": 9, "max": 10, "temp": 0}


@pytest.mark.parametrize(
    ("damage", "cards", "health"), [(1, "RJ", 9), (2, "BJ RJ", 8), (3, "RJ", 8)]
)
def test_the_red_joker_cancels_two_and_a_spare_point_is_lost(table, ada, damage, cards, health):
    table.edit(ada, health=9)
    hit(table, ada, damage)
    soak(table, ada, 1, cards)
    assert (table[ada].health, table[ada].removed) == (health, [])


@pytest.mark.parametrize("cards", ["2H", "2H 4H 5H", "RJ 2H", "BJ BJ 2H"])
def test_too_few_too_many_or_impossible_typed_cards_are_refused(table, ada, cards):
    hit(table, ada, 3)
    assert table.fault("soak", actor=ada, amount=2, cards=cards.split()) == "cards"


def test_a_player_can_decide_card_by_card_and_the_shuffle_waits(table, ada):
    table.do("draw", actor=ada, cards=["8S"])
    hit(table, ada, 6)
    (first,) = table[ada].prompts
    soak(table, ada, 1, "RJ", keep_open=True)
    soak(table, ada, 1, "2H", keep_open=True)
    assert (table[ada].health, asks(table, ada), table[ada].discards) == (
        10,
        [(3, 0)],
        ["8S", "RJ"],
    )
    assert table[ada].prompts[0]["id"] == first["id"]
    assert table.fault("soak", actor=ada, amount=1, cards=["RJ"]) == "cards"
    assert table.reason("draw", actor=ada) == table.reason("shuffle", actor=ada) == "soak_open"
    soak(table, ada, 0)
    assert (table[ada].health, table[ada].discards, table[ada].draw_pile) == (7, [], 21)


def test_the_black_joker_is_remembered_from_card_to_card(table, ada):
    hit(table, ada, 3)
    soak(table, ada, 1, "BJ 2H", keep_open=True)
    soak(table, ada, 2, "4H", keep_open=True)
    assert (table[ada].health, table[ada].prompts) == (9, [])


def test_when_the_cards_run_out_the_jokers_stay_aside(table):
    bram = table.add("Bram", max_health=10, deck=["2H", "3H", "4H", "RJ", "BJ"])
    table.do("draw", actor=bram, count=3, cards=["2H", "3H", "4H"])
    table.will_roll(2, 1, 3, 2)
    hit(table, bram, 9, soak=4)
    assert [card["card"] for card in table.events()[0]["data"]["cards"]] == ["RJ", "BJ", "4H", "3H"]
    assert (table[bram].health, table[bram].draw_pile) == (5, 3)


def test_a_soak_stops_once_only_jokers_remain_and_waiting_hits_land(table):
    bram = table.add("Bram", max_health=10, deck=LAST_CARD)
    hit(table, bram, 4)
    hit(table, bram, 2)
    soak(table, bram, 4, "2H", keep_open=True)
    assert (table[bram].health, table[bram].prompts, table[bram].status) == (5, [], "up")


def test_discarded_cards_count_toward_being_able_to_soak(table):
    bram = table.add("Bram", max_health=10, deck=LAST_CARD)
    table.do("draw", actor=bram, cards=["2H"])
    hit(table, bram, 1)
    assert asks(table, bram) == [(1, 0)]


@pytest.mark.parametrize("zero_health", ["unconscious", "dead"])
def test_with_only_jokers_nobody_soaks_and_reaching_zero_kills(table, zero_health):
    table.set(zero_health=zero_health)
    bram = table.add("Bram", max_health=3, deck=["RJ", "BJ"])
    hit(table, bram, 2)
    assert (table[bram].status, table[bram].health, table[bram].prompts) == ("up", 1, [])
    hit(table, bram, 1)
    assert table[bram].status == "dead"


@pytest.mark.parametrize("zero_health", ["unconscious", "dead"])
def test_one_who_does_not_soak_follows_the_option(table, zero_health):
    table.set(zero_health=zero_health)
    thug = table.add("Thug", max_health=3, soaks=False)
    hit(table, thug, 30, soak=5)
    assert (table[thug].status, table[thug].health) == (zero_health, 0)


def test_zero_health_is_unconscious_and_the_excess_is_lost(table, ada):
    table.edit(ada, health=2)
    hit(table, ada, 5)
    soak(table, ada, 0)
    assert (table[ada].status, table[ada].health) == ("unconscious", 0)


def test_where_zero_is_death_enough_must_be_soaked_to_prevent_it(table, ada):
    table.set(zero_health="dead")
    table.edit(ada, health=2)
    hit(table, ada, 5)
    assert asks(table, ada) == [(5, 4)]
    assert table.reason("soak", actor=ada, amount=0) == "must_soak"
    soak(table, ada, 1, "2H", keep_open=True)
    assert table.reason("soak", actor=ada, amount=2) == "must_soak"
    soak(table, ada, 3, "4H 5H 6H")
    assert (table[ada].status, table[ada].health) == ("up", 1)


@pytest.mark.parametrize(("card", "status"), [("BJ", "dead"), ("2H", "unconscious")])
def test_the_unconscious_must_soak_and_die_of_what_gets_through(table, ada, card, status):
    table.edit(ada, health=0)
    hit(table, ada, 1)
    assert table.reason("soak", actor=ada, amount=0) == "must_soak"
    soak(table, ada, 1, card)
    assert table[ada].status == status


def test_temporary_health_shields_the_unconscious(table, ada):
    table.edit(ada, health=0, temp_health=2)
    hit(table, ada, 2, soak=0)
    assert (table[ada].status, table[ada].removed) == ("unconscious", [])


def test_least_is_kept_current(table, ada):
    table.edit(ada, health=2)
    hit(table, ada, 6)
    table.set(zero_health="dead")
    assert asks(table, ada) == [(6, 5)]
    table.do("adrenaline_rush", actor=ada, amount=2)
    assert asks(table, ada) == [(6, 3)]
    table.do("heal", targets=[ada], amount=1)
    assert asks(table, ada) == [(6, 2)]


def test_hits_are_answered_oldest_first(table, ada):
    hit(table, ada, 10)
    hit(table, ada, 2)
    newer = table[ada].prompts[1]
    assert table.reason("soak", **newer["args"], amount=0) == "soak_open"
    assert table.reason("damage", targets=[ada], amount=1, soak=0) == "soak_open"
    soak(table, ada, 0)
    assert (table[ada].status, asks(table, ada)) == ("unconscious", [(2, 2)])


def test_soak_given_with_the_damage_answers_for_each_and_is_raised_to_least(table, ada):
    bram = table.add("Bram", max_health=10, health=0)
    table.will_roll(1, 1, 1, 1)
    table.do("damage", targets=[ada, bram], amount=3, soak=1)
    assert [(table[key].health, len(table[key].removed)) for key in (ada, bram)] == [(8, 1), (0, 3)]


def test_nobody_soaks_for_another_players_character(table):
    table.set(players_may_target="visible")
    bram = table.add("Bram", owner="ben", max_health=10)
    assert table.refusal("damage", by=ANN, targets=[bram], amount=1, soak=0).code == "forbidden"


def test_death_drops_the_hits_that_wait(table, ada):
    table.edit(ada, health=0)
    hit(table, ada, 1)
    hit(table, ada, 1)
    soak(table, ada, 1, "BJ")
    assert (table[ada].status, table[ada].prompts) == ("dead", [])


def test_at_most_50_hits_wait(table, ada):
    for _ in range(50):
        hit(table, ada, 1)
    assert table.refusal("damage", targets=[ada], amount=1).code == "limit"


def test_healing_stops_at_the_maximum_wakes_and_costs_and_returns_nothing(table, ada):
    table.edit(ada, health=0, removed=["2H"])
    table.do("heal", targets=[ada], amount=99)
    hero = table[ada]
    assert (hero.status, hero.health, hero.removed, hero.recovery_points) == ("up", 10, ["2H"], 2)


def test_one_who_decides_card_by_card_may_stop_at_the_black_joker(table, ada):
    hit(table, ada, 3)
    soak(table, ada, 1, "BJ", keep_open=True)
    table.edit(ada, removed=["8S"])
    assert (asks(table, ada), table[ada].discards) == ([(3, 0)], ["BJ"])


def test_a_summarys_soak_shows_no_cards_or_figures(table):
    boss = table.add("Boss", owner=None, max_health=30)
    table.will_roll(1, 1)
    hit(table, boss, 5, soak=2)
    assert table.said(ANN) == ["Boss soaks.", "Boss takes damage."]
