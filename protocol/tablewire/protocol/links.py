"""Links: `<server>/#room=<room>&token=<token>`. A fragment never reaches a proxy's log."""

from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from attrs import field, frozen

from tablewire.protocol.errors import BadLink

_WEB_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}


@frozen
class Link:
    """A server, one of its rooms and a token for it. `str(link)` is the text to hand out."""

    server: str
    room: str
    token: str = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> "Link":
        server, fragment = split_address(text)
        if "room" not in fragment or "token" not in fragment:
            raise BadLink(
                "The link must end in #room=…&token=…. Copy all of it, "
                "and put it in quotes in a shell, which otherwise cuts it at the &."
            )
        return cls(server, fragment["room"], fragment["token"])

    @property
    def socket(self) -> str:
        return socket_address(self.server, f"rooms/{quote(self.room, safe='')}")

    def __str__(self) -> str:
        return f"{self.server}/#{urlencode({'room': self.room, 'token': self.token})}"


def split_address(text: str) -> tuple[str, dict[str, str]]:
    """Give a server's http(s) address, with its path prefix, and the fragment's fields."""
    try:
        parts = urlsplit(text.strip().strip("<>\"'"))
        valid = parts.scheme in _WEB_SCHEMES and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise BadLink("The address must look like http://host:port or https://host.")
    server = f"{_WEB_SCHEMES[parts.scheme]}://{parts.netloc}{parts.path.rstrip('/')}"
    return server, dict(parse_qsl(parts.fragment))


def socket_address(server: str, route: str) -> str:
    return f"ws{server.removeprefix('http')}/{route}"


def origin_of(address: str) -> str:
    """Give an address as browsers write it in the Origin header."""
    parts = urlsplit(address.lower())
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}"
