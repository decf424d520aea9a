"""In every game, the past agrees with what each client saw at the time."""

import json
from itertools import pairwise

import pytest

from tablewire.rules.engine.registry import installed_games
from tablewire.server.journal import rewind
from tablewire.server.replay.story import _BOOKKEEPING, _EDITS
from tablewire.server.store.format import snapshots
from tests.support.improviser import Improviser
from tests.support.recaps import fights, figures, recap, view_at, without_tokens
from tests.support.tabletop import seeded

EVER = "2000-01-01T00:00:00Z"
CLOSES_CONNECTIONS = ("reset_seat", "remove_seat", "reset_links")
SEEDS = [1, 2, 3, 4]

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(snapshots, "LEAST_EFFECT_BYTES", 2000)
    monkeypatch.setattr(rewind, "_ROWS_A_JOB", 7)


async def play(start_host, system, seed, leave_out=()):
    """Give each client with the view that it had at each seq, and each seq's action."""
    host = await start_host(chance=seeded(seed), minute_seconds=10**9)
    room = await host.room(system, players_may_target="visible")
    ann = await room.player("Ann")
    gm, watcher = await room.gm(), await room.watcher()
    improviser = Improviser(
        installed_games()[system], seed, leave_out=(*CLOSES_CONNECTIONS, *leave_out)
    )
    seen, actions = {client: {1: client.state} for client in (gm, ann, watcher)}, {}
    for _ in range(80 * min(seed, 3)):
        action, args = improviser.next_action(gm.state, None, gm.seq)
        while (answer := await gm.act(action, **args))["type"] == "ack":
            actions[answer["seq"]] = action
            for client, views in seen.items():
                views[answer["seq"]] = await client.catch_up()
            if "undo" in leave_out or improviser.random.random() > 0.2:
                break
            action, args = "undo", {"seq": answer["seq"]}
    return seen, actions


def ever_kept_from(views, gms_views):
    """Give the characters that were at some time at the table, but not in these views in full."""
    return {
        key
        for seq, view in views.items()
        for key in gms_views[seq]["characters"]
        if "bar" not in view["characters"].get(key, {})
    }


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", installed_games())
async def test_with_corrections(start_host, system, seed):
    seen, _ = await play(start_host, system, seed)
    gm = next(iter(seen))
    for client, views in seen.items():
        for seq in list(views)[:: 3 if seed == 1 else 1]:
            assert await view_at(client, seq) == without_tokens(views[seq])
        known = {key for view in views.values() for key in view["characters"]}
        secret = {key for view in seen[gm].values() for key in view["characters"]} - known
        in_full = {k for v in views.values() for k, who in v["characters"].items() if "bar" in who}
        found = await fights(client)
        assert bool(found and found[-1]["end"] is None) == gm.state["clock"]["combat"]
        whole = await recap(client, since=EVER)
        for story in [whole, *[await recap(client, fight=fight["start"]) for fight in found]]:
            assert not [key for key in secret if f'"{key}"' in json.dumps(story)]
            assert {key for key, both in figures(story).items() if None not in both} <= in_full
        for who in whole["characters"]:
            now, last = client.state["characters"].get(who["id"], {}), who["health"][-1]
            assert last["status"] == now.get("status")
            assert last.get("value") == now.get("bar", {}).get("value")
        for kind in ("markdown", "csv"):
            assert await recap(client, since=EVER, format=kind)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", installed_games())
async def test_a_recap_is_the_sum_of_what_its_reader_saw(start_host, system, seed):
    seen, actions = await play(start_host, system, seed, leave_out=("undo", "amend"))
    for client, views in seen.items():
        story, net = await recap(client, since=EVER), {}
        for (_, old), (seq, new) in pairwise(views.items()):
            for key, who in new["characters"].items():
                was, now = old["characters"].get(key, {}).get("bar"), who.get("bar")
                if not (was and now) or now["max"] == now["value"] < was["value"]:
                    continue
                if not (actions[seq] in _EDITS and was["max"] != now["max"]):
                    net.setdefault(key, []).append(now["value"] - was["value"])
        unknown = {key for key, both in figures(story).items() if None in both}
        assert unknown <= ever_kept_from(views, seen[next(iter(seen))])
        expected = {
            key: (-sum(n for n in steps if n < 0), sum(n for n in steps if n > 0))
            for key, steps in net.items()
            if any(steps) and key not in unknown
        }
        assert {key: both for key, both in figures(story).items() if any(both)} == expected
        heard = [event for patch in client.of_type("patch") for event in patch["events"]]
        told = [event["text"] for event in heard if event["kind"] not in _BOOKKEEPING]
        assert [line["text"] for line in story["log"]] == told
