"""The installed games."""

import logging
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.game import Game

logger = logging.getLogger(__name__)

_OUR_GAMES = "tablewire.rules.games."


@cache
def installed_games() -> Mapping[str, Game[Any]]:
    """Load every game by id. One that fails to load is logged, and does not stop the others."""
    games: dict[str, Game[Any]] = {}
    # Ours come first, so that another package cannot take the id of one.
    entries = entry_points(group="tablewire.games")
    for entry in sorted(entries, key=lambda entry: not entry.module.startswith(_OUR_GAMES)):
        try:
            game = _checked(entry.load(), games)
            games[game.id] = game
        except Exception:
            logger.exception("The game %r cannot be loaded from %s.", entry.name, entry.value)
    return {game.id: game for game in sorted(games.values(), key=lambda g: (g.rank, g.id))}


def _checked(game: object, others: Mapping[str, Game[Any]]) -> Game[Any]:
    if not isinstance(game, Game):
        raise TypeError(f"The entry point must name a Game, not a {type(game).__name__}.")
    if game.id in others:
        raise ValueError(f"The id {game.id} is taken by {others[game.id].title}.")
    # Describing the game also raises for any field that has no schema.
    if not {"damage", "heal"} <= describe(game)["actions"].keys():
        raise TypeError("A game must have the actions damage and heal.")
    return game
