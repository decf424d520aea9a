"""The later actions that an undo would lose."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from attrs import evolve

from tablewire.protocol import NeedsChance, Refusal, UndoConflict
from tablewire.protocol.fields import UNSET
from tablewire.rules.corrections.correction import work_out
from tablewire.rules.corrections.plan import Plan, Rewording, chain_from
from tablewire.rules.corrections.reverting import table_with_values_back
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import spoken
from tablewire.rules.parts import PARTS
from tablewire.rules.state.past import Entry, Past
from tablewire.rules.state.sight import is_among
from tablewire.rules.state.table import Change, Character, Table

Place = tuple[str, str]


def actions_in_the_way(past: Past, plan: Plan, places: Iterable[Place]) -> list[Entry]:
    """Give the later entries that count, and change any of these parts and keys."""
    wanted = set(places)
    # A step's `touches` already allow for the corrections, which matter only to one another.
    corrections_count = past.target.kind == "correction"
    return [
        entry
        for entry in _later_entries(past, plan)
        if entry.touches & wanted and (corrections_count or entry.kind != "correction")
    ]


def check_nothing_is_lost(play: AnyPlay, past: Past, plan: Plan, changes: Sequence[Change]) -> None:
    """Refuse if taking the target back by `amend` would end otherwise than putting values back.

    Equal values prove nothing: a later hit and a later heal can cancel out. For the GM only what
    the target changed is compared, and only if a later action concerns it. For a player the whole
    table is, so that waiting and then undoing gains nothing.
    """
    places = [(change.part, change.key) for change in changes]
    later = [entry for entry in _later_entries(past, plan) if entry.kind != "correction"]
    changing = actions_in_the_way(past, plan, places)
    concerned = changing or [entry for entry in later if _concerns(entry, past.target, changes)]
    is_gm = play.by.role == "gm"
    if not (concerned if is_gm else later):
        return
    try:
        correction = work_out(play, past, Rewording(), may_roll=False)
    except Refusal as refusal:
        if is_gm and not changing and not isinstance(refusal, NeedsChance):
            return
        raise conflict(play, concerned or later, changes[0] if changing else None) from None
    if not is_gm and correction.changes_who_was_due_a_turn:
        raise conflict(play, later, None)
    undone, taken_back = table_with_values_back(play, past.target, changes), correction.after.table
    for part, key in places if is_gm else _places_in(undone, taken_back):
        if _comparable(undone, part, key) != _comparable(taken_back, part, key):
            changed = next((c for c in changes if (c.part, c.key) == (part, key)), None)
            blamed = actions_in_the_way(past, plan, [(part, key)]) or concerned or later
            raise conflict(play, blamed, changed if changing else None)


def check_summaries_are_as_left(play: AnyPlay, past: Past, plan: Plan) -> None:
    """Count every hit on a summary as a change, or the answer would show which ones did nothing."""
    for key in _hit_by(past.target):
        who = play.characters.get(key)
        if who is None or play.by.sight(who) != "summary":
            continue
        obstacles = [
            entry
            for entry in _later_entries(past, plan)
            if entry.kind != "correction"
            if ("character", key) in entry.touches or key in _hit_by(entry)
        ]
        if obstacles:
            raise conflict(play, obstacles, Change("character", key, who, who))


def conflict(play: AnyPlay, obstacles: Sequence[Entry], changed: Change | None) -> UndoConflict:
    """Name the latest obstacle of which this seat has had an event."""
    is_gm = play.by.role == "gm"
    known = [entry for entry in obstacles if is_gm or is_among(play.by, entry.readers)]
    way_out = "amend this action instead" if is_gm else "ask the GM to amend this action"
    culprit = "a later action"
    if known and known[-1].kind == "tick":
        culprit = f"the running clock, at {known[-1].seq},"
    elif known:
        culprit = f"“{spoken(known[-1].action)}”, at {known[-1].seq},"
    if changed is None:
        return UndoConflict(f"It cannot simply be undone, as {culprit} builds on it; {way_out}.")
    what = PARTS[changed.part].label(play, changed)
    return UndoConflict(f"{what} has changed since, so {culprit} is in the way; {way_out}.")


def _later_entries(past: Past, plan: Plan) -> Iterator[Entry]:
    """An action that came later and was undone again cancels out, with its undo."""
    seq = past.target.seq
    for entry in past.entries.values():
        if entry.seq > seq and plan.stands(entry.seq):
            chain = chain_from(past.entries, entry)
            reverses_a_later_one = any(link.seq >= seq for link in chain[1:])
            if not reverses_a_later_one or entry.action == "amend":
                yield entry


def _hit_by(entry: Entry) -> list[str]:
    is_a_hit = entry.origin["action"] == "damage" and entry.version.args is not None
    return _texts_in(entry.origin["args"].get("targets")) if is_a_hit else []


def _concerns(entry: Entry, target: Entry, changes: Sequence[Change]) -> bool:
    """An action can change nothing only because of the target, as a heal on the unhurt does."""
    args = entry.version.args or {}
    named = {key for value in args.values() for key in _texts_in(value)}
    repeats_it = entry.action == target.action and not entry.touches
    return repeats_it or any(c.part == "character" and c.key in named for c in changes)


def _texts_in(value: Any) -> list[str]:
    return [
        item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
    ]


def _places_in(*tables: Table) -> list[Place]:
    return list(
        dict.fromkeys(
            (name, key)
            for table in tables
            for name, part in PARTS.items()
            for key in part.entries(part.of(table))
        )
    )


def _comparable(table: Table, part: str, key: str) -> Any:
    """A prompt that each way opens afresh has a different id in each."""
    entry = PARTS[part].entries(PARTS[part].of(table)).get(key, UNSET)
    if isinstance(entry, Character) and entry.prompts:
        return evolve(entry, prompts=tuple(evolve(p, id="", args={}) for p in entry.prompts))
    return entry
