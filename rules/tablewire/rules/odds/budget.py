"""How much work one question may take. It is counted, not timed, so an answer never varies."""

from collections.abc import Callable

from tablewire.rules.kit.chance import Chance, EveryWay
from tablewire.rules.kit.play import AnyPlay, Play, TooLong
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.state.sight import Viewer
from tablewire.rules.state.table import Table

# A step is a character written, an event logged or a die rolled.
STEPS = 50_000
# Setting up a play costs as much as this many steps, and one more for each few characters.
STEPS_A_PLAY = 4
_CHARACTERS_A_STEP = 8

Move = Callable[[AnyPlay], object]


class _Counted:
    """Chance whose ids are counted, so that two plays that end alike have equal tables."""

    def __init__(self, chance: Chance, move: int):
        self.below = chance.below
        self._move = move
        self._made = 0

    def new_id(self) -> str:
        self._made += 1
        return f"odds:{self._move}:{self._made}"


class Budget:
    def __init__(self, game: AnyRulebook, by: Viewer, chance: Chance):
        self.left: float = STEPS
        # Counts the moves made, of which each makes ids of its own.
        self.move = 0
        self._game = game
        self._by = by
        self._chance = chance

    @property
    def spent(self) -> float:
        return STEPS - max(self.left, 0)

    def draft(self, table: Table, every_way: EveryWay | None = None) -> AnyPlay:
        self.left -= STEPS_A_PLAY + len(table.characters) / _CHARACTERS_A_STEP
        if self.left < 0:
            raise TooLong
        play: AnyPlay = Play(self._game, table, self._by, _Counted(self._chance, self.move))
        play.steps_left, play.every_way = self.left, every_way
        return play

    def charge(self, play: AnyPlay) -> None:
        self.left = play.steps_left - len(play.draws)
