"""Whose a connection is, and how many one address may have."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

# One subscriber has a whole network of this size.
_IPV6_PREFIX = 64


def parse_address(text: str) -> Address:
    address = ip_address(text.strip())
    if isinstance(address, IPv4Address):
        return address
    return address.ipv4_mapped or address


def is_among(address: Address, networks: Iterable[Network]) -> bool:
    return any(address in network for network in networks)


def client_address(peer: Address, forwarded: Sequence[str], proxies: Sequence[Network]) -> Address:
    """Follow X-Forwarded-For from its end, only as far as trusted proxies have written it."""
    address, hops = peer, ",".join(forwarded).split(",")
    while hops and is_among(address, proxies):
        try:
            address = parse_address(hops.pop())
        except ValueError:
            break
    return address


def subscriber_of(address: Address) -> Address | IPv6Network:
    """Give what counts as one address."""
    if isinstance(address, IPv4Address):
        return address
    return IPv6Network((int(address), _IPV6_PREFIX), strict=False)


class AddressLimit:
    """Counts sockets by address. Loopback has no limit, nor has a proxy's own address."""

    def __init__(self, most: int, proxies: Sequence[Network]):
        self.most = most
        self._proxies = proxies
        self._counts: Counter[Hashable] = Counter()
        self._subscribers: dict[object, Hashable] = {}

    def admits(self, socket: object, address: Address) -> bool:
        """Count the socket until `remove`, unless its address has too many."""
        if not self.most or address.is_loopback or is_among(address, self._proxies):
            return True
        subscriber = subscriber_of(address)
        if self._counts[subscriber] >= self.most:
            return False
        self._counts[subscriber] += 1
        self._subscribers[socket] = subscriber
        return True

    def remove(self, socket: object) -> None:
        if subscriber := self._subscribers.pop(socket, None):
            self._counts[subscriber] -= 1
            if not self._counts[subscriber]:
                del self._counts[subscriber]
