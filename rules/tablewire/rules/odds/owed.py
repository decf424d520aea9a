"""The saves that a move leaves owed: open prompts that need a roll and no choice."""

from collections.abc import Iterable
from functools import partial

from tablewire.protocol import NeedsChance, Refusal
from tablewire.protocol.decoding import decode
from tablewire.rules.actions.turns.passing import perform
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.odds.budget import Budget, Move
from tablewire.rules.state.table import Prompt, Table


def owed_save(budget: Budget, table: Table, among: Iterable[str]) -> Move | None:
    """Give the move that answers the first such prompt of these characters."""
    for who in filter(None, map(table.characters.get, among)):
        for prompt in who.prompts:
            try:
                _answer(budget.draft(table).rehearsal(), prompt)
            except NeedsChance:
                return partial(_answer, prompt=prompt)
            except Refusal:
                continue
    return None


def _answer(play: AnyPlay, prompt: Prompt) -> None:
    perform(play, decode(play.game.action(prompt.action), prompt.args))
