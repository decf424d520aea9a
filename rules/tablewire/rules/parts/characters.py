"""The characters, each of whom a viewer sees in full, as a summary or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from attrs import evolve

from tablewire.protocol import Refusal, UndoConflict
from tablewire.protocol.fields import UNSET
from tablewire.protocol.introspection import per_class
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.kit.wording import differences
from tablewire.rules.parts.character_views import awaited_by, character_view
from tablewire.rules.parts.notes import for_note_readers, note_readers, same_notes
from tablewire.rules.parts.part import Collection, Reversal, from_json
from tablewire.rules.parts.references import changed_in, knowers_of
from tablewire.rules.parts.roster import check_external_id, check_room_for, flat_fields
from tablewire.rules.state.events import with_stricter_audience
from tablewire.rules.state.sight import PUBLIC, Viewer, insiders_of
from tablewire.rules.state.table import Change, Character, Table


class CharactersPart(Collection[Character[Any]]):
    name = "character"
    path = ("characters",)

    def load_entry(self, game: AnyRulebook, key: str, stored: Any) -> Character[Any]:
        who = from_json(stored, _character_with(game.sheet))
        conditions = tuple(from_json(held, game.condition) for held in stored["conditions"])
        return evolve(who, conditions=conditions)

    def changes(self, before: Table, play: AnyPlay) -> Iterator[Change]:
        # Only those that were written are compared, so that a full room does not slow a hit.
        return self._changes_among(play.touched, before.characters, play.characters)

    def view(self, game: AnyRulebook, table: Table, key: str, entry: Any, viewer: Viewer) -> Any:
        return (
            UNSET if viewer.sight(entry) == "hidden" else character_view(game, table, entry, viewer)
        )

    def insiders(self, table: Table, key: str, entry: Any) -> Iterable[Viewer]:
        return (*_insiders_apart_from_notes(table, entry), *note_readers(entry))

    def insiders_of_change(self, before: Table, after: Table, change: Change) -> Iterator[Viewer]:
        # A note that stays as it is must not turn a hit's one frame into three.
        old, new = change.before, change.after
        if old is UNSET or new is UNSET or not same_notes(old, new):
            yield from super().insiders_of_change(before, after, change)
        else:
            yield from _insiders_apart_from_notes(before, old)
            yield from _insiders_apart_from_notes(after, new)

    def affected_by(self, table: Table, changes: Sequence[Change]) -> Iterable[str]:
        if not (moved := set(changed_in(changes))):
            return ()
        bearers = (who for who in table.characters.values() if who.conditions)
        return [who.id for who in bearers if not moved.isdisjoint(awaited_by(who))]

    def label(self, play: AnyPlay, change: Change) -> str:
        now = play.characters.get(change.key, UNSET)
        who = next(value for value in (now, change.after, change.before) if value is not UNSET)
        return "A character" if play.by.sight(who) == "hidden" else who.name

    def restore(self, play: AnyPlay, changes: Sequence[Change]) -> None:
        for change in changes:
            if change.before is UNSET:
                play.remove(change.after)
            else:
                _put_back(play, change)

    def report(self, play: AnyPlay, was: Table, keys: Sequence[str], words: Reversal) -> None:
        for key in keys:
            old, new = was.characters.get(key), play.characters.get(key)
            if old and new:
                _report_change(play, old, new, words)
            elif new:
                verb = "returns to" if words.kind == "undo" else "joins"
                play.tell(new, words.kind, f"{verb} the table by {words.cause}")
            elif old:
                play.tell(old, words.kind, f"leaves the table by {words.cause}")


def _insiders_apart_from_notes(table: Table, who: Character[Any]) -> Iterator[Viewer]:
    yield from insiders_of(who)
    for other in awaited_by(who):
        yield from knowers_of(table, other)


@per_class
def _character_with(sheet: Any) -> type[Character[Any]]:
    return Character[sheet]


def _put_back(play: AnyPlay, change: Change) -> None:
    # The characters of a seat that has since been removed are the GM's.
    who = change.before if change.before.owner in play.seats else evolve(change.before, owner=None)
    try:
        check_external_id(play, who.external_id, who.id)
    except Refusal as clash:
        raise UndoConflict(clash.message) from None
    if change.after is UNSET:
        check_room_for(play, 1)
    play.put(who)


def _report_change(
    play: AnyPlay, old: Character[Any], new: Character[Any], words: Reversal
) -> None:
    for secret, was, now in ((False, old.note, new.note), (True, old.secret_note, new.secret_note)):
        if was != now:
            about = for_note_readers(with_stricter_audience(old, new), secret=secret)
            play.tell(about, words.kind, f"has another {'secret ' * secret}note, by {words.cause}")
    if evolve(old, note=new.note, secret_note=new.secret_note) == new != old:
        return
    found = differences(flat_fields(play, old), flat_fields(play, new))
    full = f"{words.full}{': ' if found else ''}{', '.join(found)}"
    plain: str | None = words.plain
    if words.kind != "undo":
        # A correction may be of something secret, so it tells no more than the view shows.
        table = Table(play.parts)
        old_view, new_view = (character_view(play.game, table, who, PUBLIC) for who in (old, new))
        if old_view == new_view:
            plain = None
        if old.visibility == "hidden" and new.visibility != "hidden":
            play.tell(new, words.kind, f"appears, by {words.cause}")
    play.tell(with_stricter_audience(old, new), words.kind, plain, full)
