import pytest

from tests.support.tabletop import ANN, Tabletop, seeded

TWENTY = [rank + suit for rank in "24568" for suit in "HDCS"]


@pytest.fixture
def table():
    return Tabletop("c22", seeded(1))


@pytest.fixture
def ada(table):
    return table.add("Ada", max_health=10, health=4, recovery_points=0, removed=TWENTY)


def wait(table, hours=0, minutes=0):
    table.do("advance_time", minutes=hours * 60 + minutes)


def back(table):
    return 20 - len(table["ada"].removed)


@pytest.mark.parametrize(
    ("hours", "cards"), [(6, 0), (7, 10), (8, 10), (9, 15), (11, 20), (30, 20)]
)
def test_a_long_rest_returns_cards_and_no_health(table, ada, hours, cards):
    table.do("rest", targets=[ada], hours=hours)
    assert (back(table), table[ada].draw_pile, table[ada].health) == (cards, 2 + cards, 4)
    assert (table[ada].resting_since, table.clock.minutes) == (None, hours * 60)


def test_the_cards_that_return_are_random_and_reported():
    picks = set()
    for seed in range(5):
        table = Tabletop("c22", seeded(seed))
        table.do("rest", targets=[table.add("Ada", max_health=1, removed=TWENTY)], hours=7)
        (event,) = (event for event in table.events() if event["kind"] == "cards_returned")
        assert sorted(event["data"]["returned"] + table["ada"].removed) == sorted(TWENTY)
        picks.add(frozenset(event["data"]["returned"]))
    assert len(picks) == 5


def test_each_whole_hour_returns_a_recovery_point_as_the_clock_passes_it(table, ada):
    wait(table, minutes=10)
    table.do("start_rest", targets=[ada])
    points = []
    for minutes in (59, 1, 59, 1, 60):
        wait(table, minutes=minutes)
        points.append(table[ada].recovery_points)
    assert (points, table[ada].resting_since) == ([0, 1, 1, 2, 2], 10)


def test_time_does_nothing_for_one_who_is_not_resting(table, ada):
    wait(table, 24)
    assert (back(table), table[ada].recovery_points) == (0, 0)
    for action in ("end_rest", "interrupt_rest"):
        assert table.reason(action, targets=[ada]) == "not_resting"


def test_starting_twice_does_not_lose_the_count(table, ada):
    table.do("start_rest", targets=[ada])
    assert table.reason("start_rest", targets=[ada]) == "already_resting"
    wait(table, 3)
    table.do("rest", targets=[ada], hours=4)
    assert back(table) == 10


@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("interrupt_rest", {"targets": ["ada"]}),
        ("damage", {"targets": ["ada"], "amount": 1}),
        *(("act", {"actor": "ada", "type": kind}) for kind in ("main", "movement", "reaction")),
    ],
)
def test_an_interruption_restarts_the_count_and_keeps_what_was_earned(table, ada, action, args):
    table.do("start_rest", targets=[ada])
    wait(table, 6, 30)
    table.do(action, **args)
    wait(table, 6, 59)
    assert (back(table), table[ada].recovery_points) == (0, 2)
    wait(table, minutes=1)
    assert back(table) == 10


def test_a_social_action_a_draw_and_being_healed_do_not_interrupt(table, ada):
    table.do("start_rest", targets=[ada])
    wait(table, 6)
    table.do("act", actor=ada, type="social")
    table.do("draw", actor=ada)
    table.do("heal", targets=[ada], amount=1)
    wait(table, 1)
    assert back(table) == 10


def test_a_draw_in_combat_restarts_the_count(table, ada):
    table.do("start_rest", targets=[ada])
    wait(table, 6)
    table.do("start_combat")
    table.do("draw", actor=ada)
    wait(table, 1)
    assert (back(table), table[ada].resting_since) == (0, 360)


@pytest.fixture
def rushing_in_combat(table, ada):
    table.edit(ada, recovery_points=1)
    table.do("start_combat")
    table.do("adrenaline_rush", actor=ada, amount=4)


def test_a_rush_does_not_survive_a_long_rest_in_combat(table, ada, rushing_in_combat):
    table.do("rest", targets=[ada], hours=7)
    assert (table[ada].temp_health, table[ada].recovery_points, back(table)) == (0, 2, 10)


@pytest.mark.parametrize("steps", [[59], [1] * 59], ids=["long", "short"])
def test_in_combat_a_rush_fades_with_the_first_hour_of_rest(table, ada, rushing_in_combat, steps):
    table.do("start_rest", targets=[ada])
    for minutes in steps:
        wait(table, minutes=minutes)
    assert table[ada].temp_health == 4
    wait(table, minutes=1)
    assert (table[ada].temp_health, table[ada].recovery_points) == (0, 1)


def test_the_gap_withholds_cards_but_not_recovery_points(table, ada):
    table.do("rest", targets=[ada], hours=7)
    table.edit(ada, recovery_points=0)
    table.do("rest", targets=[ada], hours=9)
    assert (back(table), table[ada].recovery_points) == (10, 2)
    assert "Ada gets no cards back for another 5 hours, so soon after a long rest." in table.said()


def test_a_withheld_rest_starts_no_gap_of_its_own(table, ada):
    for cards in (10, 10, 20):
        table.do("rest", targets=[ada], hours=7)
        assert back(table) == cards


def test_a_short_rest_starts_no_gap(table, ada):
    for hours in (6, 7):
        table.do("rest", targets=[ada], hours=hours)
    assert back(table) == 10


def test_a_rest_still_going_when_the_gap_lapses_pays_what_it_has_earned(table, ada):
    table.do("start_rest", targets=[ada])
    wait(table, 7, 30)
    table.do("interrupt_rest", targets=[ada])
    table.edit(ada, removed=TWENTY)
    wait(table, 2)
    table.do("interrupt_rest", targets=[ada])
    wait(table, 9, 59)
    assert back(table) == 0
    wait(table, minutes=1)
    assert back(table) == 15
    wait(table, 1)
    assert back(table) == 20


def test_players_rest_their_own_but_only_the_gm_moves_the_clock(table, ada):
    for action in ("start_rest", "interrupt_rest", "end_rest"):
        table.do(action, by=ANN, targets=[ada])
    assert table.refusal("rest", by=ANN, targets=[ada], hours=1).code == "forbidden"


def test_a_hit_that_lands_during_a_rest_interrupts_it(table, ada):
    table.edit(ada, removed=[])
    table.do("damage", targets=[ada], amount=2)
    table.do("start_rest", targets=[ada])
    wait(table, 6)
    table.do("soak", actor=ada, amount=0)
    assert table[ada].resting_since == 360
