"""A throwaway server, rooms and stub clients. The pytest fixtures are made of these."""

from tablewire.client.testing.process import ThrowawayServer
from tablewire.client.testing.stubs import StubClient, StubRoom, stub_room
from tablewire.client.testing.wire import Wire

__all__ = ["StubClient", "StubRoom", "ThrowawayServer", "Wire", "stub_room"]
