"""Who is connected to a room: presence, leases, and one frame for each audience."""

import asyncio
from collections.abc import Collection, Iterator, Mapping

import orjson
from attrs import define, field

from tablewire.protocol import Farewell, Revoked, Unavailable, limits
from tablewire.protocol.frames import LeaseFrame, PresenceFrame
from tablewire.rules.state.sight import GM, PUBLIC, Viewer
from tablewire.server.farewells import REVOKED
from tablewire.server.room.keys import Keys
from tablewire.server.transport.peer import Peer, send_to_all

# A crowd that arrives together costs each member one presence frame, not one for each arrival.
PRESENCE_SECONDS = 0.05


@define(eq=False)
class Member:
    peer: Peer
    viewer: Viewer
    token: str = field(repr=False)
    lease: str | None
    presence_sent: PresenceFrame | None = None


class Members:
    def __init__(self) -> None:
        self._oldest_first: dict[Member, None] = {}
        self._presence_timer: asyncio.TimerHandle | None = None

    def __iter__(self) -> Iterator[Member]:
        return iter(list(self._oldest_first))

    @property
    def any_seated(self) -> bool:
        return any(member.viewer.seat for member in self._oldest_first)

    def check_capacity(self, *, watcher: bool) -> None:
        if len(self._oldest_first) >= limits.CONNECTIONS or (
            watcher and self._watchers() >= limits.WATCHERS
        ):
            raise Unavailable("The room is full; try again later.")

    def add(self, member: Member) -> None:
        self._oldest_first[member] = None
        member.peer.share_budget((self, member.viewer.seat))
        if member.lease is not None:
            held = self._holder(member.lease) is member
            member.peer.send(LeaseFrame(type="lease", name=member.lease, held=held))
        self._send_presence([member])
        self._schedule_presence()

    def remove(self, member: Member) -> None:
        if member not in self._oldest_first:
            return
        held = member.lease is not None and self._holder(member.lease) is member
        del self._oldest_first[member]
        if held and member.lease and (next_holder := self._holder(member.lease)):
            next_holder.peer.send(LeaseFrame(type="lease", name=member.lease, held=True))
        self._schedule_presence()

    def dismiss(self, leaving: Collection[Member], why: Farewell) -> None:
        # All are closed first, so that none of them is handed a lease on the way out.
        for member in leaving:
            member.peer.dismiss(why)
        for member in leaving:
            self.remove(member)

    def make_way_for(self, newcomer: Member, most: int) -> None:
        """Keep a seat to `most` connections. Refusing the newest would let dead ones lock it."""
        if not most or not (seat := newcomer.viewer.seat):
            return
        others = [m for m in self._oldest_first if m.viewer.seat == seat and m is not newcomer]
        if len(others) >= most:
            quietest = min(others, key=lambda member: member.peer.last_heard)
            why = f"A seat may have {most} connections, and a newer one took this one's place."
            self.dismiss([quietest], Unavailable(why))

    def dismiss_revoked(self, keys: Keys) -> None:
        revoked = [member for member in self if not keys.viewer(member.token)]
        self.dismiss(revoked, Revoked(REVOKED))

    def broadcast(self, frames: Mapping[Viewer, bytes]) -> None:
        """Send everyone the frame of their audience: the GM's, their own, or the public's."""
        if len(frames) == 1:
            send_to_all([member.peer for member in self._oldest_first], frames[PUBLIC])
            return
        peers: dict[Viewer, list[Peer]] = {audience: [] for audience in frames}
        for member in self._oldest_first:
            audience = GM if member.viewer.role == "gm" else member.viewer
            peers.get(audience, peers[PUBLIC]).append(member.peer)
        for audience, frame in frames.items():
            send_to_all(peers[audience], frame)

    def _holder(self, lease: str) -> Member | None:
        asking = (m for m in self._oldest_first if m.lease == lease and m.viewer.role == "gm")
        return next(asking, None)

    def _watchers(self) -> int:
        return sum(member.viewer.seat is None for member in self._oldest_first)

    def _schedule_presence(self) -> None:
        if self._presence_timer is None:
            loop = asyncio.get_running_loop()
            self._presence_timer = loop.call_later(PRESENCE_SECONDS, self._broadcast_presence)

    def _broadcast_presence(self) -> None:
        self._presence_timer = None
        self._send_presence(self._oldest_first)

    def _send_presence(self, to: Collection[Member]) -> None:
        seats = sorted({m.viewer.seat for m in self._oldest_first if m.viewer.seat})
        frame = PresenceFrame(type="presence", seats=seats, watchers=self._watchers())
        outdated = [member for member in to if member.presence_sent != frame]
        for member in outdated:
            member.presence_sent = frame
        send_to_all([member.peer for member in outdated], orjson.dumps(frame))
