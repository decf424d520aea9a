"""Prometheus metrics, on a port of their own. No metric names a room or a person."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate

from attrs import frozen
from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.utils import floatToGoString

from tablewire.protocol.errors import REFUSALS, Farewell
from tablewire.server.monitoring.stats import COMMIT_SECONDS, DROP_REASONS, Load, Stats

# Every series starts at 0, since an alert on an increase cannot see a series' first value.
_NO_REFUSALS = {code: 0 for code, kind in REFUSALS.items() if not issubclass(kind, Farewell)}
_NO_CLOSES = dict.fromkeys([*(kind.code for kind in Farewell.__subclasses__()), *DROP_REASONS], 0)


@contextmanager
def serving_metrics(stats: Stats, load: Callable[[], Load], host: str, port: int) -> Iterator[int]:
    """Serve the metrics from another thread until the block ends, and give the port."""
    registry = CollectorRegistry()
    registry.register(_Collector(stats, load))
    ProcessCollector(registry=registry)
    listener, _ = start_http_server(port, host, registry)
    with listener:
        try:
            yield listener.server_port
        finally:
            listener.shutdown()


@frozen(eq=False)
class _Collector:
    stats: Stats
    load: Callable[[], Load]

    def collect(self) -> Iterator[Metric]:
        stats, load = self.stats, self.load()
        for name, meaning, value in (
            ("rooms", "Rooms in memory.", load.rooms),
            ("connections", "Connections that have shown a token.", load.connections),
            ("strangers", "Sockets that have not.", load.unidentified),
            ("unsent_bytes", "Memory held by frames that wait to be written.", load.unsent_bytes),
        ):
            yield GaugeMetricFamily(f"tablewire_{name}", meaning, value)
        for name, meaning, value in (
            ("actions", "Actions stored.", sum(stats.commits)),
            ("duplicates", "Resent actions that were answered again.", stats.duplicates),
            ("store_failures", "Commits and loads that the store failed.", stats.store_failures),
        ):
            yield CounterMetricFamily(f"tablewire_{name}", meaning, value)
        # The counts are copied, as the event loop may add to them while this thread reads.
        refusals, closes = _NO_REFUSALS | dict(stats.refusals), _NO_CLOSES | dict(stats.closes)
        yield _counts("refusals", "Requests refused.", "code", refusals)
        yield _counts("closes", "Connections that the server ended.", "reason", closes)
        bounds = map(floatToGoString, COMMIT_SECONDS)
        yield HistogramMetricFamily(
            "tablewire_commit_seconds",
            "How long an action waited for the store.",
            buckets=list(zip(bounds, accumulate(stats.commits), strict=True)),
            sum_value=stats.commit_seconds,
        )


def _counts(name: str, meaning: str, label: str, counts: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(f"tablewire_{name}", meaning, labels=[label])
    for key, count in counts.items():
        family.add_metric([key], count)
    return family
