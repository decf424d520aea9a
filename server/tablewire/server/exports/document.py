"""The shape of an export, which is also what an import checks."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from attrs import frozen

from tablewire.protocol import Refusal, TablewireError
from tablewire.protocol.constraints import Matches, OneOf
from tablewire.protocol.fields import ID_PATTERN, Count, Id, Name, Secret, Time
from tablewire.protocol.frames import JsonObject
from tablewire.rules.parts import PARTS
from tablewire.rules.state.table import Role

KIND = "tablewire-room"
JSON_FIELDS = ("args", "result", "events", "effect")


class BadExport(TablewireError):
    """The message says what is wrong with the file or the room, as in "it is empty"."""


_Hash = Annotated[str, Matches("[0-9a-f]{64}", "a SHA-256 hash")]


@frozen
class RoomShape:
    id: Id
    name: Name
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
    key: Annotated[str, Matches(rf"_*{ID_PATTERN}", "an id or a field's name")]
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
    events: tuple[JsonObject, ...]
    audience: Annotated[str, Matches(r"\*|[\w.: -]*", "* or a list of seats")] | None
    effect: JsonObject
    undoes: Count | None


@contextmanager
def damage_reported_in(what: str) -> Iterator[None]:
    """Turn any error into a `BadExport`, since damaged stored JSON can raise anything."""
    try:
        yield
    except (BadExport, OSError):
        raise
    except Exception as error:
        cause = error.message if isinstance(error, Refusal) else repr(error)[:200]
        raise BadExport(f"{what} is damaged ({cause})") from None
