"""Physical dice, as args."""

from typing import Annotated

from tablewire.rules import TYPED, Between, limits

D20 = Annotated[int, Between(1, 20), TYPED]
D6 = Annotated[int, Between(1, 6), TYPED]
D4 = Annotated[int, Between(1, 4), TYPED]
AnyDie = Annotated[int, Between(1, limits.DIE_SIDES), TYPED]
