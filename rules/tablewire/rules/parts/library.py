"""The GM's templates and encounters."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, TypeVar

from attrs import frozen

from tablewire.protocol import BadArgs, LimitReached, limits
from tablewire.protocol.constraints import Between
from tablewire.protocol.fields import Name
from tablewire.protocol.quoting import quoted, suggestion
from tablewire.rules.kit.args import suggests
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.kit.wording import listed
from tablewire.rules.parts.part import Collection, Reversal, from_json
from tablewire.rules.state.events import Event
from tablewire.rules.state.table import Change, Table, Template, Visibility, same_name

T = TypeVar("T")

TemplateName = Annotated[Name, suggests("templates")]
EncounterName = Annotated[Name, suggests("encounters")]

# As keys of a view, these mean something else to a JSON Patch library or to JavaScript.
_RESERVED_NAMES = ("-", "__proto__")
_MOST_NAMED = 10


@frozen
class Member:
    template: TemplateName
    count: Annotated[int, Between(1, limits.CHARACTERS)] = 1
    visibility: Visibility = "summary"


@frozen
class Encounter:
    members: tuple[Member, ...]


class _Shelf(Collection[T]):
    """Entries by name, in which case does not count."""

    gm_only = True
    keyed_by_name = True
    kind: type[T]
    most: ClassVar[int]

    def load_entry(self, game: AnyRulebook, key: str, stored: Any) -> T:
        return from_json(stored, self.kind)

    def spelling(self, play: AnyPlay, name: str) -> str | None:
        held = self.of(play)
        return name if name in held else next((key for key in held if same_name(key, name)), None)

    def find(self, play: AnyPlay, name: str, field: str) -> tuple[str, T]:
        """Give an entry with its own spelling, or refuse."""
        key = self.spelling(play, name)
        if key is None:
            hint = suggestion(name, self.of(play)) or "."
            raise BadArgs(f"The library has no {self.name} {quoted(name)}{hint}", field=field)
        return key, self.of(play)[key]

    def save(self, play: AnyPlay, name: str, entry: T) -> bool:
        """Tell whether it has replaced one."""
        self.check_name(name)
        old = self.spelling(play, name)
        entries = {key: held for key, held in self.of(play).items() if key != old or key == name}
        self.put(play, entries | {name: entry})
        return old is not None

    def remove(self, play: AnyPlay, name: str) -> str:
        gone, _ = self.find(play, name, "name")
        self.put(play, {key: held for key, held in self.of(play).items() if key != gone})
        return gone

    def check_name(self, name: str) -> None:
        if name in _RESERVED_NAMES:
            raise BadArgs(f"name cannot be {quoted(name)}; choose another.", field="name")

    def put(self, play: AnyPlay, value: Any) -> None:
        if len(value) > self.most:
            raise LimitReached(f"A library holds {self.most:,} {self.name}s; remove some first.")
        super().put(play, value)

    def label(self, play: AnyPlay, change: Change) -> str:
        return f"The {self.name} {change.key}"

    def report(self, play: AnyPlay, was: Table, keys: Sequence[str], words: Reversal) -> None:
        old, new = self.of(was), self.of(play)
        found = [
            f"the {self.name} {key} "
            + ("goes" if key not in new else "changes" if key in old else "is there again")
            for key in keys[:_MOST_NAMED]
        ]
        if len(keys) > _MOST_NAMED:
            found.append(f"so on for {len(keys) - _MOST_NAMED:,} more")
        play.events.append(Event(words.kind, None, f"{words.headline}: {listed(found)}"))


class TemplatesPart(_Shelf[Template]):
    name = "template"
    path = ("library", "templates")
    kind = Template
    most = limits.TEMPLATES


class EncountersPart(_Shelf[Encounter]):
    name = "encounter"
    path = ("library", "encounters")
    kind = Encounter
    most = limits.ENCOUNTERS


TEMPLATES, ENCOUNTERS = TemplatesPart(), EncountersPart()
