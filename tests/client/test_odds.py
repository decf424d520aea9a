import pytest

from tablewire.client.terminal.words import ParseError
from tests.support.terminal import completions, healths, type_in


@pytest.fixture
async def gm(tablewire_room, sit):
    gm = sit(await tablewire_room.gm())
    await type_in(gm, "add character Ada id=ada max_health=12 dies_at_zero=no")
    return gm


async def test_the_client_asks_for_odds(gm):
    odds = await gm.table.odds("damage", targets=["ada"], dice="1d2", repeat=2, only=["ada"])
    assert odds["characters"]["ada"]["value"] == {"8": 0.25, "9": 0.5, "10": 0.25}


async def test_the_terminal_puts_the_odds_in_words(gm):
    said = await type_in(gm, "odds damage ada 2d6")
    assert "Ada: up 97%, dying 3%; health 0 to 10, 5.0 on average." in said
    assert "dying under 1%" in await type_in(gm, "odds damage ada 1d12/12*1d12")
    assert "It would change nobody" in await type_in(gm, "odds end round whole_round=yes")
    assert "estimates, from " in await type_in(gm, "odds damage ada 9d1000")
    assert healths(gm, "Ada") == [12]
    assert "Ada" in await completions(gm, "odds damage a")


async def test_the_next_rounds_have_their_turns(tablewire_new_room, sit):
    gm = sit(await (await tablewire_new_room("srd5")).gm())
    await type_in(
        gm,
        "add character Ogre",
        "add character Ada hp=0 death_failures=2 dies_at_zero=no",
        "set initiative ogre 20",
        "set initiative ada 10",
        "start combat",
    )
    assert "dying 25%, dead 68%" in await type_in(gm, "odds end round repeat=2")
    assert "change nobody" in await type_in(gm, "odds end round repeat=2 whole_round=no")


@pytest.mark.parametrize("line", ["odds", "odds table", "odds undo 1"])
async def test_odds_need_an_action(gm, line):
    with pytest.raises(ParseError, match="Put an action after odds"):
        await gm.run(line)
