"""The Python client and the terminal, when the host imports an earlier copy of their room."""

import io

import pytest
from rich.console import Console

from tablewire.client import fetch_systems
from tablewire.client.terminal.interpreter import HISTORY_REPLACED, Interpreter
from tablewire.client.terminal.script import run_lines, run_script
from tablewire.client.terminal.words import ParseError
from tablewire.protocol import Stale
from tests.support.restoring import export_room


@pytest.fixture
async def gm(tablewire_room):
    gm = await tablewire_room.gm()
    await gm.act("add_character", name="Ada", id="ada", visibility="full", sheet={"max_health": 50})
    return gm


@pytest.fixture
async def restore(tablewire_server, tablewire_room, gm, tmp_path):
    """Puts the room back to seq 1, and waits until `gm` is back in it."""
    replace = await export_room(tablewire_server, tablewire_room, tmp_path)

    async def restore():
        await replace()
        gm.wire.cut()
        gm.wire.mend()
        await gm.wait_for(lambda _: gm.history_replacements)

    return restore


@pytest.fixture
async def terminal(tablewire_server, tablewire_room):
    system = (await fetch_systems(tablewire_server.address))["soc"]
    return Interpreter(await tablewire_room.gm(), system, Console(file=io.StringIO(), width=120))


async def hit(gm, *amounts):
    for amount in amounts:
        await gm.act("damage", targets=["ada"], amount=amount)


@pytest.mark.parametrize(
    "amounts_since",
    [pytest.param([7], id="shorter"), pytest.param([7, 8, 9], id="longer")],
)
@pytest.mark.slow
async def test_a_stream_is_told_and_goes_on_with_the_new_history(
    tablewire_room, gm, restore, amounts_since
):
    watcher, log = await tablewire_room.watcher(), []
    told, untold = watcher.events(on_history_replaced=lambda: log.append("new")), watcher.events()
    await hit(gm, 1, 2)
    await tablewire_room.settle()
    watcher.wire.cut()
    await restore()
    await hit(gm, *amounts_since)
    watcher.wire.mend()
    await watcher.wait_for(lambda _: watcher.history_replacements == 1)
    await hit(gm, 3)
    await tablewire_room.settle()

    later = [*amounts_since, 3]
    for _ in range(2 + len(later)):
        event = await anext(told)
        log.append(event["data"]["amount"])
    assert log == [1, 2, "new", *later]
    assert [event["seq"] for event in await untold.drain()] == [2, 3, *range(2, 2 + len(later))]
    assert watcher.state["characters"]["ada"]["bar"]["value"] == 50 - sum(later)


@pytest.mark.slow
async def test_no_event_is_missed_where_the_histories_part_after_the_last_one_seen(
    tablewire_room, gm, restore
):
    watcher = await tablewire_room.watcher()
    stream = watcher.events()
    await gm.act("add_character", name="Spy", visibility="hidden")
    await tablewire_room.settle()
    watcher.wire.cut()
    await restore()
    await hit(gm, 7, 8)
    watcher.wire.mend()
    await tablewire_room.settle()
    assert [event["data"]["amount"] for event in await stream.drain()] == [7, 8]
    assert watcher.history_replacements == 0


@pytest.mark.slow
async def test_a_gap_in_the_old_history_is_not_filled_from_the_new(tablewire_room, gm, restore):
    await hit(gm, 1)
    stream = gm.events(after=1)
    await restore()
    await hit(gm, 7)
    assert [event["data"]["amount"] for event in await stream.drain()] == [7]


@pytest.mark.slow
async def test_undo_by_number_means_the_entry_that_the_terminal_showed(terminal, gm, restore):
    table = terminal.table

    async def lines():
        yield "damage ada 1"
        await gm.wait_for(lambda _: gm.seq == 2)
        await restore()
        await hit(gm, 7)
        await table.wait_for(lambda _: table.history_replacements and table.seq == 2)
        with pytest.raises(Stale):
            await terminal.run("undo 2")
        yield "# The new entry 2 is printed after this line."
        yield "undo 2"

    await run_lines(terminal, lines())
    assert HISTORY_REPLACED in terminal.console.file.getvalue()
    assert table.state["characters"]["ada"]["bar"]["value"] == 50


async def test_every_undo_names_its_entrys_time_which_nobody_types(gm, terminal, monkeypatch):
    act, times = terminal.table.act, []

    async def recording_act(action, /, **args):
        times.append(args["at"])
        return await act(action, **args)

    monkeypatch.setattr(terminal.table, "act", recording_act)
    await run_script(terminal, ["undo 1", "redo", "undo", "help undo"])
    events, _ = await gm.history(before=4)
    assert times == list({event["seq"]: event["at"] for event in events}.values())
    assert "undo SEQ\n" in terminal.console.file.getvalue()
    with pytest.raises(ParseError, match="left over"):
        await terminal.run(f"undo 1 {times[0]}")
