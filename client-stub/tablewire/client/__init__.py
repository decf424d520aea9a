"""The Python client. Refusals are raised as the errors of `tablewire.protocol`."""

from tablewire.client.events import EventStream
from tablewire.client.lobby import Lobby, RoomLinks, fetch_systems
from tablewire.client.sockets import Disconnected
from tablewire.client.table import Ack, Table, connect

__all__ = [
    "Ack",
    "Disconnected",
    "EventStream",
    "Lobby",
    "RoomLinks",
    "Table",
    "connect",
    "fetch_systems",
]
