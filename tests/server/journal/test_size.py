"""What the log takes on disk."""

import random
import secrets

import pytest

from tests.support.stores import whole_log

MOST_BYTES_A_HIT = 800


def big_sheet(system):
    letters = random.Random(1)
    names = [letters.randbytes(40).hex() for _ in range(50)]
    return {
        "soc": {
            "max_health": 10**6,
            "skills": dict.fromkeys(names, 1),
            "gear": dict.fromkeys(names, "intact"),
        },
        "c22": {"max_health": 10**6, "deck": ["RJ", "BJ", *["2H", "9S"] * 99]},
        "aal": {"health_boxes": 10**6},
        "covenant": {"discipline": 10**6},
        "srd5": {"max_hp": 10**6, "resistances": ["fire", "cold"], "hit_dice": {"d10": 20}},
    }[system]


async def deal(gm, system, target, count):
    extras = {"aal": {"kind": "bruising"}, "covenant": {"kind": "scene"}, "c22": {"soak": 0}}
    args = {"targets": [target], "amount": 1, **extras.get(system, {})}
    for _ in range(count):
        request = {"type": "action", "id": secrets.token_hex(16), "action": "damage", "args": args}
        await gm.send(request)
    for _ in range(count):
        assert (await gm.next("ack", "error"))["type"] == "ack"


def bytes_stored(host, request):
    if isinstance(host.path, str):
        query = "SELECT pg_table_size('tablewire.log') + pg_indexes_size('tablewire.log')"
        return int(request.getfixturevalue("postgres").sql(host.path, query))
    ((pages, free, page_size),) = host.sql(
        "SELECT * FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    return (pages - free) * page_size


@pytest.mark.parametrize(
    "system",
    [
        pytest.param(s, marks=() if s == "soc" else pytest.mark.slow)
        for s in ("soc", "c22", "aal", "covenant", "srd5")
    ],
)
async def test_a_plain_hit_takes_little_whatever_the_sheet(
    start_host, either_place, system, request
):
    host = await start_host()
    gm = await (await host.room(system)).gm()
    added = await gm.do("add_character", name="Brother Aldous", sheet=big_sheet(system))
    (target,) = added["result"]["ids"]
    await deal(gm, system, target, 50)
    before = bytes_stored(host, request)
    await deal(gm, system, target, 400)
    assert (bytes_stored(host, request) - before) / 400 <= MOST_BYTES_A_HIT


@pytest.mark.parametrize("boxes", [10**6, 300], ids=["room to spare", "a full track"])
@pytest.mark.slow
async def test_a_long_list_of_injuries_makes_a_hit_no_bigger(host, boxes):
    room = await host.room("aal", death="storyteller")
    gm = await room.gm()
    await gm.do("add_character", name="Ada", id="ada", sheet={"health_boxes": boxes})
    await deal(gm, "aal", "ada", 400)
    sizes = [entry.size for entry in await whole_log(host.store, room.id)]
    assert sum(sizes[-50:]) < 1.3 * sum(sizes[1:51])
