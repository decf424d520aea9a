"""Letting a connection into a room, and giving an invited player a seat."""

from attrs import frozen

from tablewire.protocol import NameRequired, Refusal, Unauthorized, Unavailable
from tablewire.protocol.errors import NameTaken
from tablewire.protocol.fields import look_alike
from tablewire.protocol.requests import Hello, Mark
from tablewire.rules.actions.seats import AddSeat
from tablewire.rules.engine.resolve import resolve_for_server
from tablewire.rules.kit.chance import Chance
from tablewire.server.farewells import BAD_LINK
from tablewire.server.journal.entries import Cause
from tablewire.server.journal.marks import mark_at
from tablewire.server.room.commits import Committer
from tablewire.server.room.members import Member, Members
from tablewire.server.room.state import RoomState
from tablewire.server.room.welcomes import Welcomes
from tablewire.server.store.contract import Store
from tablewire.server.transport.peer import Peer


@frozen
class Admission:
    state: RoomState
    members: Members
    committer: Committer
    welcomes: Welcomes
    store: Store
    chance: Chance

    async def admit(self, peer: Peer, hello: Hello) -> Member:
        """Send the whole view and subscribe. Hold the room's lock, so no patch falls between."""
        token = hello.token
        if not self.state.keys.admits(token):
            raise Unauthorized(BAD_LINK)
        peer.identified()
        if self.state.keys.invites(token):
            token = await self._seat_token(hello)
        viewer = self.state.keys.viewer(token)
        assert viewer
        self.members.check_capacity(watcher=viewer.seat is None)
        replaced = hello.seen is not None and not await self._is_in_history(hello.seen)
        welcome = await self.welcomes.frame(viewer, token, history_replaced=replaced)
        peer.send(welcome)
        member = Member(peer, viewer, token, hello.lease)
        self.members.add(member)
        return member

    async def _seat_token(self, hello: Hello) -> str:
        """Give the token of the seat that the join key made before, or else of a new seat."""
        state = self.state
        if hello.join_key and (token := state.keys.token_for(hello.join_key)):
            return token
        if hello.name is None:
            asking = NameRequired("This is an invite: give a name to take a seat.", field="name")
            asking.room = {"name": state.record.name, "system": state.record.system}
            raise asking
        if hello.unique_name:
            self._check_name_is_free(hello.name)
        self.members.check_capacity(watcher=False)
        try:
            join = AddSeat(hello.name, "player")
            outcome = resolve_for_server(state.game, state.table, self.chance, join.apply)
        except Refusal as full:
            raise Unavailable(full.message) from None
        seat = outcome.result["seat"]
        keys, token = state.keys.with_seat(seat, "player", hello.join_key)
        await self.committer.commit(Cause(seat, "add_seat", {"name": hello.name}), outcome, keys)
        return token

    def _check_name_is_free(self, name: str) -> None:
        for seat in self.state.table.seats.values():
            if look_alike(seat.name, name):
                giver = "the host" if seat.role == "gm" else "the GM"
                raise NameTaken(
                    f"{seat.name} already has a seat here. If that is you, open your own link, "
                    f"or ask {giver} for a new link to that seat. If not, choose another name.",
                    field="name",
                )

    async def _is_in_history(self, seen: Mark) -> bool:
        state = self.state
        return seen == state.mark or seen == await mark_at(self.store, state.record, seen.seq)
