"""The server's own dice and cards, from a seeded generator in place of the system's."""

from collections import Counter
from random import SystemRandom

import pytest

from tablewire.server.settings import Settings
from tests.support.tabletop import Tabletop, seeded

# Chi-squared at p = 0.001, by degrees of freedom.
CRITICAL = {9: 27.88, 19: 43.82, 21: 46.80}


def is_uniform(results, faces):
    counts, expected = Counter(results), len(results) / faces
    spread = sum((count - expected) ** 2 / expected for count in counts.values())
    return len(counts) == faces and spread < CRITICAL[faces - 1]


def test_the_measure_notices_a_loaded_die():
    assert not is_uniform([*range(20)] * 200 + [19] * 100, 20)


def test_a_real_server_rolls_with_the_operating_systems_generator():
    assert isinstance(Settings(host_key="k").chance.generator, SystemRandom)


@pytest.mark.parametrize(
    ("game", "sheet", "action", "args", "faces"),
    [
        ("soc", {}, "skill_check", {"skill": "Will", "dc": 10}, 20),
        ("c22", {"max_health": 5}, "draw", {}, 22),
        ("aal", {}, "draw", {"pool": 3}, 10),
    ],
)
def test_d20s_and_cards_are_uniform(game, sheet, action, args, faces):
    table = Tabletop(game, seeded(3))
    args = {"actor": table.add("Ada", **sheet), **args}
    results = []
    for _ in range(200 * faces):
        data = table.attempt(action, args).events[0].figures
        results.append(data["rolls"][0]["value"] if "rolls" in data else data["cards"][0]["card"])
    assert is_uniform(results, faces)
