"""The rules' core, which knows no game. Nothing here does I/O, reads a clock or rolls by itself.

The names exported here are what a game is written with; the modules beneath them are not public.
"""

from tablewire.protocol import limits
from tablewire.protocol.constraints import Between, Matches, OneOf, Size, Unless
from tablewire.protocol.fields import UNSET, Count, Name, Unset
from tablewire.protocol.frames import JsonObject
from tablewire.rules.actions.clock import EndRound, advance_time
from tablewire.rules.actions.conditions import AddCondition, end_condition, no_such_condition
from tablewire.rules.actions.turns.initiative import Initiative, InitiativeBySides
from tablewire.rules.engine.game import Game
from tablewire.rules.kit.action import Action, check_among_targets, name_of
from tablewire.rules.kit.args import (
    GM_ONLY,
    TARGETS_CHOICE,
    TYPED,
    Actor,
    Amount,
    CharacterId,
    ConditionName,
    Minutes,
    Modifier,
    Positive,
    PromptId,
    SomeTargets,
    Target,
    Targets,
    from_bar,
    guards,
    on_clock,
    picks_from,
    suggests,
)
from tablewire.rules.kit.dice import Dice, DiceText, TypedDice
from tablewire.rules.kit.entries import entered, keep_within_maximum
from tablewire.rules.kit.play import Objection, Play
from tablewire.rules.kit.wording import counted, listed, moved, plus, round_shown, spoken
from tablewire.rules.parts.turns import in_turn_order
from tablewire.rules.state.plain import fields_of
from tablewire.rules.state.table import Bar, Character, Clock, Condition, Options, Prompt, same_name

__all__ = [
    "GM_ONLY",
    "TARGETS_CHOICE",
    "TYPED",
    "UNSET",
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
    "ConditionName",
    "Count",
    "Dice",
    "DiceText",
    "EndRound",
    "Game",
    "Initiative",
    "InitiativeBySides",
    "JsonObject",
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
    "SomeTargets",
    "Target",
    "Targets",
    "TypedDice",
    "Unless",
    "Unset",
    "advance_time",
    "check_among_targets",
    "counted",
    "end_condition",
    "entered",
    "fields_of",
    "from_bar",
    "guards",
    "in_turn_order",
    "keep_within_maximum",
    "limits",
    "listed",
    "moved",
    "name_of",
    "no_such_condition",
    "on_clock",
    "picks_from",
    "plus",
    "round_shown",
    "same_name",
    "spoken",
    "suggests",
]
