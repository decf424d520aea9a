"""Who counts as dead when an action that is being played again passes the turn on."""

from collections.abc import Iterable

from tablewire.rules.state.past import Counted


class RollCall:
    """Counts each fighter as alive or dead as they were when the turn was really passed.

    People press Next once for each who is alive. Were a corrected death to change that number,
    every later press would give the turn, and its dice, to somebody else.
    """

    def __init__(self, earlier: Iterable[Counted] = ()):
        self._earlier = {(number, who): is_dead for number, who, is_dead in earlier}
        self.counted: list[Counted] = []
        # Those who were counted as other than they now are.
        self.overruled: list[Counted] = []

    def is_dead(self, round_number: int, who: str, *, really: bool) -> bool:
        counted = Counted(round_number, who, self._earlier.get((round_number, who), really))
        self.counted.append(counted)
        if counted.is_dead != really:
            self.overruled.append(counted)
        return counted.is_dead
