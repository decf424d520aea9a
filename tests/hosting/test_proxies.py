"""The hosting guide's own files, run by the real programs."""

import asyncio
import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from websockets.asyncio.client import connect as open_socket

from tablewire.client import Lobby, connect
from tests.support.programs import documented, free_port, program, running_program
from tests.support.sockets import HOST_KEY


def caddy(folder, certificate, port, upstream):
    site = f"https://127.0.0.1:{port} {{\nbind 127.0.0.1\ntls {certificate.chain} {certificate.key}"
    text = documented("Caddyfile", {"example.org {": site, "8722": upstream})
    # It must not ask anyone for a certificate, or listen anywhere else.
    offline = "{\nadmin off\nauto_https off\nocsp_stapling off\ndefault_sni 127.0.0.1\n}\n"
    (folder / "Caddyfile").write_text(offline + text)
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    return running_program([program("caddy"), "run"], port, cwd=folder, env=os.environ | homes)


def nginx(folder, certificate, port, upstream):
    live = "/etc/letsencrypt/live/example.org"
    changes = {
        "443": f"127.0.0.1:{port}",
        ":8722/": f":{upstream}/",
        f"{live}/fullchain.pem": certificate.chain,
        f"{live}/privkey.pem": certificate.key,
    }
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder / kind};\n" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off;\n{temporary}{documented('nginx.conf', changes)} }}"
    )
    command = [program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
    return running_program(command, port)


async def fetch(address):
    def get():
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(address, timeout=20) as response:
            return response.url, response.read()

    return await asyncio.to_thread(get)


@pytest.mark.parametrize("proxy", [caddy, nginx])
async def test_a_table_plays_through_tls_and_a_path_prefix(
    start_host, certificate, tmp_path, proxy
):
    port = free_port()
    origin = f"https://127.0.0.1:{port}"
    public = f"{origin}/tablewire"
    host = await start_host(public_url=public, origins=frozenset({"https://foundry.example.org"}))
    with proxy(tmp_path, certificate, port, host.port):
        address, page = await fetch(public)
        assert (address, b"<title>" in page) == (f"{public}/", True)
        manifest = json.loads((await fetch(f"{public}/foundry/module.json"))[1])
        assert (await fetch(manifest["download"]))[1].startswith(b"PK")

        links = await Lobby(public, HOST_KEY).create_room("Friday", "soc")
        assert links.invite.socket == f"wss://127.0.0.1:{port}/tablewire/rooms/{links.room}"
        async with open_socket(links.invite.socket, origin=origin, proxy=None):
            pass
        async with connect(links.gm) as gm, connect(links.invite, name="Ann") as ann:
            await ann.act("add_character", name="Ada")
            await host.restart()
            seq = (await gm.act("end_round")).seq
            await ann.wait_for(lambda _: ann.seq == seq)
            assert ann.state["characters"] == gm.state["characters"] != {}


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "tablewire.service"
    installed = Path(sys.executable).with_name("tablewire")
    unit.write_text(documented(unit.name, {"/opt/tablewire/bin/tablewire": installed}))
    command = [program("systemd-analyze"), "verify", "--man=no", unit]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, unit.name in result.stderr) == (0, False), result.stderr
