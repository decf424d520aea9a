"""The server's log, as lines for people or as JSON. A record may carry a `room` in its extras."""

import logging
from collections import Counter
from datetime import UTC, datetime

import orjson

from tablewire.protocol.quoting import printable

# Anyone on the network can cause some messages, and an outage repeats one for every client.
MOST_ALIKE = 20
ALIKE_SECONDS = 10


def start_logging(level: str, *, as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if as_json else _Text())
    handler.addFilter(_Throttle())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # The level is for our loggers only: at lower levels, libraries log frames and queries.
    logging.getLogger("tablewire").setLevel(level.upper())


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        room = f"room {record.room}: " if hasattr(record, "room") else ""
        time = self.formatTime(record, "%Y-%m-%d %H:%M:%S")
        lines = [f"{time} {record.levelname} {room}{record.getMessage()}"]
        if record.exc_info:
            # The traceback is indented, so that no text inside it can pass for a record.
            lines += [f"    {line}" for line in self.formatException(record.exc_info).split("\n")]
        return "\n".join(map(printable, lines))


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": printable(record.getMessage()),
        }
        if hasattr(record, "room"):
            fields["room"] = record.room
        if record.exc_info:
            lines = self.formatException(record.exc_info).split("\n")
            fields["traceback"] = "\n".join(map(printable, lines))
        return orjson.dumps(fields).decode()


class _Throttle(logging.Filter):
    """Passes only so many warnings and errors from one place in the code in each period."""

    def __init__(self) -> None:
        super().__init__()
        self._period = 0.0
        self._seen: Counter[tuple[str, int]] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        if (period := record.created // ALIKE_SECONDS) != self._period:
            self._period, self._seen = period, Counter()
        place = (record.pathname, record.lineno)
        self._seen[place] += 1
        if self._seen[place] == MOST_ALIKE:
            record.msg = f"{record.msg} (More like this are left out for a few seconds.)"
        return self._seen[place] <= MOST_ALIKE
