import asyncio
import io

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.plain_text import PlainTextOutput

from tablewire.client.terminal.completion import TableCompleter
from tablewire.client.terminal.live import LiveTable
from tablewire.client.terminal.script import run_script
from tablewire.client.terminal.words import ParseError
from tests.support.sockets import until


@pytest.fixture
async def gm(tablewire_room, sit):
    gm = sit(await tablewire_room.gm())
    await gm.run("add character Zoë Ash id=zoe max_health=10")
    return gm


def printed(seat):
    return seat.console.file.getvalue()


def health(seat):
    return seat.table.state["characters"]["zoe"]["bar"]["value"]


async def test_undo_walks_back_and_redo_forward_past_seat_changes(gm):
    for line in ("damage zoe 1", "damage zoe 2", "add seat Dee player"):
        await gm.run(line)
    found = []
    for line in ("undo", "undo", "redo", "redo", "undo"):
        await gm.run(line)
        found.append(health(gm))
    assert found == [9, 10, 9, 7, 9]
    assert "#room=" in printed(gm)


async def test_a_players_undo_means_their_own_last_action(tablewire_room, gm, sit):
    ann = sit(await tablewire_room.player("Ann"))
    with pytest.raises(ParseError, match="nothing to undo"):
        await ann.run("undo")
    await ann.run("add character Ada")
    await gm.run("damage zoe 1")
    await ann.run("undo")
    assert list(ann.table.state["characters"]) == ["zoe"]


async def test_help_offers_what_the_seat_may_do(tablewire_room, gm, sit):
    ann = sit(await tablewire_room.player("Ann"))
    for seat in (gm, ann):
        await seat.run("help")
    assert "end round" in printed(gm)
    assert "end round" not in printed(ann)
    await ann.run("help short rest")
    assert "One of lowest, middle, highest." in printed(ann)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("table", "████████████ 10/10"),
        ("show zoe", "closer_to_death"),
        ("seats", "GM (gm, connected)"),
        ("options", "death_saves"),
        ("links", "Invite: http"),
        ("preview damage zoe 3", "Health 10 → 7"),
    ],
)
async def test_looking_changes_nothing(gm, line, shown):
    await gm.run(line)
    assert shown in printed(gm)
    assert gm.table.seq == 1


async def test_a_name_is_never_markup(gm):
    await run_script(gm, ["add character [red]x[/bold]:smile:", "show [red]x[/bold]:smile:"])
    assert printed(gm).count("[red]x[/bold]:smile:") == 3


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("dam", ["damage"]),
        ("end r", ["end round"]),
        ("help night", ["night rest"]),
        ("damage zoe a", ["Zoë Ash", "attack="]),
        ("short rest zoe energy_die=l", ["lowest"]),
        ("edit zoe hero", ["hero_points="]),
    ],
)
async def test_completion(gm, typed, offers):
    found = TableCompleter(gm).get_completions(Document(typed), CompleteEvent())
    assert [completion.text for completion in found] == offers


async def test_the_live_table_obeys_keys_and_logs_what_others_do(tablewire_room, gm):
    other = await tablewire_room.gm()
    screen = io.StringIO()
    with create_pipe_input() as keys, create_app_session(keys, PlainTextOutput(screen)):
        playing = asyncio.create_task(LiveTable(gm).run())
        keys.send_text("damage nobody 1\rdamage zoe 4\r")
        await until(lambda: "Health 10 → 6" in printed(gm))
        await other.act("start_combat")
        await until(lambda: "Combat starts." in printed(gm))
        await until(lambda: "6/10" in screen.getvalue())
        keys.send_text("quit\r")
        await asyncio.wait_for(playing, 20)
    assert "There is no character “nobody”" in printed(gm)
    assert "no answer" not in printed(gm)


async def test_nothing_that_a_server_sends_can_steer_the_terminal(gm):
    """Ours refuses such a name, but a link can lead to any server."""
    await run_script(gm, ["add character Zed id=zed"])
    gm.table.state["characters"]["zed"]["name"] = "Zed \x1b]0;title\x07\x9b2J"
    await run_script(gm, ["table", "show zed"])
    assert "title" in printed(gm)
    assert not {"\x1b", "\x07", "\x9b"} & set(printed(gm))


async def test_help_tells_a_conditions_rounds_from_its_harm(gm):
    await gm.run("help add condition")
    assert "A number straight after the name is never harm" in printed(gm)
    assert "add condition ada Burning ongoing 5 (deals 5 each round)" in printed(gm)


async def test_help_refuses_a_word_that_is_left_over(gm):
    with pytest.raises(ParseError, match="“heal” is left over"):
        await gm.run("help damage heal")


async def test_the_prompt_refuses_a_huge_paste_and_runs_no_part_of_it(gm):
    with create_pipe_input() as keys, create_app_session(keys, PlainTextOutput(io.StringIO())):
        playing = asyncio.create_task(LiveTable(gm).run())
        await asyncio.to_thread(keys.send_text, f"\x1b[200~{'zoe ' * 15_000}\x1b[201~")
        await until(lambda: "at most 50,000 characters" in printed(gm))
        keys.send_text("damage zoe 5\rdamage zoe 1\rquit\r")
        await asyncio.wait_for(playing, 20)
    assert health(gm) == 9
