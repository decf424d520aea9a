import pytest
from attrs import evolve, frozen

from tablewire.rules import Action, Amount, Targets
from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.registry import installed_games
from tests.support.tabletop import ANN, BEN, GM, WATCHER


@pytest.fixture
def party(table):
    return [table.add(name, max_health=30) for name in ("Ada", "Bram", "Cleo")]


def test_a_fireball_is_rolled_once_and_shows_each_sum(table, party):
    table.will_roll(3, 5)
    table.do("damage", targets=party, dice="2d6+3", halved=["bram"], doubled=["cleo"])
    assert table.said() == [
        "Ada takes 11 (2d6+3 = 11): Health 30 → 19.",
        "Bram takes 5 (2d6+3 = 11, halved): Health 30 → 25.",
        "Cleo takes 22 (2d6+3 = 11, doubled): Health 30 → 8.",
    ]
    assert [roll["value"] for roll in table.events()[0]["data"]["rolls"]] == [3, 5]


def test_physical_dice_heal_and_a_plain_amount_can_be_halved(table, party):
    table.do("damage", targets=party, amount=15, halved=["ada"])
    table.do("heal", targets=["bram"], dice="2d4", rolls=[4, 1])
    assert [table[key].health for key in party] == [23, 20, 15]


def test_a_total_below_zero_heals_nobody(table, party):
    table.do("damage", targets=["ada"], amount=4)
    table.do("damage", targets=["ada"], dice="d4-3", rolls=[1])
    assert table["ada"].health == 26


@pytest.mark.parametrize(
    ("args", "field"),
    [
        ({}, "amount"),
        ({"amount": 1, "dice": "d4"}, "dice"),
        ({"amount": 1, "rolls": [1]}, "rolls"),
        ({"dice": "2d6", "rolls": [1]}, "rolls"),
        ({"dice": "d6", "rolls": [7]}, "rolls"),
        ({"dice": "d6/0"}, "dice"),
        ({"dice": "d6", "halved": ["bram"]}, "halved"),
    ],
)
def test_a_slip_is_refused_before_any_roll(table, party, args, field):
    assert table.fault("damage", targets=["ada"], **args) == field


def test_dice_at_the_dead_alone_are_refused_unrolled_and_among_others_pass_them_over(table, party):
    table.do("edit_character", target="ada", status="dead")
    assert table.reason("damage", targets=["ada"], dice="d6") == "dead"
    table.will_roll(6)
    table.do("damage", targets=party, dice="d6", halved=["ada"])
    assert [table[key].health for key in party[1:]] == [24, 24]


def test_a_player_sees_their_dice_against_a_monster_and_nothing_of_its_health(table):
    table.set(players_may_target="visible")
    ogre = table.add("Ogre", owner=None)
    table.will_roll(2)
    table.do("damage", by=ANN, targets=[ogre], dice="d6")
    assert table.said(ANN) == ["The dice are 1d6: 2.", "Ogre takes damage."]
    assert table.said(BEN) == ["Ogre takes damage."]


def test_a_secret_roll_is_for_the_roller_and_the_gm(table):
    table.will_roll(12)
    assert table.do("roll", by=ANN, dice="d20+5", secret=True) == {"total": 17}
    assert table.said(ANN) == table.said(GM) == ["Ann rolls 1d20+5 in secret: 12 + 5 = 17."]
    assert table.said(BEN) == table.said(WATCHER) == []
    table.do("roll", by=ANN, dice="d20", rolls=[3])
    assert table.said(WATCHER) == ["Ann rolls 1d20: 3."]


@pytest.mark.parametrize("game", installed_games())
def test_amount_stays_required_in_the_schema_with_dice_as_its_excuse(game):
    args = describe(installed_games()[game])["actions"]["damage"]["args"]
    assert args["required"][:2] == ["targets", "amount"]
    assert "dice" in args["properties"]["amount"]["x-unless"]


def test_a_games_own_arg_or_action_wins_and_only_that_feature_is_off(table, party):
    @frozen
    class Damage(Action):
        targets: Targets
        amount: Amount
        dice: int = 0

        def apply(self, play):
            play.announce("hit", f"{len(self.targets)} take {self.amount} by {self.dice}")

    @frozen
    class Roll(Action):
        def apply(self, play):
            play.announce("roll", "A barrel rolls")

    table.game = evolve(table.game, actions=(Damage, Roll))
    table.do("damage", targets=party, amount=9, dice=2, halved=["cleo"])
    assert {"2 take 9 by 2.", "1 take 4 by 2."} < set(table.said())
    table.do("roll")
    assert table.said() == ["A barrel rolls."]
    assert table.fault("damage", targets=party, dice=2) == "amount"
