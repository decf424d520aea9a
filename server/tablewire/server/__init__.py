"""The server. Its public surface is the `tablewire` command and the protocol, not these modules."""

from importlib.metadata import version

VERSION = version("tablewire")
