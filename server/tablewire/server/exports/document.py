"""The shape of an export, which is also what an import checks."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

import attrs
import orjson
from attrs import frozen
from cattrs import Converter

from tablewire.protocol import Refusal, TablewireError
from tablewire.protocol.constraints import Matches, OneOf
from tablewire.protocol.decoding import decode
from tablewire.protocol.fields import ID_PATTERN, Count, Id, Secret, StoredName, Time
from tablewire.protocol.frames import JsonObject
from tablewire.rules.parts import PARTS
from tablewire.rules.parts.codec import load_events
from tablewire.rules.state.events import Mention
from tablewire.rules.state.sight import GM
from tablewire.rules.state.table import Role
from tablewire.server.store.format.effects import Effect
from tablewire.server.store.records import LogRecord

MOST_NESTING = 64
TEXT_MIB = 4
KIND = "tablewire-room"
JSON_FIELDS = ("args", "result", "events", "effect")

_strict = Converter(forbid_extra_keys=True, detailed_validation=False)


class BadExport(TablewireError):
    """The message says what is wrong with the file or the room, as in "it is empty"."""


PartKey = Annotated[str, Matches(rf"_*{ID_PATTERN}", "an id or a field's name")]
_Hash = Annotated[str, Matches("[0-9a-f]{64}", "a SHA-256 hash")]


@frozen
class RoomShape:
    id: Id
    name: StoredName
    system: Id
    created: Time
    seq: Count


@frozen
class _SeatKey:
    role: Role
    token_hash: _Hash | None
    salt: Secret | None


@frozen
class KeysShape:
    invite_token: Secret
    watch_token: Secret
    seats: dict[Id, _SeatKey]


@frozen
class PartShape:
    part: Annotated[str, OneOf(tuple(PARTS))]
    key: str
    value: Any


@frozen
class EntryShape:
    seq: Count
    at: Time
    seat: Id | None
    action_id: Id | None
    action: Id
    args: JsonObject
    result: JsonObject
    events: tuple[Any, ...]
    audience: Annotated[str, Matches(r"\*|[\w.: -]*", "* or a list of seats")] | None
    effect: JsonObject
    undoes: Count | None
    # Only in a run of ticks.
    last_seq: Count | None = None
    # Not in format 1.
    undo_by: Literal["gm", "author"] | None = None
    reverses: bool = False


@frozen
class _Wording:
    kind: str
    plain: str | None
    full: str | None


@contextmanager
def damage_reported_in(what: str) -> Iterator[None]:
    """Turn any error into a `BadExport`, since damaged stored JSON can raise anything."""
    try:
        yield
    except (BadExport, OSError, MemoryError):
        raise
    except Exception as error:
        cause = error.message if isinstance(error, Refusal) else repr(error)[:200]
        raise BadExport(f"{what} is damaged ({cause})") from None


def check_effect(entry: LogRecord) -> None:
    """Raise unless a row's effect has the current format's shape."""
    effect = _strict.structure(orjson.loads(entry.effect), Effect)
    if not effect.get("changes", {}).keys() <= PARTS.keys():
        raise ValueError("it changes an unknown part")
    seqs = sum(count for _, count in effect.get("ticks", [(0, 1)]))
    if entry.last_seq != entry.seq + seqs - 1 or seqs < 1:
        raise ValueError("its ticks do not match its seqs")


def check_events(entry: LogRecord) -> None:
    """Raise unless each of a row's events could be told to anybody."""
    for event in load_events(orjson.loads(entry.events)):
        for mention in event.mentions:
            decode(Mention, attrs.asdict(mention))
        decode(_Wording, {"kind": event.kind, "plain": event.plain, "full": event.full})
        decode(tuple[int, ...], list(event.change or ()))
        event.view_for(GM)
