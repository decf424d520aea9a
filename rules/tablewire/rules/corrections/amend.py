"""Correcting an earlier action."""

from typing import Annotated

from attrs import frozen

from tablewire.protocol import BadArgs, Stale
from tablewire.protocol.constraints import Size
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import Count, Id
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import field_types
from tablewire.protocol.quoting import quoted, suggestion
from tablewire.rules.corrections.correction import find_target, work_out
from tablewire.rules.corrections.plan import Rewording, chain_from, plan_of, rewording_in
from tablewire.rules.corrections.telling import adopt
from tablewire.rules.corrections.undo import At
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.past import Past


@frozen
class Amend(Action):
    """Make the table what it would have been, had one of the last 200 actions been right at first.

    With only `seq`, the action is taken back. The result is `dropped`, the seqs of later actions
    that have become impossible.
    """

    seq: Annotated[Count, "The seq of the action to correct."]
    args: Annotated[JsonObject | None, "These replace the action's args of the same name."] = None
    without: Annotated[tuple[Id, ...] | None, Size(0, 100), "The args to remove from it."] = None
    at: At = None

    def apply(self, play: AnyPlay) -> JsonObject:
        past, rewording = find_target(play, self.seq, self.at), Rewording(self.args, self.without)
        plan = plan_of(past.entries.values())
        if self.seq in plan.undone:
            raise Stale("That action has been undone; redo it first.", field="seq")
        if rewording.takes_back and self.seq in plan.taken_back:
            raise Stale("That action has been taken back already.", field="seq")
        if not rewording.takes_back:
            self._check_args(play, past, rewording)
        correction = work_out(play, past, rewording)
        adopt(play, correction)
        return {"dropped": correction.dropped}

    def _check_args(self, play: AnyPlay, past: Past, rewording: Rewording) -> None:
        """Check the new wording of the target, and of each entry that the target corrects."""
        chain = chain_from(past.entries, past.target)
        args, asked = plan_of(past.entries.values()).args, rewording
        for entry in chain:
            if entry.action == "undo":
                raise BadArgs("An undo can be taken back, but has no args to amend.", field="args")
            kind = play.game.action(entry.action)
            if entry.kind != "correction":
                for name in set(asked.without or ()) - field_types(kind).keys():
                    hint = suggestion(name, field_types(kind))
                    problem = f"{entry.action} has no arg {quoted(name)}{hint}"
                    raise BadArgs(problem, field="without")
                decode(kind, asked.applied_to(args[entry.seq]))
                return
            reworded = asked.applied_to_amend(args[entry.seq])
            if reworded.get("seq") != entry.args["seq"]:
                raise BadArgs("To amend another action instead, take this one back.", field="args")
            decode(kind, reworded)
            if (asked := rewording_in(reworded)).takes_back:
                return
