"""Getting ready to listen: certificates, open files, and saying why a port cannot be had."""

import errno
import ipaddress
import logging
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

import click

from tablewire.protocol import limits
from tablewire.server.settings import Settings

logger = logging.getLogger(__name__)

# The store, the logs and the listening sockets.
_OTHER_FILES = 64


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


def warn_if_in_the_clear(settings: Settings) -> None:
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


def allow_open_files(connections: int) -> None:
    """Each socket is an open file, and the usual allowance is 1,024."""
    if sys.platform == "win32":
        return
    import resource

    wanted = connections + limits.STRANGERS + _OTHER_FILES
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= allowed < wanted:
        with suppress(ValueError, OSError):
            raised = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, most))
            allowed = raised
        if allowed < wanted:
            logger.warning(
                "The system allows %d open files, and --max-connections needs %d.", allowed, wanted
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
