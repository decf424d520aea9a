"""What clients send, and how a frame becomes one of these."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import orjson
from attrs import Factory, define, evolve, frozen

from tablewire.protocol import limits
from tablewire.protocol.constraints import Between, Size
from tablewire.protocol.decoding import decode
from tablewire.protocol.errors import BadHello, BadMessage, Refusal, UnsupportedProtocol
from tablewire.protocol.fields import ID_PATTERN, Count, Id, Name, Secret, Time, is_blank
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted, suggestion

R = TypeVar("R")


@frozen
class Mark:
    """One entry of a room's history."""

    seq: Count
    at: Time


@frozen
class Hello:
    """The first frame on a room's socket."""

    protocol: int
    token: Annotated[str, "A seat's token, the invite token or the watch token."]
    name: Annotated[str | None, "The new player's name; needed with the invite token."] = None
    join_key: Annotated[
        Secret | None, "A secret made by the client. The same one reopens the same seat."
    ] = None
    lease: Annotated[Name | None, "A lease that a GM's connection asks to hold."] = None
    seen: Annotated[
        Mark | None, "On a reconnect, the latest event received, or else the last welcome's `mark`."
    ] = None
    unique_name: Annotated[bool, "With the invite, refuse a name that a seat already has."] = False


@frozen
class Ping:
    """Asks for a pong."""


@define
class Act:
    """One action of the room's game. `/systems` lists the actions and their args."""

    id: Annotated[Id, "Unique to this seat in this room, for ever. Resend with the same one."]
    action: str
    args: JsonObject = Factory(dict)
    preview: Annotated[bool, "Answer with what would happen, and change nothing."] = False


@frozen
class Odds:
    """Asks how likely each outcome of an action is, and changes nothing."""

    id: Id
    action: str
    args: JsonObject = Factory(dict)
    repeat: Annotated[int, Between(1, limits.ODDS_REPEAT), "Play it this many times."] = 1
    whole_round: Annotated[bool, "With `end_round`, all in the order take a turn too."] = False
    only: Annotated[
        tuple[str, ...] | None,
        Size(1, limits.CHARACTERS),
        "Leave all off the table but these characters and those that `args` name.",
    ] = None


@frozen
class History:
    """Asks for past events, oldest first, between exclusive bounds."""

    id: Id
    after: Count | None = None
    before: Count | None = None
    limit: Annotated[int, Between(1, 2**53 - 1), "More than 500 counts as 500."] = 100


@frozen
class PastAction:
    """Asks what an action says, as amended: its `seq`, `at`, `action` and `args`. Only a GM may."""

    id: Id
    seq: Count


@frozen
class ViewAt:
    """Asks for the `state` after a seq, with the secrecy that held then and no tokens."""

    id: Id
    seq: Count


@frozen
class Fights:
    """Asks for the room's `fights`, oldest first."""

    id: Id


@frozen
class Recap:
    """Asks for the story of a fight, by default the latest, or else of a stretch of time."""

    id: Id
    fight: Annotated[Count | None, "Any seq of the fight, such as its `start`."] = None
    since: Annotated[Time | None, "The stretch's first moment."] = None
    until: Annotated[Time | None, "The first moment after the stretch."] = None
    players: Annotated[bool, "Hold only what every player may see."] = False
    format: Annotated[
        Literal["json", "markdown", "csv"], "The result has `recap` for json, and otherwise `text`."
    ] = "json"
    utc_offset: Annotated[
        int, Between(-1439, 1439), "The minutes east of UTC in which Markdown gives times."
    ] = 0


@frozen
class QrCode:
    """Asks for a link as a QR code, in `rows` of 0 and 1. Only a GM may."""

    id: Id
    text: Annotated[str, Size(1, limits.QR_LENGTH)]


@frozen
class CheckLink:
    """Asks whether a token still opens a room, without joining it. It needs no host key."""

    id: Id
    room: Id
    token: Secret


@frozen
class Upload:
    """One chunk of a roster, sent in order. The result is `received`, in bytes. Only a GM may."""

    id: Id
    upload: Annotated[Id, "The client's name for the file, the same in each of its chunks."]
    size: Annotated[Count, "The whole file's bytes."]
    offset: Annotated[Count, "How many bytes come before this chunk."]
    data: Annotated[str, "In base64."]


@frozen
class RosterImport:
    """Adds all that an uploaded roster lists, as one action, or nothing. Only a GM may."""

    id: Annotated[Id, "As an action's: unique to this seat, and the same in a resend."]
    upload: Id
    templates: Annotated[bool, "Add them to the library, not to the table."] = False
    dry_run: Annotated[bool, "Answer with what would be added, and change nothing."] = False
    skip_existing: Annotated[bool, "Pass over names that are there already."] = False
    group: Annotated[Name | None, "For the characters that the file gives none."] = None
    visibility: Annotated[
        Literal["full", "summary", "hidden"] | None, "For the characters that the file gives none."
    ] = None


@frozen
class RosterExport:
    """Asks for the characters or the templates as a file, in base64 `data`. Only a GM may."""

    id: Id
    templates: bool = False
    format: Literal["csv", "tsv", "xlsx"] = "csv"


@frozen
class HostRequest:
    id: Id
    host_key: str


@frozen
class CreateRoom(HostRequest):
    """Makes a room, and answers with its id and tokens."""

    system: str
    name: str
    options: JsonObject = Factory(dict)


@frozen
class ListRooms(HostRequest):
    """Lists the stored rooms."""


@frozen
class DeleteRoom(HostRequest):
    """Deletes a room and its history for good."""

    room: Id


@frozen
class ExportRoom(HostRequest):
    """Asks for one part of a room's export. Ask for each in turn, while `more` is true."""

    room: Id
    part: Annotated[Count, "Counted from 0, which starts the export afresh."] = 0


@frozen
class ResetGm(HostRequest):
    """Revokes every GM token and both links of a room, and answers with new ones."""

    room: Id


RosterRequest = Upload | RosterImport | RosterExport
ReplayRequest = ViewAt | Fights | Recap
RoomRequest = Act | Odds | History | PastAction | QrCode | RosterRequest | ReplayRequest | Ping

ROOM_REQUESTS: Mapping[str, type[RoomRequest]] = {
    "action": Act,
    "odds": Odds,
    "history": History,
    "past_action": PastAction,
    "view_at": ViewAt,
    "fights": Fights,
    "recap": Recap,
    "qr_code": QrCode,
    "upload": Upload,
    "import_roster": RosterImport,
    "export_roster": RosterExport,
    "ping": Ping,
}
LOBBY_REQUESTS: Mapping[str, type[HostRequest | CheckLink | Ping]] = {
    "create_room": CreateRoom,
    "list_rooms": ListRooms,
    "delete_room": DeleteRoom,
    "export_room": ExportRoom,
    "reset_gm": ResetGm,
    "check_link": CheckLink,
    "ping": Ping,
}


def parse_frame(frame: str | bytes) -> JsonObject:
    """Read a frame as one JSON object."""
    if not isinstance(frame, str):
        raise BadMessage("Send JSON in text frames; this one is binary.")
    try:
        message = orjson.loads(frame)
    except orjson.JSONDecodeError as error:
        raise BadMessage(f"The frame is not JSON: {error}.") from None
    if not isinstance(message, dict):
        raise BadMessage(f"A frame must be one JSON object, not {quoted(message)}.")
    return message


def request_id(message: JsonObject) -> str | None:
    """Give the id to answer with, where a well-formed one can be read."""
    found = message.get("id")
    return found if isinstance(found, str) and re.fullmatch(ID_PATTERN, found) else None


def read_request(message: JsonObject, known: Mapping[str, type[R]]) -> R:
    """Decode a message as the request that its `type` names."""
    if _nests_deeper(message, limits.NESTING):
        raise BadMessage(f"The message nests more than {limits.NESTING} levels deep.")
    fields = dict(message)
    kind = fields.pop("type", None)
    if not isinstance(kind, str) or kind not in known:
        hint = suggestion(kind, known) if isinstance(kind, str) else ""
        wanted = " or ".join(known)
        raise BadMessage(f"type must be {wanted} here, not {quoted(kind)}{hint}", field="type")
    return decode(known[kind], fields, error=BadMessage)


def read_hello(frame: str | bytes) -> Hello:
    """Decode a connection's first frame. Every fault in it ends the connection."""
    try:
        message = parse_frame(frame)
        version = message.get("protocol")
        # The version is checked first, since another version's hello may have other fields.
        if type(version) is int and version != limits.PROTOCOL:
            raise UnsupportedProtocol(
                f"This server speaks protocol {limits.PROTOCOL}, not {version}; "
                "update whichever of the two is older."
            )
        hello = read_request(message, {"hello": Hello})
        if hello.name is None or is_blank(hello.name):
            return evolve(hello, name=None)
        decode_name(hello.name, BadMessage)
    except BadMessage as fault:
        raise BadHello(fault.message, field=fault.field) from None
    return hello


def decode_name(name: str, error: type[Refusal]) -> str:
    """Check a `name` field that its request leaves as plain text."""
    return decode(_Named, {"name": name}, error=error).name


@frozen
class _Named:
    name: Name


_NESTING_TYPES = (dict, list)


def _nests_deeper(holder: Any, allowed: int) -> bool:
    for item in holder.values() if type(holder) is dict else holder:
        if type(item) in _NESTING_TYPES and (allowed == 1 or _nests_deeper(item, allowed - 1)):
            return True
    return False
