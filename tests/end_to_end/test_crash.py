import asyncio
from contextlib import AsyncExitStack

from tablewire.client.testing import ThrowawayServer, stub_room

ROOMS, HITS = 4, 120


async def test_after_kill_9_every_acknowledged_action_is_there_once(tmp_path):
    acked = []

    async def play(gm):
        seqs = []
        for _ in range(HITS):
            seqs.append((await gm.act("damage", targets=["ox"], amount=1)).seq)
            acked.append(seqs[-1])
        return seqs

    async with AsyncExitStack() as stack, asyncio.timeout(60):
        server = stack.enter_context(ThrowawayServer(tmp_path, "--rate-limit", "0"))
        gms = []
        for _ in range(ROOMS):
            room = await stack.enter_async_context(
                stub_room(server.address, server.host_key, "soc")
            )
            gms.append(await room.gm())
            await gms[-1].act("add_character", name="Ox", id="ox", sheet={"max_health": 1000})
        playing = asyncio.gather(*map(play, gms))
        for seq in (20, 50, 80):
            await gms[0].wait_for(lambda _, seq=seq: gms[0].seq >= seq, timeout=30)
            assert len(acked) < ROOMS * HITS
            await server.restart(kill=True)

        assert await playing == [list(range(2, HITS + 2))] * ROOMS
        for gm in gms:
            assert gm.state["characters"]["ox"]["bar"]["value"] == 1000 - HITS
            assert sum(frame["type"] == "welcome" for frame in gm.frames) > 1
