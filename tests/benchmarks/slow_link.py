"""A relay on loopback that is as slow as bad wifi."""

import asyncio
from contextlib import asynccontextmanager, suppress

PACKET_BYTES, HEADER_BYTES = 1448, 52


class SlowLink:
    """All connections share the bandwidth, and opening one costs a round trip. Nothing is lost."""

    def __init__(self, port, bits_a_second, round_trip_seconds):
        self.bytes_down = 0
        self._server_port, self._rate, self._round_trip = port, bits_a_second, round_trip_seconds
        self._free_at = {"up": 0, "down": 0}
        self._relays = set()

    @asynccontextmanager
    async def open(self):
        """Give the port to connect to."""
        listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        try:
            yield listener.sockets[0].getsockname()[1]
        finally:
            listener.close()
            for relay in self._relays:
                relay.cancel()
            await asyncio.gather(*self._relays, return_exceptions=True)

    def _accept(self, requests, browser):
        self._relays.add(asyncio.create_task(self._relay(requests, browser)))

    async def _relay(self, requests, browser):
        server = None
        try:
            await asyncio.sleep(self._round_trip)
            replies, server = await asyncio.open_connection("127.0.0.1", self._server_port)
            await asyncio.gather(
                self._carry("up", requests, server), self._carry("down", replies, browser)
            )
        finally:
            for writer in filter(None, (browser, server)):
                writer.close()

    async def _carry(self, direction, source, sink):
        packets = asyncio.Queue()
        await asyncio.gather(self._send(direction, source, packets), _deliver(packets, sink))

    async def _send(self, direction, source, packets):
        now = asyncio.get_running_loop().time
        with suppress(OSError):
            while packet := await source.read(PACKET_BYTES):
                starts = max(now(), self._free_at[direction])
                self._free_at[direction] = starts + 8 * (len(packet) + HEADER_BYTES) / self._rate
                self.bytes_down += len(packet) * (direction == "down")
                packets.put_nowait((self._free_at[direction] + self._round_trip / 2, packet))
                # With one packet of each in the queue, the connections take turns.
                await asyncio.sleep(starts - now())
        packets.put_nowait((now() + self._round_trip / 2, b""))


async def _deliver(packets, sink):
    while not sink.is_closing():
        due, packet = await packets.get()
        await asyncio.sleep(due - asyncio.get_running_loop().time())
        if packet and not sink.is_closing():
            sink.write(packet)
        else:
            sink.close()
