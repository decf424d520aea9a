"""The one exception tree. A refusal raised in a rule is raised again, by class, in the client."""

from collections.abc import Mapping
from typing import Any, ClassVar

from tablewire.protocol.frames import ErrorFrame, InvitingRoom

FINAL_CLOSE_CODES = range(4500, 5000)


class TablewireError(Exception):
    """Base of every error that Tablewire raises on purpose."""


class BadLink(TablewireError):
    """The text is not a link to a room or a server."""


class Refusal(TablewireError):
    """A request was turned down, and changed nothing."""

    code: str = "refused"

    def __init__(self, message: str, *, field: str | None = None, reason: str | None = None):
        super().__init__(message)
        self.message = message
        self.field = field
        self.reason = reason

    def frame(self, request_id: str | None) -> ErrorFrame:
        frame = ErrorFrame(type="error", id=request_id, code=self.code, message=self.message)
        if self.field is not None:
            frame["field"] = self.field
        if self.reason is not None:
            frame["reason"] = self.reason
        return frame

    @staticmethod
    def from_frame(frame: Mapping[str, Any]) -> "Refusal":
        """Rebuild a refusal. A code from a later server gives the base class, with that code."""
        kind = REFUSALS.get(frame["code"], Refusal)
        refusal = kind(frame["message"], field=frame.get("field"), reason=frame.get("reason"))
        refusal.code = frame["code"]
        return refusal


class BadMessage(Refusal):
    """The frame is not a well-formed request."""

    code = "bad_message"


class UnknownAction(Refusal):
    """The room's game has no action of that name."""

    code = "unknown_action"


class BadArgs(Refusal):
    """An argument is missing, unknown, of the wrong type or out of range."""

    code = "bad_args"


class Forbidden(Refusal):
    """This seat may not do that."""

    code = "forbidden"


class UnknownCharacter(Refusal):
    """No character that this seat can see has that id."""

    code = "unknown_character"


class AlreadyExists(Refusal):
    """Another character has that id or external id."""

    code = "already_exists"


class Stale(Refusal):
    """The round, prompt or action that was meant has passed."""

    code = "stale"


class IdReused(Refusal):
    """This seat has used that id for a different action."""

    code = "id_reused"


class UndoConflict(Refusal):
    """Something that the action changed has changed again."""

    code = "undo_conflict"


class NeedsChance(Refusal):
    """A preview would have to roll a die or turn a card."""

    code = "needs_chance"


class LimitReached(Refusal):
    """The room or the character is full."""

    code = "limit"


class InternalError(Refusal):
    """A bug in the server or the game. Nothing changed."""

    code = "internal"


class RuleViolation(Refusal):
    """The game forbids it; `reason` says which rule."""

    code = "rule"


class Farewell(Refusal):
    """An error after which the server closes the connection."""

    close_code: ClassVar[int]


class BadHello(BadMessage, Farewell):
    """The first frame is not a well-formed hello."""

    close_code = 4500


class LateHello(BadMessage, Farewell):
    """No hello came in time. A slow network can cause this, so the client tries again."""

    close_code = 1008


class NameRequired(Farewell):
    """An invite needs the new player's name."""

    code = "name_required"
    close_code = 4500
    room: InvitingRoom | None = None

    def frame(self, request_id: str | None) -> ErrorFrame:
        frame = super().frame(request_id)
        if self.room:
            frame["room"] = self.room
        return frame


class NameTaken(Farewell):
    """A seat has that name already, and the hello asked for a unique one."""

    code = "name_taken"
    close_code = 4500


class Unauthorized(Farewell):
    """The token or host key is wrong, or there is no such room."""

    code = "unauthorized"
    close_code = 4501


class UnsupportedProtocol(Farewell):
    """The server does not speak that version of the protocol."""

    code = "unsupported_protocol"
    close_code = 4502


class Revoked(Farewell):
    """The token was reset, or its seat removed."""

    code = "revoked"
    close_code = 4503


class RoomDeleted(Farewell):
    """The host deleted the room."""

    code = "room_deleted"
    close_code = 4504


class RateLimited(Farewell):
    """Too many requests. Nothing later on that connection was applied."""

    code = "rate_limited"
    close_code = 4429


class Restarting(Farewell):
    """The server is stopping."""

    code = "restarting"
    close_code = 1012


class Unavailable(Farewell):
    """The room is full or has moved, or the store is down."""

    code = "unavailable"
    close_code = 1013


REFUSALS: Mapping[str, type[Refusal]] = {
    kind.code: kind
    for kind in (*Refusal.__subclasses__(), *Farewell.__subclasses__())
    if "code" in vars(kind)
}
