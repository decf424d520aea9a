"""Moving a character in the list.

The position of a visible character depends only on other visible ones. The hidden make way.
"""

from itertools import pairwise
from typing import Annotated, Any

from attrs import evolve, frozen

from tablewire.protocol import BadArgs
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import CharacterId, Target
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.parts.placing import last_position
from tablewire.rules.state.positions import by_position
from tablewire.rules.state.table import Character

Order = list[Character[Any]]


@frozen
class MoveCharacter(Action):
    """Give a character another place in the list. That also decides ties of initiative."""

    target: Target
    before: Annotated[
        CharacterId | None, "The one that it is to precede; left out, it goes last."
    ] = None

    def apply(self, play: AnyPlay) -> None:
        if self.before == self.target:
            raise BadArgs("A character cannot go before itself.", field="before")
        who, end = play[self.target], last_position(play, play)
        order = [other for other in by_position(play.characters.values()) if other is not who]
        place = order.index(play[self.before]) if self.before else len(order)
        order.insert(place, who)
        positions = _fitted(order, place, end)
        if any(one >= other for one, other in pairwise(positions)):
            positions = _afresh(order, end)
        for moved, position in zip(order, positions, strict=True):
            if position != moved.position:
                play.put(evolve(moved, position=position))
        play.tell(who, "character_moved", "is moved in the list")


def _fitted(order: Order, place: int, end: int) -> list[float]:
    positions = [who.position for who in order]
    is_hidden = order[place].visibility == "hidden"
    fixed = [at for at, who in enumerate(order) if is_hidden or who.visibility != "hidden"]
    below = max((at for at in fixed if at < place), default=-1)
    above = min((at for at in fixed if at > place), default=len(order))
    high = positions[above] if above < len(order) else end + 0.5
    low = positions[below] if below >= 0 else high - 2
    positions[place] = middle = (low + high) / 2 if above < len(order) else end
    for first, last, start, stop in ((below, place, low, middle), (place, above, middle, high)):
        between = positions[first + 1 : last]
        if any(position >= middle if last == place else position <= middle for position in between):
            step = (stop - start) / (last - first)
            positions[first + 1 : last] = [start + step * n for n in range(1, last - first)]
    return positions


def _afresh(order: Order, end: int) -> list[float]:
    """Number everyone again, once a gap has been halved as often as a number allows."""
    positions, visible, hidden = [], 0, 0
    for who in order:
        visible, hidden = (visible, hidden + 1) if who.visibility == "hidden" else (visible + 1, 0)
        positions.append(round(end + visible / 1e3 + hidden / 1e6, 6))
    return positions
