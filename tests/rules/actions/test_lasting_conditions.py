import pytest
from attrs import evolve, frozen

from tablewire import rules
from tests.support.tabletop import ANN


@pytest.fixture
def fight(table):
    """Ada and then the Ogre, with Cleo outside the order. It is Ada's turn."""
    for name, owner, value in [("Ada", "ann", 2), ("Ogre", None, 1), ("Cleo", "ann", None)]:
        table.do("set_initiative", target=table.add(name, owner=owner, max_health=20), value=value)
    table.do("start_combat")
    return table


def turns_it_lasts(table, key):
    for count in range(1, 9):
        table.do("next_turn")
        if not table[key].conditions:
            return count
    return None


@pytest.mark.parametrize(
    ("turn_of", "at", "turns"),
    [
        ("ogre", "start", 1),
        ("ogre", "end", 2),
        ("ada", "start", 2),
        ("ada", "end", 3),
        ("cleo", "start", 2),
    ],
)
def test_a_condition_lasts_until_somebodys_next_turn(fight, turn_of, at, turns):
    fight.do("add_condition", targets=["ogre"], name="Dazed", until={"turn_of": turn_of, "at": at})
    assert turns_it_lasts(fight, "ogre") == turns


@pytest.mark.parametrize(("more", "marks"), [({}, 0), ({"attack": True}, 1)])
def test_ongoing_harm_is_no_attack_unless_it_says_so(fight, more, marks):
    fight.do("set_initiative", target="cleo", value=1.5)
    fight.do("add_condition", targets=["cleo"], name="Poison", ongoing={"amount": 5} | more)
    fight.do("damage", targets=["cleo"], amount=20)
    fight.do("next_turn")
    assert "Cleo suffers from Poison." in fight.said()
    assert fight["cleo"].closer_to_death == marks


def test_it_ends_with_the_round_if_that_character_leaves(fight):
    fight.do("add_condition", targets=["ogre"], name="Held", until={"turn_of": "ada", "at": "end"})
    fight.do("remove_character", target="ada")
    assert turns_it_lasts(fight, "ogre") == 2


def test_a_condition_lasts_for_minutes(fight):
    fight.do("advance_time", minutes=5)
    fight.do("add_condition", targets=["ada"], name="Blessed", until={"minutes": 10})
    fight.do("advance_time", minutes=9)
    assert fight["ada"].conditions[0]["until"] == {"minute": 15}
    fight.do("advance_time", minutes=1)
    assert fight["ada"].conditions == []


def test_ongoing_harm_comes_as_a_turn_starts_or_else_as_the_round_ends(fight):
    fight.do("add_condition", targets=["ogre", "cleo"], name="Burning", ongoing={"dice": "1d6"})
    fight.will_roll(5)
    fight.do("next_turn")
    assert (fight["ogre"].health, fight["cleo"].health) == (15, 20)
    fight.will_roll(2)
    fight.do("next_turn")
    assert (fight["ogre"].health, fight["cleo"].health) == (15, 18)


def test_it_comes_once_a_round_to_one_who_gets_the_turn_again_or_leaves_the_order(fight):
    fight.do("add_condition", targets=["ogre"], name="Burning", ongoing={"amount": 5})
    for key in ("ogre", "ada", "ogre"):
        fight.do("set_turn", target=key)
    fight.do("set_initiative", target="ogre", value=None)
    fight.do("next_turn")
    assert (fight["ogre"].health, fight.clock.round) == (15, 2)


def test_harm_that_the_game_refuses_is_passed_over_and_the_turn_goes_on(fight):
    @frozen
    class Damage(rules.Action):
        targets: rules.Targets
        amount: rules.Amount

        def apply(self, play):
            who = play.write(play[self.targets[0]], health=1)
            raise rules.Objection(who, "warded", "is warded")

    fight.game = evolve(fight.game, actions=(Damage,))
    fight.do("add_condition", targets=["ogre"], name="Burning", ongoing={"amount": 5})
    fight.do("next_turn")
    assert fight.said() == ["Ogre has the turn.", "Ogre is passed over by Burning this time."]
    assert fight["ogre"].health == 20


@pytest.mark.parametrize(
    ("args", "field"),
    [
        ({"ongoing": {}}, "ongoing.amount"),
        ({"ongoing": {"dice": "lots"}}, "ongoing.dice"),
        ({"ongoing": {"amount": 1, "targets": ["ogre"]}}, "ongoing.targets"),
        ({"ongoing": {"dice": "d6", "rolls": [1]}}, "ongoing.rolls"),
        ({"until": {}}, "until"),
        ({"until": {"turn_of": "ada", "minutes": 1}}, "until"),
    ],
)
def test_terms_that_could_never_work_are_refused(fight, args, field):
    assert fight.fault("add_condition", targets=["ada"], name="Burning", **args) == field


def test_a_player_gives_harm_only_where_they_could_deal_it(fight):
    @frozen
    class Damage(rules.Action):
        targets: rules.Targets
        amount: rules.Amount

    args = {"by": ANN, "targets": ["ada"], "name": "Burning", "ongoing": {"amount": 1}}
    fight.do("add_condition", **args)
    fight.game = evolve(fight.game, actions=(Damage,))
    assert fight.refusal("add_condition", **args).code == "forbidden"


def test_a_games_own_fields_of_the_cores_names_win(table):
    @frozen(kw_only=True)
    class Condition(rules.Condition):
        until: str = ""

    @frozen(kw_only=True)
    class Clock(table.game.clock):
        combat_round: int = 7

    @frozen
    class AddCondition(rules.AddCondition):
        until: str = ""

    actions = (*table.game.actions, AddCondition)
    table.game = evolve(table.game, condition=Condition, clock=Clock, actions=actions)
    table.table = evolve(table.table, parts={**table.table.parts, "clock": Clock()})
    ada = table.add("Ada")
    table.do("add_condition", targets=[ada], name="Cursed", until="dawn", ongoing={"amount": 1})
    table.do("start_combat")
    table.do("end_round")
    assert (table[ada].conditions[0]["until"], table[ada].health) == ("dawn", 4)
    assert table.clock.combat_round == 7
