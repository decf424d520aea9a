"""Giving new characters their positions, whichever action has added them."""

from math import floor

from attrs import evolve

from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.positions import new_positions
from tablewire.rules.state.table import Table


def place_newcomers(play: AnyPlay, before: Table) -> None:
    new = [
        play[key] for key in play.touched if key not in before.characters and key in play.characters
    ]
    if new:
        hidden = [who.id for who in new if who.visibility == "hidden"]
        visible = [who.id for who in new if who.visibility != "hidden"]
        for key, position in new_positions(last_position(play, before), visible, hidden).items():
            play.put(evolve(play[key], position=position))


def last_position(play: AnyPlay, table: Table | AnyPlay) -> int:
    """Give a number above every position. That is the seq, except in a tick, which has none."""
    return max([play.seq, *(floor(who.position) + 1 for who in table.characters.values())])
