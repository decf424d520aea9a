"""While one room's work is held still, a hit in another must land."""

import asyncio
import threading

import pytest

from tablewire.rules.games.aal import healing
from tablewire.rules.parts.characters import CharactersPart
from tablewire.rules.state.events import Event
from tests.support.sockets import PATIENCE, hit


@pytest.fixture
def hold(monkeypatch):
    """Makes the 200th call of a function wait for `release`, which only the event loop can set."""
    reached, release = threading.Event(), threading.Event()

    def patch(owner, name):
        real, calls = getattr(owner, name), iter(range(10**9))

        def held(*args):
            if next(calls) == 200:
                reached.set()
                assert release.wait(PATIENCE), "the event loop was held up"
            return real(*args)

        monkeypatch.setattr(owner, name, held)
        return reached, release

    yield patch
    release.set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("work", "owner", "function"),
    [
        ("advance", healing, "heal_naturally"),
        ("advance", Event, "view_for"),
        ("undo", CharactersPart, "load_entry"),
        ("undo", CharactersPart, "view"),
        ("history", Event, "view_for"),
        ("welcome", CharactersPart, "view"),
        ("load", CharactersPart, "load_entry"),
    ],
)
async def test_long_work_holds_up_no_other_room(host, gm, hold, work, owner, function):
    venue = await host.room("aal")
    storyteller = await venue.gm()
    await storyteller.do("add_character", name="Guest", count=300, sheet={"bruising": 2})
    if work in ("undo", "history"):
        await storyteller.do("advance_time", minutes=600)
    if work == "load":
        await storyteller.close()
    reached, release = hold(owner, function)
    start = {
        "advance": lambda: storyteller.do("advance_time", minutes=600),
        "undo": lambda: storyteller.do("undo", seq=storyteller.seq),
        "history": storyteller.history,
        "welcome": venue.watcher,
        "load": venue.watcher,
    }[work]
    working = asyncio.create_task(start())
    assert await asyncio.to_thread(reached.wait, PATIENCE)
    assert (await gm.ask(hit("k")))["type"] == "ack"
    assert not working.done()
    release.set()
    await working
