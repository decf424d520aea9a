"""A room's tokens. Those of seats are kept only as hashes; the GM's view shows the two links."""

import hashlib
import hmac
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Mapping

import attrs
import orjson
from attrs import evolve, field, frozen

from tablewire.protocol.frames import JsonObject
from tablewire.rules.actions.seats import AddSeat, RemoveSeat, ResetLinks, ResetSeat
from tablewire.rules.kit.action import Action
from tablewire.rules.state.sight import PUBLIC, Viewer
from tablewire.rules.state.table import Role

_TOKEN_BYTES = 18


def new_token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)


def same_secret(one: str, other: str) -> bool:
    return hmac.compare_digest(_hashed(one), _hashed(other))


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="surrogateescape")).hexdigest()


def _token_from(join_key: str, salt: str) -> str:
    """The same join key gives the same token again, though neither is stored."""
    digest = hmac.digest(salt.encode(), join_key.encode(), "sha256")
    return urlsafe_b64encode(digest[:_TOKEN_BYTES]).decode()


@frozen
class SeatKey:
    role: Role
    token_hash: str | None
    # Set where the token was made from a join key.
    salt: str | None = None

    def matches(self, hashed: str) -> bool:
        return hmac.compare_digest(self.token_hash or "", hashed)


@frozen
class Keys:
    invite_token: str = field(factory=new_token, repr=False)
    watch_token: str = field(factory=new_token, repr=False)
    seats: Mapping[str, SeatKey] = field(factory=dict)

    @classmethod
    def load(cls, stored: bytes) -> "Keys":
        fields = orjson.loads(stored)
        seats = {seat: SeatKey(**key) for seat, key in fields.pop("seats").items()}
        return cls(seats=seats, **fields)

    def dump(self) -> bytes:
        return orjson.dumps(attrs.asdict(self))

    @property
    def links(self) -> JsonObject:
        return {"invite_token": self.invite_token, "watch_token": self.watch_token}

    def viewer(self, token: str) -> Viewer | None:
        """Tell whose token this is, if it is a seat's or the watchers'."""
        if same_secret(token, self.watch_token):
            return PUBLIC
        hashed = _hashed(token)
        found = (Viewer(seat, key.role) for seat, key in self.seats.items() if key.matches(hashed))
        return next(found, None)

    def invites(self, token: str) -> bool:
        return same_secret(token, self.invite_token)

    def admits(self, token: str) -> bool:
        return self.invites(token) or self.viewer(token) is not None

    def token_for(self, join_key: str) -> str | None:
        """Give the token of the seat that was made with this join key, if there still is one."""
        for key in self.seats.values():
            if key.salt and key.matches(_hashed(token := _token_from(join_key, key.salt))):
                return token
        return None

    def with_seat(self, seat: str, role: Role, join_key: str | None = None) -> tuple["Keys", str]:
        """Give a seat a new token, in place of any that it had."""
        salt = new_token() if join_key else None
        token = _token_from(join_key, salt) if join_key and salt else new_token()
        return evolve(self, seats={**self.seats, seat: SeatKey(role, _hashed(token), salt)}), token

    def with_new_gm(self, token: str) -> "Keys":
        """Revoke every GM token and both links. The oldest GM seat gets this token."""
        gms = {seat: SeatKey("gm", None) for seat, key in self.seats.items() if key.role == "gm"}
        return Keys(seats={**self.seats, **gms, next(iter(gms)): SeatKey("gm", _hashed(token))})

    def after(self, action: Action, result: JsonObject) -> tuple["Keys", str | None]:
        """Give the keys as an accepted action leaves them, and any token for its sender."""
        match action:
            case AddSeat():
                return self.with_seat(result["seat"], action.role)
            case ResetSeat():
                return self.with_seat(action.seat, self.seats[action.seat].role)
            case RemoveSeat():
                kept = {seat: key for seat, key in self.seats.items() if seat != action.seat}
                return evolve(self, seats=kept), None
            case ResetLinks():
                return Keys(seats=self.seats), None
        return self, None
