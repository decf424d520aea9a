"""What each entry now says, once the corrections that stand are applied to it."""

from collections.abc import Iterable, Mapping

from attrs import frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.state.past import Entry

AMEND_ARGS = frozenset({"seq", "args", "without", "at"})


@frozen
class Rewording:
    """What one correction asks of its target. With neither field, it takes the target back."""

    args: JsonObject | None = None
    without: tuple[str, ...] | None = None

    @property
    def takes_back(self) -> bool:
        return self.args is None and self.without is None

    @property
    def names(self) -> set[str]:
        return {*(self.args or ()), *(self.without or ())}

    def applied_to(self, args: JsonObject) -> JsonObject:
        kept = {name: value for name, value in args.items() if name not in (self.without or ())}
        return kept | (self.args or {})

    def applied_to_amend(self, args: JsonObject) -> JsonObject:
        """It may name the amend's own args, or else those of the action that was amended."""
        if self.names <= AMEND_ARGS:
            return self.applied_to(args)
        without = [*(args.get("without") or ()), *(self.without or ())]
        return args | {"args": self.applied_to(args.get("args") or {}), "without": without}


def rewording_in(args: JsonObject) -> Rewording:
    without = args.get("without")
    return Rewording(args.get("args"), None if without is None else tuple(without))


@frozen
class Plan:
    # Each entry's args, as amended.
    args: Mapping[int, JsonObject]
    taken_back: frozenset[int]
    # By a plain undo that stands.
    undone: frozenset[int]

    def stands(self, seq: int) -> bool:
        return seq not in self.taken_back and seq not in self.undone


def plan_of(entries: Iterable[Entry], new: tuple[int, Rewording] | None = None) -> Plan:
    """`new` is a correction that is about to be made: its target's seq, and what it asks."""
    # Whether a correction stands depends only on later entries, so this goes from the newest.
    asked: dict[int, list[Rewording]] = {new[0]: [new[1]]} if new else {}
    worded, taken_back, undone = {}, set(), set()
    for entry in reversed(list(entries)):
        args, is_gone = entry.args, False
        for rewording in reversed(asked.pop(entry.seq, [])):
            is_gone = rewording.takes_back
            if entry.kind == "correction":
                args = rewording.applied_to_amend(args)
            else:
                args = rewording.applied_to(args)
        worded[entry.seq] = args
        if is_gone:
            taken_back.add(entry.seq)
        elif entry.kind == "correction":
            asked.setdefault(args["seq"], []).append(rewording_in(args))
        elif entry.kind == "undo" and entry.seq not in undone:
            undone.add(args["seq"])
    return Plan(worded, frozenset(taken_back), frozenset(undone))


def chain_from(entries: Mapping[int, Entry], entry: Entry) -> list[Entry]:
    """Give an entry, the one that it undoes or amends, and so on, as far as `entries` go."""
    chain = [entry]
    while chain[-1].kind in ("undo", "correction") and chain[-1].args["seq"] in entries:
        chain.append(entries[chain[-1].args["seq"]])
    return chain
