"""How a part of a room's state is declared."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from attrs import frozen
from cattrs import Converter

from tablewire.protocol.fields import UNSET
from tablewire.protocol.introspection import field_types
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.kit.wording import differences
from tablewire.rules.state.events import Event
from tablewire.rules.state.plain import fields_of, plain_json
from tablewire.rules.state.sight import GM, PUBLIC, Viewer
from tablewire.rules.state.table import Change, Table

T = TypeVar("T")

_stored = Converter(detailed_validation=False)
# A whole number stays one, so that an initiative of 15 does not become 15.0.
_stored.register_structure_hook(float, lambda value, _: value + 0)
from_json = _stored.structure


@frozen
class Reversal:
    """The words in which an undo or a correction tells what it has changed."""

    kind: str
    # "an undo"
    cause: str
    # "The action “heal” is undone"
    headline: str
    # Of a character: "is put back by an undo", and "is put back, as “heal” is undone".
    plain: str
    full: str


class Part(Generic[T]):
    """One kind of state, such as the clock or the characters, held as a `T`.

    A part is made of entries, each under a key. An entry is what is stored, diffed and undone.
    To add a part, subclass `Record` or `Collection`, and list it in `PARTS`.
    """

    # Its name in the store and in exports, which must never change.
    name: ClassVar[str]
    # The keys that lead to it in a view.
    path: ClassVar[tuple[str, ...]]
    # Whether it is left out of every view but the GM's.
    gm_only: ClassVar[bool] = False
    # Whether its keys are names that people type. Otherwise they are ids or the names of fields.
    keyed_by_name: ClassVar[bool] = False

    def of(self, table: Table | AnyPlay) -> T:
        value: T = table.parts[self.name]
        return value

    def put(self, play: AnyPlay, value: T) -> None:
        play.parts[self.name] = value

    # Storage

    def entries(self, value: T) -> Mapping[str, Any]:
        raise NotImplementedError

    def assemble(self, game: AnyRulebook, entries: dict[str, Any]) -> T:
        """Build the part from its entries. With none, give it as a new room has it."""
        raise NotImplementedError

    def load_entry(self, game: AnyRulebook, key: str, stored: Any) -> Any:
        """Build an entry from its stored JSON."""
        raise NotImplementedError

    def changes(self, before: Table, play: AnyPlay) -> Iterator[Change]:
        """It is asked only if the draft holds another object than the table did."""
        old, new = self.entries(self.of(before)), self.entries(self.of(play))
        return self._changes_among({**old, **new}, old, new)

    def _changes_among(
        self, keys: Iterable[str], before: Mapping[str, Any], after: Mapping[str, Any]
    ) -> Iterator[Change]:
        for key in keys:
            old, new = before.get(key, UNSET), after.get(key, UNSET)
            if old is not new and old != new:
                place = list(before).index(key) if new is UNSET else None
                yield Change(self.name, key, old, new, place)

    # Views

    def shown_to(self, viewer: Viewer) -> bool:
        return viewer.role == "gm" or not self.gm_only

    def view(self, game: AnyRulebook, table: Table, key: str, entry: Any, viewer: Viewer) -> Any:
        """Give an entry as this viewer sees it, or `UNSET` if they may not know of it."""
        return plain_json(entry)

    def insiders(self, table: Table, key: str, entry: Any) -> Iterable[Viewer]:
        """Give those to whom `view` shows more of an entry than it shows the public."""
        return (GM,) if self.gm_only else ()

    def insiders_of_change(self, before: Table, after: Table, change: Change) -> Iterator[Viewer]:
        """Give those for whom a change may have another diff than it has for the public."""
        for table, entry in ((before, change.before), (after, change.after)):
            if entry is not UNSET:
                yield from self.insiders(table, change.key, entry)

    def affected_by(self, table: Table, changes: Sequence[Change]) -> Iterable[str]:
        """Give the keys whose view these changes, of any part, may alter besides their own."""
        return ()

    def shown_entries(self, table: Table) -> Mapping[str, Any]:
        """Give the entries that `view` is asked about, which may include some that it derives."""
        return self.entries(self.of(table))

    # Undo

    def label(self, play: AnyPlay, change: Change) -> str:
        """Name an entry, as the subject of a sentence to whoever asked for an undo."""
        raise NotImplementedError

    def restore(self, play: AnyPlay, changes: Sequence[Change]) -> None:
        """Give each entry its value from before a change, or refuse."""
        entries = {**self.entries(self.of(play)), **{c.key: c.before for c in changes}}
        kept = {key: entry for key, entry in entries.items() if entry is not UNSET}
        self.put(play, self.assemble(play.game, kept))

    def report(self, play: AnyPlay, was: Table, keys: Sequence[str], words: Reversal) -> None:
        """Log how these entries differ from those of `was`, to each as far as they can see."""

        def seen(table: Table, viewer: Viewer) -> dict[str, Any]:
            entries = self.entries(self.of(table))
            views = {
                k: self.view(play.game, table, k, entries[k], viewer) for k in keys if k in entries
            }
            return {key: None if views.get(key, UNSET) is UNSET else views[key] for key in keys}

        def wording(viewer: Viewer) -> str | None:
            found = differences(seen(was, viewer), seen(Table(play.parts), viewer))
            shown = found and self.shown_to(viewer)
            return f"{words.headline}: {', '.join(found)}" if shown else None

        plain, full = wording(PUBLIC), wording(GM)
        play.events.append(Event(words.kind, plain, None if full == plain else full))


class Record(Part[T]):
    """A part that is one attrs class, with an entry for each field."""

    def kind(self, game: AnyRulebook) -> type[T]:
        raise NotImplementedError

    def entries(self, value: T) -> Mapping[str, Any]:
        return fields_of(value)

    def assemble(self, game: AnyRulebook, entries: dict[str, Any]) -> T:
        return self.kind(game)(**entries)

    def load_entry(self, game: AnyRulebook, key: str, stored: Any) -> Any:
        return from_json(stored, field_types(self.kind(game))[key])


class Collection(Part[Mapping[str, T]]):
    """A part that is a mapping, with an entry for each key."""

    def entries(self, value: Mapping[str, T]) -> Mapping[str, Any]:
        return value

    def assemble(self, game: AnyRulebook, entries: dict[str, Any]) -> Mapping[str, T]:
        return entries
