"""The actions that every game has, in the order in which they are listed."""

from tablewire.rules.actions.characters import (
    AddCharacter,
    ClaimCharacter,
    EditCharacter,
    RemoveCharacter,
    SetNote,
)
from tablewire.rules.actions.clock import AdvanceTime, EndCombat, EndRound, RunClock, StartCombat
from tablewire.rules.actions.conditions import AddCondition, RemoveCondition
from tablewire.rules.actions.groups import BenchGroup, RemoveCharacters, UpdateCharacters
from tablewire.rules.actions.library import (
    RemoveEncounter,
    RemoveTemplate,
    SaveEncounter,
    SaveTemplate,
    StartEncounter,
)
from tablewire.rules.actions.moving import MoveCharacter
from tablewire.rules.actions.options import SetOptions
from tablewire.rules.actions.roll import Roll
from tablewire.rules.actions.seats import AddSeat, RemoveSeat, ResetLinks, ResetSeat
from tablewire.rules.actions.turns.actions import NextTurn, SetTurn
from tablewire.rules.actions.turns.initiative import RollInitiative, SetInitiative
from tablewire.rules.corrections.amend import Amend
from tablewire.rules.corrections.undo import Undo
from tablewire.rules.kit.action import Action

COMMON_ACTIONS: tuple[type[Action], ...] = (
    AddCharacter,
    EditCharacter,
    RemoveCharacter,
    UpdateCharacters,
    RemoveCharacters,
    MoveCharacter,
    BenchGroup,
    SetNote,
    ClaimCharacter,
    SaveTemplate,
    RemoveTemplate,
    SaveEncounter,
    RemoveEncounter,
    StartEncounter,
    AddCondition,
    RemoveCondition,
    StartCombat,
    EndCombat,
    EndRound,
    RollInitiative,
    SetInitiative,
    NextTurn,
    SetTurn,
    Roll,
    AdvanceTime,
    RunClock,
    Undo,
    Amend,
    SetOptions,
    AddSeat,
    ResetSeat,
    RemoveSeat,
    ResetLinks,
)
