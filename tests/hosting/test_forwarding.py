"""Each documented proxy tells the server who its client is, and lets no client say otherwise."""

import sys
from ipaddress import ip_network

import pytest
from websockets.asyncio.client import connect

from tests.hosting.test_proxies import caddy, nginx
from tests.support.programs import documented, free_port, program, running_program
from tests.support.sockets import Bare


def haproxy(folder, certificate, port, upstream):
    changes = {
        "bind :443": f"bind 127.0.0.1:{port}",
        "/etc/haproxy/example.org.pem": certificate.both,
        "10.0.0.1:8722": f"127.0.0.1:{upstream}",
        "10.0.0.2:8722": f"127.0.0.1:{upstream}",
        "maxconn 8000": "maxconn 400",
    }
    (folder / "haproxy.cfg").write_text(documented("haproxy.cfg", changes))
    return running_program([program("haproxy"), "-db", "-f", folder / "haproxy.cfg"], port)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has all of 127.0.0.0/8.")
@pytest.mark.parametrize(
    ("proxy", "prefix"), [(caddy, "/tablewire"), (nginx, "/tablewire"), (haproxy, "")]
)
async def test_the_server_tells_a_proxys_clients_apart(
    start_host, certificate, tmp_path, proxy, prefix
):
    async def guess(source, claimed):
        async with connect(
            f"wss://127.0.0.1:{port}{prefix}/lobby",
            local_addr=(source, 0),
            additional_headers={"X-Forwarded-For": claimed},
            proxy=None,
        ) as socket:
            return (await Bare(socket).ask({"type": "list_rooms", "host_key": "guess"}))["code"]

    port = free_port()
    host = await start_host(max_wrong_keys=1, trusted_proxies=(ip_network("127.0.0.1"),))
    with proxy(tmp_path, certificate, port, host.port):
        assert await guess("127.0.0.2", "192.0.2.1") == "unauthorized"
        assert await guess("127.0.0.2", "192.0.2.2") == "rate_limited"
        assert await guess("127.0.0.3", "192.0.2.1") == "unauthorized"
