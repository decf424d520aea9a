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
        plain="is put back by an undo",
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


def tell_of_no_change(play: AnyPlay, entry: Entry, events: Iterable[Event]) -> None:
    """Those who saw an action that changed nothing, and only they, learn that it is undone."""
    outcome = _outcome(entry)
    text = f"The action {outcome}; it had changed nothing"
    for old in events:
        about = old.on or old.subject
        if about is None:
            new = Event("undo", old.plain and text, text, confided_to=old.confided_to)
        elif about.id in play.characters:
            new = Event(
                "undo",
                old.plain and "is unchanged by an undo",
                f"is unchanged, though {outcome}",
                subject=Mention.of(with_stricter_audience(about, play[about.id])),
                toward=old.toward,
            )
        else:
            new = Event("undo", None, text)
        if new not in play.events:
            play.events.append(new)


def _outcome(entry: Entry) -> str:
    verb = "reversed again" if entry.kind == "undo" else "undone"
    return f"“{spoken(entry.origin['action'])}” is {verb}"
