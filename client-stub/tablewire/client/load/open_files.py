"""The limit on open files, which is often too low for a crowd of sockets."""

import sys

from tablewire.client.load.room import LoadFailed

_SPARE = 100


def allow_connections(connections: int) -> None:
    """Raise the soft limit if need be, for this process and those that it starts afterwards."""
    if sys.platform == "win32":
        return
    import resource

    needed = connections + _SPARE
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < needed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        except (ValueError, OSError):
            raise LoadFailed(
                f"{connections:,} connections need {needed:,} open files, which this system "
                "does not allow; use fewer, or raise `ulimit -Hn`."
            ) from None
