"""What the server needs of a store, asked of each kind."""

import asyncio

import pytest
from attrs import evolve

from tablewire.rules.state.sight import EVERYONE
from tablewire.server.store.errors import Fenced, RoomExists, StoreError
from tablewire.server.store.opening import open_store
from tablewire.server.store.records import (
    BYTES_A_READ,
    Commit,
    LogRecord,
    Page,
    PartRecord,
    Receipt,
    RoomRecord,
    StoredRoom,
    Usage,
)

ADA, BRAM, CY = (PartRecord("character", key, b"{}") for key in ("ada", "bram", "cy"))


def stored(room="r", seq=0, parts=(BRAM, ADA), created="2026"):
    return StoredRoom(RoomRecord(room, "Fête 🎲", "soc", created, seq), b"keys", list(parts))


def entry(seq, **fields):
    # A NUL, which PostgreSQL's text and jsonb refuse, as JSON spells it and bare.
    blobs = [b'{"a":"\\u0000"}', b"\x00", b"[]"]
    record = LogRecord(seq, seq, "now", "gm", f"k{seq}", "damage", *blobs, EVERYONE, b"{}", None)
    return evolve(record, **fields)


RECEIPT = Receipt(1, "damage", entry(1).args, entry(1).result)


@pytest.fixture
async def store(either_place):
    async with open_store(either_place) as store:
        await store.create(stored())
        yield store


async def take(store, room="r"):
    return (await store.claim(room, lambda _: True))[0]


async def test_a_room_comes_back_as_it_went_in_and_rooms_are_listed_oldest_first(store):
    await store.create(stored("older", created="2025"))
    assert await store.read("r") == (await store.claim("r", lambda _: True))[1] == stored()
    await asyncio.gather(store.ping(), store.ping())
    assert [record.id for record in await store.rooms()] == ["older", "r"]


async def test_a_room_that_is_not_there(store):
    assert await store.read("x") is await store.keys("x") is None
    assert await store.claim("x", lambda _: True) is await store.rekey("x", bytes) is None
    assert not await store.delete("x")


async def test_a_commit_stores_its_entry_parts_and_keys_and_outlives_the_store(store, either_place):
    claim, changed = await take(store), evolve(BRAM, value=b"[]")
    assert (
        await store.commit(claim, Commit(entry(1), [CY, changed, evolve(ADA, value=None)])) is None
    )
    assert await store.commit(claim, Commit(entry(2, undoes=1), [ADA], b"new")) is None
    async with open_store(either_place, writing=False) as again:
        assert await again.read("r") == evolve(stored(seq=2, parts=[changed, CY, ADA]), keys=b"new")
        assert await again.entries("r", 0, 9) == [entry(1), entry(2, undoes=1)]
        assert await again.entries("r", 0, 1) == [entry(1)]
        assert await again.entries("r", 2, 1) == []


async def test_a_used_id_stores_nothing_and_gives_its_entry(store):
    claim = await take(store)
    await store.commit(claim, Commit(entry(1)))
    assert await store.commit(claim, Commit(entry(2, action_id="k1"), [CY], b"new")) == RECEIPT
    assert await store.read("r") == stored(seq=1)
    assert await store.earlier(claim, "gm", "k1") == RECEIPT
    assert await store.earlier(claim, "ann", "k1") is None
    assert await store.commit(claim, Commit(entry(2, seat="ann", action_id="k1"))) is None
    for seq in (3, 4):
        assert await store.commit(claim, Commit(entry(seq, action_id=None))) is None


@pytest.mark.parametrize("how", ["claim", "rekey", "delete", "replace"])
async def test_an_old_claim_neither_writes_nor_answers(store, how):
    await store.create(stored("other"))
    old, other = await take(store), await take(store, "other")
    await store.commit(old, Commit(entry(1)))
    assert await store.lost([old, other]) == []
    await {
        "claim": lambda: take(store),
        "rekey": lambda: store.rekey("r", bytes.upper),
        "delete": lambda: store.delete("r"),
        "replace": lambda: store.create(stored(seq=1), [entry(1)], replace=True),
    }[how]()
    before = await store.read("r")
    for late in (entry(2), entry(2, action_id="k1")):
        with pytest.raises(Fenced):
            await store.commit(old, Commit(late, [CY], b"new"))
    with pytest.raises(Fenced):
        await store.earlier(old, "gm", "k1")
    assert await store.lost([old, other]) == [old]
    assert await store.read("r") == before


async def test_only_the_next_seq_is_taken(store):
    claim = await take(store)
    await store.commit(claim, Commit(entry(1)))
    for seq in (1, 3):
        with pytest.raises(Fenced):
            await store.commit(claim, Commit(entry(seq, action_id="new")))


async def test_reading_or_a_refused_claim_takes_nothing_from_the_holder(store):
    claim = await take(store)
    await store.read("r")
    assert await store.claim("r", lambda keys: keys != b"keys") is None
    assert await store.lost([claim]) == []


async def test_rekeys_at_once_are_all_kept(store):
    await asyncio.gather(*(store.rekey("r", lambda keys: keys + b"!") for _ in range(5)))
    assert await store.keys("r") == b"keys!!!!!"


async def test_in_one_batch_each_room_has_its_own_outcome(store):
    names = ["fine", "fenced", "repeated", "broken", "also-fine"]
    claims = {}
    for name in names:
        await store.create(stored(name, seq=1), [entry(1)])
        claims[name] = await take(store, name)
    await take(store, "fenced")
    entries = {"repeated": entry(2, action_id="k1"), "broken": entry(2, action=None)}
    commits = (store.commit(claims[n], Commit(entries.get(n, entry(2)), [CY])) for n in names)
    results = await asyncio.gather(*commits, return_exceptions=True)
    assert list(map(type, results)) == [type(None), Fenced, Receipt, StoreError, type(None)]
    for name in names:
        landed = stored(name, seq=2, parts=[BRAM, ADA, CY])
        assert await store.read(name) == (landed if "fine" in name else stored(name, seq=1))


async def test_creating_is_all_or_nothing_and_never_overwrites_unasked(store):
    def cut_short():
        yield from map(entry, range(1, 1500))
        raise EOFError

    with pytest.raises(RoomExists):
        await store.create(stored(seq=1), [entry(1)])
    for room in ("r", "new"):
        with pytest.raises(EOFError):
            await store.create(stored(room, seq=2000), cut_short(), replace=True)
        assert await store.entries(room, 0, 9) == []
    assert (await store.read("r"), await store.read("new")) == (stored(), None)


async def test_deleting_takes_the_log_too(store):
    await store.commit(await take(store), Commit(entry(1)))
    assert await store.delete("r")
    await store.create(stored(parts=[]))
    assert (await store.read("r"), await store.entries("r", 0, 9)) == (stored(parts=[]), [])


async def test_the_log_is_paged_for_each_reader(store):
    audiences = [EVERYONE, None, "", "ann ben", "anna", EVERYONE]
    log = [entry(seq, audience=audience) for seq, audience in enumerate(audiences, 1)]
    log[2], log[3] = evolve(log[2], action_id=None), evolve(log[3], undoes=1)
    await store.create(stored(seq=6), log, replace=True)

    async def seqs(*page):
        return [row.seq for row in await store.events("r", Page(*page))]

    assert await seqs(0, 7, False, 9, None) == [1, 3, 4, 5, 6]
    assert await seqs(0, 7, False, 9, "ann") == [1, 4, 6]
    assert await seqs(0, 7, False, 9, EVERYONE) == [1, 6]
    assert await seqs(1, 6, True, 2, None) == [5, 4]
    assert [await store.nth_latest_action("r", n) for n in (1, 4, 5, 6)] == [6, 2, 1, 0]


async def test_a_tick_can_lengthen_the_last_row_but_only_under_the_claim(store):
    claim, tick = await take(store), entry(1, seat=None, action_id=None, audience=None)
    await store.commit(claim, Commit(tick))
    run = evolve(tick, last_seq=2, args=b"longer", effect=b"run")
    await store.commit(claim, Commit(run, [CY], usage=Usage(70, 7)))
    room = await store.read("r")
    assert (room, room.usage) == (stored(seq=2, parts=[BRAM, ADA, CY]), Usage(70, 7))
    assert await store.entries("r", 0, 9) == [run]
    assert [await store.mark("r", seq) for seq in (0, 1, 2)] == [None, (1, "now"), (1, "now")]
    with pytest.raises(Fenced):
        await store.commit(claim, Commit(run))
    await take(store)
    with pytest.raises(Fenced):
        await store.commit(claim, Commit(evolve(run, last_seq=3)))


async def test_the_next_snapshot_is_found_and_no_other_read_carries_it(store):
    log = [entry(1), entry(2, snapshot=b"two"), entry(3), entry(4, snapshot=b"four"), entry(5)]
    await store.create(stored(seq=5), reversed(log), replace=True)
    found = [await store.snapshot("r", seq) for seq in (0, 2, 3, 5)]
    assert found == [(2, b"two"), (2, b"two"), (4, b"four"), None]
    assert await store.entries("r", 0, 9) == list(map(entry, range(1, 6)))
    assert [row.seq for row in await store.effects("r", 2, 4)] == [4, 3, 2]
    assert (await store.read("r")).usage.size == sum(row.size for row in log) + 4


async def test_a_read_of_big_rows_stops_early(store):
    big = b"x" * (BYTES_A_READ * 2 // 3)
    log = [entry(seq, events=big, effect=big if seq > 3 else b"") for seq in range(1, 7)]
    await store.create(stored(seq=6), log, replace=True)
    assert [row.seq for row in await store.entries("r", 0, 9)] == [1, 2]
    assert [row.seq for row in await store.entries("r", 3, 9)] == [4]
    assert [row.seq for row in await store.effects("r", 1, 6)] == [6, 5]
    assert [row.seq for row in await store.events("r", Page(0, 7, True, 9, None))] == [6, 5]
