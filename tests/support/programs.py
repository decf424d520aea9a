"""Other people's programs, run on loopback from a temporary folder."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import trustme

from tests.support.reference import DOCS
from tests.support.sockets import PATIENCE


def lacking(what):
    """Skip on a machine that has not got it, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


def find_program(name):
    """Debian keeps servers off an ordinary user's PATH."""
    debians = ["/usr/sbin", *sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))[-1:]]
    path = os.pathsep.join([*debians, os.environ["PATH"]])
    return shutil.which(name, path=path)


def program(name):
    return find_program(name) or lacking(f"{name}, which is not installed")


def free_port():
    """Give a port for a program that cannot bind port 0 itself and tell which one it got.

    A connection that the listener closes first leaves the port in TIME_WAIT. For about a minute
    the system then hands it to nobody else, though a server that asks for it by number gets it.
    """
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        with socket.create_connection(address):
            accepted, _ = listener.accept()
            accepted.close()
    return address[1]


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, f"{process.args[0]} has ended"
        assert time.monotonic() < deadline, f"{process.args[0]} did not start"
        time.sleep(0.02)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_program(command, port, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            wait_until(lambda: listens(port), process)
            yield process
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()


class Postgres:
    PASSWORD = "hush-hush"

    def __init__(self, inside=None):
        self._inside = inside
        self._initdb, self._postgres, self._psql = map(program, ("initdb", "postgres", "psql"))
        self._names = (f"test{number}" for number in itertools.count())
        self.port = free_port()

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="tablewire-postgres-", dir=self._inside))
        (self._folder / "password").write_text(self.PASSWORD)
        self._options = {"cwd": self._folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            self._options["user"] = "nobody"
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, "nobody")
        flags = ["-U", "tablewire", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8"]
        command = [self._initdb, *flags, "--locale=C", "--no-sync", "data"]
        subprocess.run(command, check=True, **self._options)
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop(crash=True)
        shutil.rmtree(self._folder)

    def start(self):
        command = [self._postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._options)
        status = self._folder / "data" / "postmaster.pid"

        def is_ready():
            with suppress(FileNotFoundError):
                return "ready" in status.read_text().split()

        wait_until(is_ready, self._process)

    def stop(self, *, crash=False):
        """With `crash` there is no checkpoint, and the next start recovers from the WAL."""
        self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self._process.wait(PATIENCE)

    def address(self, database):
        return f"postgresql://tablewire:{self.PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = next(self._names)
        self.sql(self.address("postgres"), f"CREATE DATABASE {name}")
        return self.address(name)

    def sql(self, address, query):
        command = [self._psql, "-XAt", "-c", query, address]
        return subprocess.check_output(command, text=True, timeout=PATIENCE).strip()


def documented(name, changes):
    """Give a file of the hosting guide, with the changes that a host would make in it."""
    text = (DOCS / "hosting" / name).read_text()
    for old, new in changes.items():
        assert old in text, old
        text = text.replace(old, str(new))
    return text


class Certificate:
    """For 127.0.0.1 and localhost, from an authority that is made on the spot."""

    def __init__(self, folder):
        authority = trustme.CA()
        issued = authority.issue_cert("127.0.0.1", "localhost")
        names = ("authority", "chain", "key", "both")
        self.authority, self.chain, self.key, self.both = (folder / f"{n}.pem" for n in names)
        authority.cert_pem.write_to_path(self.authority)
        issued.cert_chain_pems[0].write_to_path(self.chain)
        issued.private_key_pem.write_to_path(self.key)
        issued.private_key_and_cert_chain_pem.write_to_path(self.both)
