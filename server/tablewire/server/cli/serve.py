"""`tablewire serve`."""

import asyncio
import gc
import logging
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import click

from tablewire.protocol.links import origin_of
from tablewire.server import VERSION
from tablewire.server.cli import listening
from tablewire.server.cli.home import HOST_KEY, home, kept_secret
from tablewire.server.cli.limit_options import limit_options
from tablewire.server.cli.options import (
    checked_address,
    fastest_loop,
    public_url_option,
    setting,
    store_option,
    web_address,
)
from tablewire.server.cli.signals import event_set_by_signals, interruptible
from tablewire.server.monitoring.logs import start_logging
from tablewire.server.settings import DEFAULT_HOST, DEFAULT_PORT, Settings

if TYPE_CHECKING:
    from tablewire.server.store.location import StoreLocation

logger = logging.getLogger(__name__)

_PORT = click.IntRange(0, 65535)
_FILE = click.Path(path_type=Path, readable=False)


def _origins(_context: click.Context, _option: click.Parameter, given: list[str]) -> frozenset[str]:
    addresses = " ".join(given).replace(",", " ").split()
    if any("*" in address for address in addresses):
        raise click.BadParameter("Name each origin in full; to allow all, leave this out.")
    return frozenset(origin_of(checked_address(address)) for address in addresses)


@click.command(context_settings={"show_default": True})
@setting("--host", default=DEFAULT_HOST, help="The address to listen on.")
@setting("--port", type=_PORT, default=DEFAULT_PORT, help="0 takes any free port.")
@store_option
@setting(
    "--backups",
    type=click.IntRange(min=0),
    default=7,
    metavar="N",
    help="Keep this many daily backups beside a SQLite store; 0 makes none.",
)
@setting(
    "--host-key",
    metavar="KEY",
    help="The secret for making rooms; else one is kept in your data folder.",
)
@public_url_option
@setting("--tls-cert", type=_FILE, metavar="FILE", help="A PEM certificate chain, for wss://.")
@setting("--tls-key", type=_FILE, metavar="FILE", help="Its key, unless that file holds it too.")
@setting(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    callback=_origins,
    help="Let only pages from here, and our own, connect; repeatable. Else any may.",
)
@limit_options
@setting("--metrics-port", type=_PORT, help="Serve Prometheus metrics on this port.")
@setting("--metrics-host", default=DEFAULT_HOST, help="The address for metrics to listen on.")
@setting("--log-format", type=click.Choice(["text", "json"], case_sensitive=False), default="text")
@setting(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
)
def serve(
    location: "StoreLocation",
    backups: int,
    host_key: str | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    metrics_host: str,
    metrics_port: int | None,
    log_format: str,
    log_level: str,
    **plain_settings: Any,
) -> None:
    """Run the server, until Ctrl-C or SIGTERM."""
    start_logging(log_level, as_json=log_format == "json")
    tls = listening.tls_context(tls_cert, tls_key)
    settings = Settings(host_key=host_key or kept_secret(HOST_KEY), tls=tls, **plain_settings)
    metrics = None if metrics_port is None else (metrics_host, metrics_port)
    try:
        with asyncio.Runner(loop_factory=fastest_loop()) as runner:
            runner.run(_serve(settings, location, backups, metrics, key_is_generated=not host_key))
    except KeyboardInterrupt:
        logger.info("Stopped while starting. The store is whole, and the next start begins again.")


async def _serve(
    settings: Settings,
    location: "StoreLocation",
    backups: int,
    metrics: tuple[str, int] | None,
    *,
    key_is_generated: bool,
) -> None:
    from tablewire.rules.engine.registry import installed_games
    from tablewire.server.app import running
    from tablewire.server.store.location import describe_location
    from tablewire.server.store.opening import open_store
    from tablewire.server.store.sqlite.daily_backups import backing_up_daily
    from tablewire.server.store.sqlite.side_files import BACKUPS, beside

    facts = {"Games": ", ".join(installed_games()), "Store": describe_location(location)}
    async with AsyncExitStack() as stack:
        # Opening a store of an older format migrates it, which can take minutes.
        with interruptible():
            store = await stack.enter_async_context(open_store(location))
        stop = event_set_by_signals()
        with listening.listening_on(settings.host, settings.port, "--port"):
            server = await stack.enter_async_context(running(store, settings))
        if metrics:
            from tablewire.server.monitoring.metrics import serving_metrics

            with listening.listening_on(*metrics, "--metrics-port"):
                port = stack.enter_context(serving_metrics(server.stats, server.load, *metrics))
            facts["Metrics"] = f"{web_address(metrics[0], port)}/metrics"
        if backups and isinstance(location, Path):
            await stack.enter_async_context(backing_up_daily(location, backups))
            facts["Backups"] = str(beside(location, BACKUPS))
        listening.raise_open_file_limit(settings.max_connections)
        listening.warn_if_unencrypted(settings)
        _tune_garbage_collector()
        click.echo(_banner(settings, server.port, facts, key_is_generated))
        await stop.wait()
        logger.info("Stopping: finishing the commits in hand, and closing every connection.")


def _tune_garbage_collector() -> None:
    """Collect less: what is loaded by now stays, and reference counts free an action's objects."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)


def _banner(settings: Settings, port: int, facts: dict[str, str], key_is_generated: bool) -> str:
    address = web_address(settings.host, port, tls=bool(settings.tls))
    public = settings.public_url or address
    # A key that the host supplied stays out of the output, which may be going to a log.
    if key_is_generated:
        facts["Host key"] = str(home() / HOST_KEY)
        facts["Host link"] = f"{public}/#{urlencode({'host_key': settings.host_key})}"
    else:
        facts["Page"] = f"{public}/"
    facts["Foundry"] = f"{public}/foundry/module.json"
    reachable = public if settings.tls else address
    url_flag = "" if reachable == web_address(DEFAULT_HOST, DEFAULT_PORT) else f" --url {reachable}"
    return "\n".join(
        [
            f"Tablewire {VERSION} is listening on {address}",
            *(f"{name + ':':<12}{fact}" for name, fact in facts.items()),
            f"Make a room in a browser, or with: tablewire rooms create{url_flag}",
        ]
    )
