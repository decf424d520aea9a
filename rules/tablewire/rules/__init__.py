"""The rules' core, which knows no game. Nothing here does I/O, reads a clock or rolls by itself.

The names exported here are what a game is written with; the modules beneath them are not public.
"""

from tablewire.protocol.fields import Between, Count, Matches, Name, OneOf, Size
from tablewire.rules.action import Action
from tablewire.rules.args import (
    GM_ONLY,
    TARGETS_CHOICE,
    TYPED,
    Actor,
    Amount,
    CharacterId,
    Minutes,
    Modifier,
    Positive,
    PromptId,
    Target,
    Targets,
    from_bar,
    guards,
)
from tablewire.rules.common.clock import EndRound
from tablewire.rules.common.conditions import AddCondition, end_condition
from tablewire.rules.game import Game
from tablewire.rules.play import Objection, Play
from tablewire.rules.table import Bar, Character, Clock, Condition, Options, Prompt

__all__ = [
    "GM_ONLY",
    "TARGETS_CHOICE",
    "TYPED",
    "Action",
    "Actor",
    "AddCondition",
    "Amount",
    "Bar",
    "Between",
    "Character",
    "CharacterId",
    "Clock",
    "Condition",
    "Count",
    "EndRound",
    "Game",
    "Matches",
    "Minutes",
    "Modifier",
    "Name",
    "Objection",
    "OneOf",
    "Options",
    "Play",
    "Positive",
    "Prompt",
    "PromptId",
    "Size",
    "Target",
    "Targets",
    "end_condition",
    "from_bar",
    "guards",
]
