"""The saves that a move leaves owed: open prompts that need a roll and no choice."""

from collections.abc import Iterable
from functools import partial

from tablewire.protocol import NeedsChance, Refusal
from tablewire.protocol.decoding import decode
from tablewire.rules.actions.turns.passing import perform
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.odds.budget import Budget, Move
from tablewire.rules.state.table import Prompt, Table


def owed_save(budget: Budget, table: Table, prompts: Iterable[Prompt]) -> Move | None:
    """Give the move that answers the first of these prompts that is a save."""
    save = next((prompt for prompt in prompts if is_a_save(budget, table, prompt)), None)
    return partial(_answer, prompt=save) if save else None


def is_a_save(budget: Budget, table: Table, prompt: Prompt) -> bool:
    try:
        _answer(budget.draft(table).rehearsal(), prompt)
    except Refusal as refusal:
        return isinstance(refusal, NeedsChance)
    return False


def _answer(play: AnyPlay, prompt: Prompt) -> None:
    perform(play, decode(play.game.action(prompt.action), prompt.args))
