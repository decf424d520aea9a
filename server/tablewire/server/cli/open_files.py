"""Each socket is an open file, and the usual allowance is 1,024."""

import sys
from contextlib import suppress

# For the store, the logs and the listening sockets.
_SPARE = 100


def allow_sockets(count: int) -> bool:
    """Raise the allowance as far as is needed and permitted, and tell whether it is enough."""
    if sys.platform == "win32":
        return True
    import resource

    wanted = count + _SPARE
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY or allowed >= wanted:
        return True
    raised = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, most))
        return raised == wanted
    return False
