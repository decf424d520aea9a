"""`data.change`, in whatever order a game writes and tells."""

import pytest
from attrs import evolve, frozen

from tablewire.rules import Action
from tests.support.tabletop import ANN, BEN, GM, Tabletop

HIT = {"ada": {"before": 9, "after": 6}}


def changes(table, viewer=GM):
    return [(event["kind"], event["data"].get("change")) for event in table.events(viewer)]


def played(steps, ogre="full"):
    @frozen
    class Trick(Action):
        def apply(self, play):
            steps(play, play["ada"], play["ogre"])

    table = Tabletop("soc")
    table.add("Ada", max_health=9)
    table.add("Ogre", owner=None, visibility=ogre)
    table.game = evolve(table.game, actions=(*table.game.actions, Trick))
    table.do("trick")
    return table


def test_only_those_who_see_the_sheet_get_it():
    table = Tabletop("soc")
    ada = table.add("Ada", max_health=9, visibility="summary")
    table.do("damage", targets=[ada], amount=3)
    assert changes(table) == changes(table, ANN) == [("damage", HIT)]
    assert changes(table, BEN) == [("damage", None)]


def test_an_edit_that_reveals_a_sheet_does_not_give_away_its_old_health():
    table = Tabletop("soc")
    ada = table.add("Ada", max_health=9, visibility="hidden")
    table.do("edit_character", target=ada, visibility="full", sheet={"health": 6})
    assert changes(table) == [("character_edited", HIT), ("character_revealed", None)]
    assert changes(table, BEN) == [("character_revealed", None)]


def test_a_hit_that_is_told_before_it_is_written_gets_it():
    def steps(play, ada, ogre):
        play.tell(ada, "damage", "is hit")
        play.tell(play.write(ada, health=6), "winded", "is winded")

    assert changes(played(steps)) == [("damage", HIT), ("winded", None)]


def test_a_change_that_is_never_told_gets_an_event_of_its_own():
    table = played(lambda play, ada, ogre: play.write(ada, health=6))
    assert (changes(table), table.said()) == ([("health", HIT)], ["Ada goes from 9 to 6."])


@pytest.mark.parametrize(
    ("ogre", "told"),
    [("full", [("bite", HIT)]), ("hidden", [("bite", None), ("health", HIT)])],
)
def test_an_owner_gets_it_whether_or_not_they_see_the_attacker(ogre, told):
    def steps(play, ada, ogre):
        play.tell(ogre, "bite", "bites Ada", on=play.write(ada, health=6))

    assert changes(played(steps, ogre), ANN) == told


def test_a_games_own_figure_of_that_name_wins():
    def steps(play, ada, ogre):
        play.tell(play.write(ada, health=6), "shop", "pays in blood", change=2)

    assert changes(played(steps)) == [("shop", 2)]
