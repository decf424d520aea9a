"""The real time on a log entry."""

from datetime import UTC, datetime


def now() -> str:
    """Give the time in RFC 3339, to the millisecond."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
