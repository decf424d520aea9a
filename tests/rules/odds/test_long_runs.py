"""The odds against long runs of the real action, at moments of random play in every game."""

import copy
from collections import Counter
from math import sqrt

import pytest

from tablewire.protocol import NeedsChance, Refusal
from tablewire.rules.engine.registry import installed_games
from tests.support.improviser import random_play
from tests.support.tabletop import GM, seeded

# Their picks of whom to name or what to add depend on ids, which differ from run to run.
MAKES_IDS = ("add_character", "start_encounter", "add_seat")


def is_a_save(table, prompt):
    try:
        table.attempt(prompt.action, prompt.args, preview=True)
    except Refusal as refusal:
        return isinstance(refusal, NeedsChance)
    return False


def really_played(start, action, args, chance):
    table = copy.copy(start)
    table.chance = chance
    table.do(action, by=GM, **args)
    older = [prompt.id for who in start.table.characters.values() for prompt in who.prompts]
    while owed := [
        prompt
        for key, who in table.table.characters.items()
        for prompt in who.prompts
        if prompt.id not in older
        or (action == "end_round" and (who.status != "up" or who != start.table.characters[key]))
        if is_a_save(table, prompt)
    ]:
        table.do(owed[0].action, **owed[0].args)
    return table.table.characters


def moments_of_chance(game, steps):
    """Give the table before each action whose odds are uncertain, with the action and its odds."""
    for table, action, args in random_play(game, {}, steps, seed=3):
        if table.outcome.draws and action not in MAKES_IDS:
            start = copy.copy(table)
            start.table = table.before
            odds = start.odds(action, **args)
            if odds["exact"] and any(len(who["value"]) > 1 for who in odds["characters"].values()):
                yield start, action, args, odds["characters"]


@pytest.mark.parametrize("game", installed_games())
@pytest.mark.slow
def test_exact_odds_are_what_the_real_action_gives(game):
    steps, runs = 1200, 400
    compared, chance = 0, seeded(7)
    for start, action, args, odds in moments_of_chance(game, steps):
        ends = [really_played(start, action, args, chance) for _ in range(runs)]
        for key, was in start.table.characters.items():
            sure = {"status": {was.status: 1}, "value": {str(start.game.bar(was.sheet).value): 1}}
            seen = {
                "status": Counter(end[key].status for end in ends),
                "value": Counter(str(start.game.bar(end[key].sheet).value) for end in ends),
            }
            for what, counts in seen.items():
                chances = odds.get(key, sure)[what]
                assert sum(chances.values()) == pytest.approx(1)
                assert counts.keys() <= chances.keys(), (action, args)
                for outcome, p in chances.items():
                    slack = 5 * sqrt(runs * p * (1 - p)) + 2
                    assert abs(counts[outcome] - runs * p) <= slack, (action, args, outcome)
        compared += 1
    assert compared
