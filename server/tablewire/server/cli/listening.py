"""Getting ready to listen: certificates, open files, and saying why a port cannot be had."""

import errno
import ipaddress
import logging
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import click

from tablewire.protocol import limits
from tablewire.server.cli.open_files import allow_sockets
from tablewire.server.settings import Settings

logger = logging.getLogger(__name__)


def tls_context(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if certificate is None:
        if key:
            raise click.UsageError("--tls-key needs --tls-cert.")
        return None

    def refuse_to_ask() -> NoReturn:
        raise click.ClickException(f"The key in {key or certificate} has a passphrase; remove it.")

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        for path in filter(None, (certificate, key)):
            path.open("rb").close()
        context.load_cert_chain(certificate, key, refuse_to_ask)
    except ssl.SSLError as error:
        mismatch = error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED")
        cause = (
            "the key belongs to another certificate"
            if mismatch
            else "--tls-cert must be a certificate chain and --tls-key its key, both as PEM"
        )
        raise click.ClickException(f"Cannot use {certificate} for TLS: {cause}.") from None
    except OSError as error:
        raise click.ClickException(f"Cannot read {error.filename}: {error.strerror}.") from None
    return context


def warn_if_unencrypted(settings: Settings) -> None:
    try:
        is_local = ipaddress.ip_address(settings.host).is_loopback
    except ValueError:
        is_local = settings.host == "localhost"
    if not is_local and not settings.tls:
        logger.warning(
            "Listening on %s without TLS: anyone on the way can read links and secrets. "
            "Use --tls-cert, or listen where only your TLS proxy can reach.",
            settings.host or "every address",
        )


def raise_open_file_limit(connections: int) -> None:
    if not allow_sockets(connections + limits.UNIDENTIFIED_SOCKETS):
        logger.warning(
            "The system allows too few open files for %d connections; "
            "raise `ulimit -Hn`, or lower --max-connections.",
            connections,
        )


@contextmanager
def listening_on(host: str, port: int, flag: str) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            cause = f"the port is in use; stop what is using it, or choose another with {flag}"
        else:
            cause = str(getattr(error, "strerror", None) or error).rpartition("): ")[2]
        raise click.ClickException(f"Cannot listen on {host}:{port}: {cause}.") from None
