"""Looking into a store from outside the server."""

import json
from pathlib import Path

from tablewire.server.store.opening import open_store

FORMAT_1 = Path(__file__).parents[1] / "hosting" / "format-1"


async def whole_log(store, room):
    log = []
    while rows := await store.entries(room, log[-1].seq if log else 0, 10_000):
        log += rows
    return log


async def whole_room(location, room):
    async with open_store(location, writing=False) as store:
        return await store.read(room), await whole_log(store, room)


def long_format_1_export(seqs):
    """Give the Standard of Combat sample, in which Wren is then healed and hit over and over."""
    document = json.loads((FORMAT_1 / "soc.json").read_bytes())
    log = document["log"]
    hit = log[-1]
    (change,) = hit["effect"]["changes"]
    back = change | {"before": change["after"], "after": change["before"]}
    heal = hit | {"action": "heal", "effect": hit["effect"] | {"changes": [back]}}
    while len(log) < seqs:
        for entry in (heal, hit):
            log.append(entry | {"seq": len(log) + 1, "action_id": f"k{len(log)}"})
    document["room"]["seq"] = len(log)
    return document
