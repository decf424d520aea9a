import pytest


def draw(table, pool, *cards):
    return table.do("draw", actor="ada", pool=pool, cards=list(cards))


@pytest.mark.parametrize(
    ("total", "successes"), [(7, 0), (8, 1), (10, 1), (11, 2), (13, 2), (14, 3), (19, 4), (20, 5)]
)
def test_eight_is_a_success_and_each_three_more_another(table, ada, total, successes):
    result = draw(table, total - 6, 6)
    assert (result["total"], result["successes"]) == (total, successes)
    assert result["exceptional"] is (total >= 20)


def test_a_first_ten_adds_one_more_card_once(table, ada):
    assert (draw(table, 5, 10, 1)["total"], draw(table, 5, 10, 1)["successes"]) == (16, 3)
    assert table.said() == ["Ada draws 10 + 1 + pool 5 = 16: 3 successes."]
    table.will_roll(10, 10)
    assert table.do("draw", actor=ada, pool=5)["total"] == 25


def test_a_first_one_fails_whatever_the_pool(table, ada):
    result = draw(table, 30, 1)
    assert (result["successes"], result["exceptional"], result["dramatic_failure"]) == (
        0,
        False,
        False,
    )


def test_the_wound_penalty_applies(table, ada):
    table.edit(ada, lethal=5)
    assert draw(table, 5, 6)["successes"] == 1
    assert table.said() == ["Ada draws 6 + pool 5 - 2 for wounds = 9: 1 success."]


@pytest.mark.parametrize(
    ("cards", "successes", "dramatic"),
    [
        ([1], 0, True),
        ([2], 0, False),
        ([9], 0, False),
        ([10, 1], 1, False),
        ([10, 10, 10, 9], 3, False),
    ],
)
@pytest.mark.parametrize(("pool", "lethal"), [(0, 0), (-4, 0), (3, 6)])
def test_a_pool_of_zero_or_less_is_a_chance_draw(
    table, ada, pool, lethal, cards, successes, dramatic
):
    table.edit(ada, lethal=lethal)
    result = draw(table, pool, *cards)
    assert (result["successes"], result["dramatic_failure"]) == (successes, dramatic)


@pytest.mark.parametrize("cards", [[10], [5, 5], [10, 10, 1], [11], []])
def test_typed_cards_must_be_just_those_that_the_draw_takes(table, ada, cards):
    assert table.fault("draw", actor=ada, pool=3, cards=cards) == "cards"


def test_the_conscious_wounded_can_draw_and_the_unconscious_cannot_draw_or_treat(table, ada):
    table.do("damage", targets=[ada], amount=7, kind="lethal")
    assert draw(table, 5, 6)["total"] == 8
    table.do("stay_conscious", actor=ada, conscious=False)
    assert table.reason("draw", actor=ada, pool=5) == "unconscious"
    assert table.reason("medicine", actor=ada, target=ada, successes=1) == "unconscious"
