"""Seats and links. The rules never see a token: the server makes those."""

from attrs import evolve, frozen

from tablewire.protocol import BadArgs, Forbidden, LimitReached, limits
from tablewire.protocol.fields import Name
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.quoting import quoted
from tablewire.rules.kit.action import Action
from tablewire.rules.kit.args import SeatId
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.state.table import Role, Seat


class AccessAction(Action):
    """An action on seats or links, which cannot be undone."""

    __slots__ = ()


@frozen
class AddSeat(AccessAction):
    """Make a seat. The result is `seat` and `token`; the token is given only once."""

    name: Name
    role: Role

    def apply(self, play: AnyPlay) -> JsonObject:
        if len(play.seats) >= limits.SEATS:
            raise LimitReached(f"A room has {limits.SEATS} seats; the GM can remove one.")
        seat = play.new_id()
        play.seats = {**play.seats, seat: Seat(self.name, self.role)}
        role = "a GM" if self.role == "gm" else "a player"
        play.announce("seat_added", f"{self.name} takes a seat as {role}", seat=seat)
        return {"seat": seat}


@frozen
class ResetSeat(AccessAction):
    """Give a seat a new token, and close its connections. The result is `seat` and `token`."""

    seat: SeatId

    def apply(self, play: AnyPlay) -> JsonObject:
        name = check_seat(play, self.seat, "seat").name
        play.announce("seat_reset", f"{name} gets a new link", seat=self.seat)
        return {"seat": self.seat}


@frozen
class RemoveSeat(AccessAction):
    """Remove a seat, close its connections and give its characters to the GM."""

    seat: SeatId

    def apply(self, play: AnyPlay) -> None:
        name = check_seat(play, self.seat, "seat").name
        play.seats = {key: seat for key, seat in play.seats.items() if key != self.seat}
        if not any(seat.role == "gm" for seat in play.seats.values()):
            raise Forbidden("The last GM's seat stays; add another GM first.", field="seat")
        play.announce("seat_removed", f"{name} no longer has a seat", seat=self.seat)
        for who in list(play.characters.values()):
            if who.owner == self.seat:
                play.tell(play.put(evolve(who, owner=None)), "character_edited", "passes to the GM")


@frozen
class ResetLinks(AccessAction):
    """Replace the invite and watch links, and close the watchers' connections. Seats stay."""

    def apply(self, play: AnyPlay) -> None:
        play.announce("links_reset", "The invite and watch links are replaced")


def check_seat(play: AnyPlay, seat: str, arg: str) -> Seat:
    if seat not in play.seats:
        raise BadArgs(f"{arg} must be a seat of this room, not {quoted(seat)}", field=arg)
    return play.seats[seat]
