import pytest
from attrs import evolve

from tablewire.rules.state.table import Table


def bruise(table, amount):
    table.do("damage", targets=["ada"], amount=amount, kind="bruising")


@pytest.fixture
def kept(table, ada):
    bruise(table, 3)
    table.do("end_game", keep_bruising=[ada])


def test_kept_bruising_lasts_into_the_next_game_and_heals_there(table, ada, kept):
    table.do("start_game")
    assert table[ada].bruising == 3
    table.do("advance_time", minutes=15)
    assert table[ada].bruising == 2
    table.do("end_game")
    assert table[ada].bruising == 0


def test_neither_time_nor_a_second_downtime_heals_kept_bruising(table, ada, kept):
    table.do("advance_time", minutes=7 * 24 * 60)
    table.do("end_game")
    assert (table[ada].bruising, table[ada].next_change) == (3, None)


@pytest.mark.parametrize(
    ("action", "args"), [("start_game", {}), ("advance_time", {"minutes": 90})]
)
def test_bruising_taken_in_downtime_heals_and_leaves_what_was_kept(table, ada, kept, action, args):
    bruise(table, 2)
    table.do(action, **args)
    assert [(injury["id"], injury["bruising"]) for injury in table[ada].injuries] == [(1, 3)]


def test_start_game_can_keep_what_was_taken_in_downtime_too(table, ada, kept):
    bruise(table, 2)
    table.do("start_game", keep_bruising=[ada])
    assert table[ada].bruising == 5


def test_magic_heals_kept_bruising_for_good(table, ada, kept):
    table.do("heal", targets=[ada], amount=2)
    bruise(table, 2)
    table.do("start_game")
    assert table[ada].bruising == 1


def test_a_room_stored_in_downtime_without_a_period_number_keeps_its_bruising(table, ada):
    bruise(table, 3)
    table.table = Table({**table.table.parts, "clock": evolve(table.clock, period="downtime")})
    table.do("advance_time", minutes=60)
    table.do("start_game")
    assert table[ada].bruising == 3


@pytest.mark.parametrize("action", ["start_game", "end_game"])
def test_a_second_storytellers_late_tap_is_refused(table, action):
    table.do(action, period_number=1)
    refusal = table.refusal(action, period_number=1)
    assert (refusal.code, refusal.field, table.clock.period_number) == ("stale", "period_number", 2)
    table.do(action)
    assert table.clock.period_number == 3
