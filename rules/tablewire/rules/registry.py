"""The installed games."""

import logging
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from tablewire.rules.game import Game

logger = logging.getLogger(__name__)


@cache
def installed_games() -> Mapping[str, Game[Any]]:
    """Load every game by id. One that fails to load is logged, and does not stop the others."""
    games = []
    for entry in entry_points(group="tablewire.games"):
        try:
            games.append(_checked(entry.load()))
        except Exception:
            logger.exception("The game %r cannot be loaded from %s.", entry.name, entry.value)
    return {game.id: game for game in sorted(games, key=lambda game: (game.rank, game.id))}


def _checked(game: object) -> Game[Any]:
    if not isinstance(game, Game):
        raise TypeError(f"The entry point must name a Game, not a {type(game).__name__}.")
    if not {"damage", "heal"} <= game.all_actions.keys():
        raise TypeError("A game must have the actions damage and heal.")
    return game
