import logging

import pytest
from websockets.exceptions import InvalidStatus

from tablewire.client import Disconnected, Lobby, connect
from tablewire.server.cli.listening import warn_if_unencrypted
from tablewire.server.settings import Settings
from tests.support.command import failure, serving, tablewire
from tests.support.programs import Certificate
from tests.support.sockets import Host


@pytest.mark.slow
async def test_the_server_speaks_wss_itself(certificate, monkeypatch):
    flags = ("--tls-cert", certificate.chain, "--tls-key", certificate.key, "--host-key", "k")
    with serving(*flags) as server:
        address = f"https://127.0.0.1:{server.port}"
        assert f"listening on {address}" in server.banner
        links = await Lobby(address, "k").create_room("Friday")
        async with connect(links.gm) as gm:
            assert (await gm.act("end_round")).seq == 1
        monkeypatch.delenv("SSL_CERT_FILE")
        with pytest.raises(Disconnected, match="certificate"):
            await Lobby(address, "k").list_rooms()


def test_a_certificate_that_cannot_be_used_gets_one_clear_line(certificate, tmp_path):
    (tmp_path / "other").mkdir()
    other = Certificate(tmp_path / "other")
    for chain, key, cause in (
        (certificate.chain, other.key, "belongs to another certificate"),
        (certificate.key, certificate.chain, "both as PEM"),
        (certificate.chain, tmp_path / "lost.pem", "lost.pem: No such file"),
    ):
        assert cause in failure("serve", "--port", "0", "--tls-cert", chain, "--tls-key", key)
    assert "needs --tls-cert" in tablewire("serve", "--tls-key", certificate.key).stderr


@pytest.mark.parametrize(
    ("host", "tls", "warns"),
    [
        *((host, None, False) for host in ("127.0.0.1", "::1", "localhost")),
        *((host, None, True) for host in ("0.0.0.0", "", "::", "192.0.2.1", "example.org")),
        ("0.0.0.0", object(), False),
    ],
)
def test_listening_beyond_loopback_in_the_clear_is_warned_of(caplog, host, tls, warns):
    warn_if_unencrypted(Settings(host_key="k", host=host, tls=tls))
    assert [record.levelno for record in caplog.records] == [logging.WARNING] * warns


async def test_any_origin_may_connect_by_default(host):
    assert (await host.open("/lobby", origin="https://anywhere.example")).socket.close_code is None


@pytest.mark.slow
async def test_an_allow_list_lets_in_its_origins_our_own_page_and_programs():
    allowed = "HTTPS://Foundry.example.org:443/game, http://localhost:30000"
    with serving(TABLEWIRE_ALLOW_ORIGIN=allowed) as server:
        host = Host(None)
        host.port = server.port

        async def gets_in(origin):
            try:
                await (await host.open("/lobby", origin=origin)).close()
            except InvalidStatus as refusal:
                return refusal.response.status_code
            return True

        own = f"http://127.0.0.1:{server.port}"
        for origin in ("https://foundry.example.org", "http://localhost:30000", own, None):
            assert await gets_in(origin) is True
        for origin in ("http://foundry.example.org", "https://foundry.example.org.test", "null"):
            assert await gets_in(origin) == 403
        server.kill()
        assert '"null" was refused' in server.stderr.read()
