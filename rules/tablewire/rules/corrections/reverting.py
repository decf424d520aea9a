"""Putting back the values that an action changed."""

from collections.abc import Iterable, Sequence

from tablewire.protocol.fields import UNSET
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import spoken
from tablewire.rules.parts import PARTS
from tablewire.rules.parts.outcome import finish
from tablewire.rules.parts.part import Reversal
from tablewire.rules.state.events import Event, Mention, with_stricter_audience
from tablewire.rules.state.past import Entry
from tablewire.rules.state.table import Change, Table

# Those who see only a summary read this whether or not the sheet changes.
_PUT_BACK = "is put back by an undo"


def first_changed_since(play: AnyPlay, changes: Iterable[Change]) -> Change | None:
    """Find a change whose entry no longer has the value that it was left with."""
    for change in changes:
        part = PARTS[change.part]
        if part.entries(part.of(play)).get(change.key, UNSET) != change.after:
            return change
    return None


def put_back(play: AnyPlay, entry: Entry, changes: Sequence[Change]) -> None:
    outcome = _outcome(entry)
    words = Reversal(
        "undo",
        cause="an undo",
        headline=f"The action {outcome}",
        plain=_PUT_BACK,
        full=f"is put back, as {outcome}",
    )
    play.undoing = True
    was = Table({**play.parts, "character": dict(play.characters)})
    for part in PARTS.values():
        if own := [change for change in changes if change.part == part.name]:
            part.restore(play, own)
            part.report(play, was, [change.key for change in own], words)


def table_with_values_back(play: AnyPlay, entry: Entry, changes: Sequence[Change]) -> Table:
    """Give what `put_back` would lead to, and leave the draft as it is."""
    trial = play.rehearsal()
    put_back(trial, entry, changes)
    return finish(trial, Table(play.parts), {}).table


def tell_of_no_change(play: AnyPlay, entry: Entry, events: Sequence[Event]) -> None:
    """Those who saw an action that changed nothing, and only they, learn that it is undone."""
    text = f"The action {_outcome(entry)}; it had changed nothing"
    names_someone = any(event.mentions for event in events)
    for old in events:
        about = old.on or old.subject
        if about is None:
            confided_to = None if names_someone else old.confided_to
            new = Event("undo", old.plain and text, text, confided_to=confided_to)
        elif about.id in play.characters:
            new = _unchanged(play, entry, old, about)
        else:
            new = Event("undo", None, text)
        if new not in play.events:
            play.events.append(new)


def tell_of_unchanged_summaries(play: AnyPlay, entry: Entry, events: Sequence[Event]) -> None:
    """Tell of each summary that was hit, in the same order, or silence would show an immunity."""
    args = entry.origin["args"]
    targets = {*(args.get("targets") or ()), args.get("target")}
    told = {event.subject.id for event in play.events if event.subject}
    places: dict[str | None, int] = {None: -1}
    has_a_summary = False
    for old in events:
        if (about := old.on or old.subject) is None or about.id not in play.characters:
            continue
        places.setdefault(about.id, len(places))
        is_aimed_at = about.id in targets or old.kind in ("damage", "heal", "undo")
        if about.visibility == "summary" and old.plain and is_aimed_at:
            has_a_summary = True
            if about.id not in told:
                told.add(about.id)
                play.events.append(_unchanged(play, entry, old, about))
    if has_a_summary:
        play.events.sort(key=lambda new: places.get(_subject_id(new), len(places)))


def _subject_id(event: Event) -> str | None:
    return event.subject.id if event.subject else None


def _unchanged(play: AnyPlay, entry: Entry, old: Event, about: Mention) -> Event:
    return Event(
        "undo",
        old.plain and _PUT_BACK,
        f"is unchanged, though {_outcome(entry)}",
        subject=Mention.of(with_stricter_audience(about, play[about.id])),
        toward=old.toward,
    )


def _outcome(entry: Entry) -> str:
    verb = "reversed again" if entry.kind == "undo" else "undone"
    return f"“{spoken(entry.origin['action'])}” is {verb}"
