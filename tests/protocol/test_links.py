import pytest

from tablewire.protocol import BadLink, Link


@pytest.mark.parametrize(
    ("text", "socket"),
    [
        ("http://127.0.0.1:8722/#room=r&token=t", "ws://127.0.0.1:8722/rooms/r"),
        ("https://example.org/games/#room=r&token=t", "wss://example.org/games/rooms/r"),
        (" <wss://[::1]:1#token=t&room=r>\n", "wss://[::1]:1/rooms/r"),
    ],
)
def test_a_link_leads_to_its_socket_with_no_token_in_the_request(text, socket):
    link = Link.parse(text)
    assert (link.socket, link.token) == (socket, "t")
    assert Link.parse(str(link)) == link


@pytest.mark.parametrize(
    "text", ["", "example.org/#room=r&token=t", "http://h/#room=r", "http://h:x/#room=r&token=t"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(BadLink):
        Link.parse(text)


def test_a_links_repr_keeps_its_token_out_of_logs():
    assert "s3cret" not in repr(Link("http://h", "r", "s3cret"))
