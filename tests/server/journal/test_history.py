import pytest

from tests.support.sockets import hit


def seqs(result):
    return [event["seq"] for event in result["events"]], result["more"]


@pytest.mark.parametrize(
    ("bounds", "found"),
    [
        ({}, ([1, 2, 3, 4, 5, 6], False)),
        ({"limit": 2}, ([5, 6], True)),
        ({"after": 1, "limit": 2}, ([2, 3], True)),
        ({"before": 4, "limit": 2}, ([2, 3], True)),
        ({"after": 2, "before": 5, "limit": 2}, ([3, 4], False)),
        ({"after": 6}, ([], False)),
    ],
)
async def test_history_is_oldest_first_between_exclusive_bounds(gm, bounds, found):
    for _ in range(5):
        await gm.do("end_round")
    assert seqs(await gm.history(**bounds)) == found


async def test_history_never_splits_a_seq_and_gives_at_most_500(gm):
    await gm.do("add_character", name="Rat", count=300)
    await gm.do("damage", targets=[key for key in gm.state["characters"] if key != "ada"], amount=1)
    assert seqs(await gm.history(after=0, limit=9999)) == ([1] + [2] * 300, True)
    assert seqs(await gm.history(limit=1)) == ([3] * 300, True)


async def test_a_long_history_is_read_whole(gm):
    for _ in range(150):
        await gm.do("end_round")
    assert seqs(await gm.history(limit=500)) == (list(range(1, 152)), False)
    assert seqs(await gm.history(after=0, limit=130)) == (list(range(1, 131)), True)


async def test_an_event_keeps_the_audience_that_it_had(host, room, gm):
    ann, ben = await room.player("Ann"), await room.player("Ben")
    await gm.do("edit_character", target="ada", owner=ann.seat, visibility="hidden")
    start = (await gm.ask(hit("k")))["seq"] - 1
    await gm.do("edit_character", target="ada", owner=ben.seat, visibility="full")
    await host.restart()
    bounds = {"after": start, "before": start + 2}
    ann, ben = await room.join(ann.token), await room.join(ben.token)
    assert (await ann.history(**bounds))["events"][0]["text"] == "Ada takes 3: Health 10 → 7."
    assert await ben.history(**bounds) == {"events": [], "more": False}


async def test_more_does_not_hint_at_hidden_events(room, gm):
    await gm.do("add_character", name="Lurker", visibility="hidden")
    assert seqs(await (await room.watcher()).history(after=0, limit=1)) == ([1], False)
