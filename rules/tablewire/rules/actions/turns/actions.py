"""Passing the turn on."""

from typing import Annotated

from attrs import frozen

from tablewire.protocol import Forbidden, NeedsChance, Refusal, RuleViolation, Stale
from tablewire.protocol.constraints import Tag
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import UNSET, Count, Id, Unset
from tablewire.rules.actions.turns.passing import (
    end_turn,
    give_missed_turns,
    next_to_act,
    start_turn,
)
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import CharacterId, guards
from tablewire.rules.kit.play import AnyPlay, Objection
from tablewire.rules.parts.turns import in_turn_order, whose_turn


@frozen
class NextTurn(Action):
    """Give the turn to the first who has yet to act, or after the last end the round.

    A player may end their own character's turn.
    """

    permission = "player"

    round: Annotated[Count | None, guards("round"), "The round meant."] = None
    current: Annotated[
        Id | Unset | None, Tag("guards-turn"), "The turn meant, so that two presses count once."
    ] = UNSET

    def apply(self, play: AnyPlay) -> None:
        self._check(play)
        ending = whose_turn(play)
        end_turn(play)
        if who := next_to_act(play):
            if ending and who.visibility == "hidden":
                # Players would get no event at all: no answer to their press, and none to undo.
                play.tell(play[ending.id], "turn_ended", "ends the turn")
            start_turn(play, who)
            return
        give_missed_turns(play)
        try:
            decode(play.game.action("end_round"), {}).apply(play)
        except Refusal as refusal:
            if play.by.role == "gm" or isinstance(refusal, NeedsChance):
                raise
            # The reason may name a character whom this player cannot see.
            message = "The round cannot end now; the GM can see why."
            raise RuleViolation(message, reason="not_possible") from None

    def _check(self, play: AnyPlay) -> None:
        who = whose_turn(play)
        if not play.replaying:
            play.guard("round", self.round)
            seen = who.id if who and play.by.sight(who) != "hidden" else None
            if self.current is not UNSET and self.current != seen:
                raise Stale("That turn has ended already.", field="current")
            if play.by.role != "gm" and not (who and play.by.owns(who)):
                raise Forbidden("It is not your character's turn.")
        _check_in_combat(play)


@frozen
class SetTurn(Action):
    """End the current turn and give the next to this character. The others keep theirs."""

    target: Annotated[CharacterId | None, "Null gives it to nobody."]

    def apply(self, play: AnyPlay) -> None:
        _check_in_combat(play)
        if self.target is None:
            play.announce("turn_ended", "It is nobody's turn")
            end_turn(play)
            return
        who = play.alive(self.target)
        if who.benched:
            raise Objection(who, "not_in_order", "is benched; bring their group back first")
        if not in_turn_order(who):
            raise Objection(
                who, "not_in_order", "is not in the turn order; give them an initiative"
            )
        if whose_turn(play) is who:
            play.tell(who, "passed_over", "has the turn already")
        else:
            end_turn(play)
            start_turn(play, play[who.id])


def _check_in_combat(play: AnyPlay) -> None:
    if not play.clock.combat:
        raise RuleViolation("Turns begin when the GM starts combat.", reason="not_in_combat")
