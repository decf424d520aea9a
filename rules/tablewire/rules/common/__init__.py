"""The actions that every game has."""

from tablewire.rules.action import Action
from tablewire.rules.common.characters import AddCharacter, EditCharacter, RemoveCharacter
from tablewire.rules.common.clock import AdvanceTime, EndCombat, EndRound, RunClock, StartCombat
from tablewire.rules.common.conditions import AddCondition, RemoveCondition
from tablewire.rules.common.room import AddSeat, RemoveSeat, ResetLinks, ResetSeat, SetOptions
from tablewire.rules.undo import Undo

COMMON_ACTIONS: tuple[type[Action], ...] = (
    AddCharacter,
    EditCharacter,
    RemoveCharacter,
    AddCondition,
    RemoveCondition,
    StartCombat,
    EndCombat,
    EndRound,
    AdvanceTime,
    RunClock,
    Undo,
    SetOptions,
    AddSeat,
    ResetSeat,
    RemoveSeat,
    ResetLinks,
)
