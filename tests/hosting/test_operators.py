"""Logs and metrics."""

import json
import logging
import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tablewire.protocol.errors import REFUSALS
from tablewire.server.monitoring import logs
from tests.support.command import failure, serving
from tests.support.sockets import HOST_KEY, Host, hit


def reaching(port):
    host = Host(None)
    host.port = int(port)
    return host


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "json"])
async def test_the_fullest_log_tells_what_happened_and_holds_no_secret(home, form):
    with serving("--log-level", "debug", "--log-format", form, "--host-key", HOST_KEY) as server:
        host = reaching(server.port)
        host.path = home / "rooms.sqlite3"
        room = await host.room()
        gm, ann = await room.gm(), await room.player("Ann", join_key="a-join-key")
        seat = (await gm.do("add_seat", name="Ben", role="player"))["result"]
        await gm.ask(hit("k", target=gm.token))
        await (await room.hello(f"{ann.token}x")).farewell()
        await host.http(f"/rooms/{room.id}?token={gm.token}")
        reset = (await host.lobby("reset_gm", room=room.id))["result"]
        await ann.farewell()
        host.sql("UPDATE keys SET value = substr(value, 1, length(value) - 9)")
        await (await room.hello(ann.token)).farewell()
        await host.close()
        server.terminate()
        output = server.stderr.read()
    made = (made[key] for made in (room.made, reset) for key in made if key.endswith("_token"))
    for secret in (HOST_KEY, "a-join-key", ann.token, seat["token"], *made):
        assert secret not in output + server.banner
    if form == "json":
        records = [json.loads(line) for line in output.splitlines()]
        assert records[0].keys() == {"time", "level", "message", "room"}
        assert [record["level"] for record in records if "traceback" in record] == ["error"]
    else:
        assert re.match(rf"[\d-]+ [\d:]+ INFO room {room.id}: The host made the room", output)
    for news in ("A player came", "reset the GM", "room is damaged", "Stopping"):
        assert news in output


@pytest.fixture
def logger(monkeypatch):
    root, ours = logging.getLogger(), logging.getLogger("tablewire")
    monkeypatch.setattr(root, "handlers", [])
    yield ours
    ours.setLevel(logging.NOTSET)


@pytest.mark.parametrize("as_json", [False, True])
def test_no_text_can_forge_a_record_or_steer_a_terminal(logger, capsys, as_json):
    logs.start_logging("info", as_json=as_json)
    name = "Ada\n2026-01-01 00:00:00 INFO forged\x1b[2J\x9b\u202e"
    logger.error("%s failed.", name, exc_info=ValueError(name))
    first, *rest = capsys.readouterr().err.rstrip("\n").split("\n")
    assert all(line.isprintable() for line in (first, *rest))
    assert all(line.startswith("    ") for line in rest)


def test_one_warning_cannot_fill_the_disk(logger, capsys, monkeypatch):
    monkeypatch.setattr(logs, "ALIKE_SECONDS", 10**12)
    logs.start_logging("info", as_json=False)
    for number in range(1000):
        logger.warning("Again, %d.", number)
    logger.warning("Something else.")
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 21
    assert "left out" in lines[-2]


@pytest.mark.slow
async def test_metrics_count_what_happened_on_a_port_of_their_own():
    with serving("--metrics-port", "0", "--host-key", HOST_KEY) as server:
        port = re.search(r":(\d+)/metrics", server.banner)[1]
        host = reaching(server.port)
        room = await host.room()
        gm = await room.gm()
        await gm.do("add_character", name="Ada", id="ada")
        for request in (hit("k"), hit("k"), hit("x", target="nobody")):
            await gm.ask(request)
        await (await room.hello("wrong")).farewell()
        text = (await reaching(port).http("/metrics"))[2].decode()
        assert (await host.http("/metrics"))[0] == 404
        assert "--metrics-port" in failure("serve", "--port", "0", "--metrics-port", port)
        await host.close()
    samples = {
        (sample.name.removeprefix("tablewire_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    expected = {
        ("rooms",): 1,
        ("connections",): 1,
        ("actions_total",): 2,
        ("duplicates_total",): 1,
        ("store_failures_total",): 0,
        ("refusals_total", "unknown_character"): 1,
        ("closes_total", "unauthorized"): 1,
        ("refusals_total", "internal"): 0,
        ("closes_total", "not_reading"): 0,
        ("closes_total", "bad_message"): 0,
        ("unsent_bytes",): 0,
        ("commit_seconds_bucket", "+Inf"): 2,
    }
    assert {key: samples[key] for key in expected} == expected
    assert room.id not in text
    assert {key[1] for key in samples if key[0] in ("refusals_total", "closes_total")} >= {
        *REFUSALS
    }
