"""Two nodes on one PostgreSQL, behind the cluster guide's HAProxy file, and their faults."""

import asyncio
import os
import signal
import subprocess
from contextlib import ExitStack
from urllib.parse import urlsplit

from tablewire.client.testing import ThrowawayServer
from tests.support.programs import Certificate, documented, free_port, program, running_program
from tests.support.sockets import HOST_KEY


class Cluster(ExitStack):
    def __init__(self, postgres, folder):
        super().__init__()
        self.postgres, self._folder, self._haproxy = postgres, folder, program("haproxy")

    def __enter__(self):
        self.store, self.certificate = self.postgres.new_database(), Certificate(self._folder)
        flags = ("--store", self.store, "--host-key", HOST_KEY, "--log-level", "error")
        with ExitStack() as started:
            self.nodes = [ThrowawayServer(self._folder, *flags) for _ in range(2)]
            for node in self.nodes:
                started.enter_context(node)
            started.enter_context(self._running_haproxy())
            self.push(started.pop_all())
        return self

    def _running_haproxy(self):
        port, tls_port = free_port(), free_port()
        self.address = f"http://127.0.0.1:{port}"
        self.tls_address = f"https://127.0.0.1:{tls_port}"
        changes = {
            # The stub clients' wires do not speak TLS, so they get a port of their own.
            "bind :443": f"bind 127.0.0.1:{port}\n    bind 127.0.0.1:{tls_port}",
            "/etc/haproxy/example.org.pem": self.certificate.both,
            "10.0.0.1:8722": urlsplit(self.nodes[0].address).netloc,
            "10.0.0.2:8722": urlsplit(self.nodes[1].address).netloc,
            "maxconn 8000": "maxconn 400",
        }
        (self._folder / "haproxy.cfg").write_text(documented("haproxy.cfg", changes))
        command = [self._haproxy, "-db", "-f", self._folder / "haproxy.cfg"]
        return running_program(command, port, stderr=subprocess.DEVNULL)

    async def kill_a_node(self):
        await self.nodes[0].stop(kill=True)

    async def bring_it_back(self):
        await self.nodes[0].start()

    async def freeze_a_node(self):
        os.kill(self.nodes[1].pid, signal.SIGSTOP)

    async def thaw_it(self):
        os.kill(self.nodes[1].pid, signal.SIGCONT)

    async def drain_a_node(self):
        await self.nodes[0].stop()

    async def restart_postgres(self):
        await asyncio.to_thread(lambda: (self.postgres.stop(), self.postgres.start()))

    async def crash_postgres(self):
        await asyncio.to_thread(lambda: (self.postgres.stop(crash=True), self.postgres.start()))


# In an order in which each makes sense.
FAULTS = {
    "kill -9 a node": Cluster.kill_a_node,
    "Bring it back": Cluster.bring_it_back,
    "Freeze a node": Cluster.freeze_a_node,
    "Thaw it": Cluster.thaw_it,
    "SIGTERM a node": Cluster.drain_a_node,
    "Start it again": Cluster.bring_it_back,
    "Restart PostgreSQL": Cluster.restart_postgres,
    "Crash and restart PostgreSQL": Cluster.crash_postgres,
}
