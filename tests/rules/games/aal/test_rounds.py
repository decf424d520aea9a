import pytest

from tests.support.tabletop import Tabletop


@pytest.fixture
def venue():
    """Three Wounded, each with 2 Bruising left to bleed."""
    table = Tabletop("aal")
    for name in ("Ada", "Bram", "Cleo"):
        table.add(name, bruising=2, lethal=4)
    return table


def test_initiative_is_dexterity_and_composure(venue):
    venue.edit("bram", dexterity=3, composure=2)
    venue.do("roll_initiative", targets=["ada", "bram"])
    assert (venue["ada"].initiative, venue["bram"].initiative) == (2, 5)


def test_ending_one_fights_round_leaves_the_rest_of_the_venue_alone(venue):
    venue.do("add_condition", targets=["ada", "bram"], name="Dazed", rounds=2)
    for _ in range(2):
        assert venue["ada"].condition_names == ["Dazed"]
        venue.do("end_round", targets=["ada"])
    assert (venue["ada"].bruising, venue["ada"].condition_names) == (0, [])
    assert (venue["bram"].bruising, venue["bram"].condition_names) == (2, ["Dazed"])
    assert venue.clock.round == 1


def test_two_storytellers_taps_count_once_and_another_fights_tap_still_counts(venue):
    venue.do("end_round", targets=["ada", "bram"], fight_rounds=0)
    assert venue.refusal("end_round", targets=["bram", "ada"], fight_rounds=0).code == "stale"
    venue.do("end_round", targets=["cleo"], fight_rounds=0)
    venue.do("end_round", targets=["ada"], fight_rounds=2)
    assert [venue[key].bruising for key in ("ada", "bram", "cleo")] == [0, 1, 1]
