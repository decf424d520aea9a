import json

import pytest
import segno
from jsonschema import Draft202012Validator

from tablewire.rules.engine.registry import installed_games
from tests.support.sockets import HOST_KEY, hit


async def document(host, path):
    status, headers, body = await host.http(path)
    assert (status, headers["Content-Type"]) == (200, "application/json")
    assert headers["Access-Control-Allow-Origin"] == "*"
    return json.loads(body)


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "/", 200), ("GET", "/healthz?x", 200), ("GET", "/nope", 404), ("POST", "/", 405)],
)
async def test_routes(host, method, path, status):
    assert (await host.http(path, method))[0] == status


async def test_head_has_no_body(host):
    status, headers, body = await host.http("/systems", "HEAD")
    assert (status, body) == (200, b"")
    assert int(headers["Content-Length"]) > 0


async def test_healthz_is_503_when_the_store_does_not_answer(host):
    host.sql("DROP TABLE rooms")
    assert (await host.http("/healthz"))[0] == 503


async def test_systems_describes_every_action_with_a_valid_schema(host):
    systems = await document(host, "/systems")
    assert list(systems) == list(installed_games())
    for key, system in systems.items():
        assert system["actions"].keys() == installed_games()[key].all_actions.keys()
        for schema in (system["options"], system["sheet"]):
            Draft202012Validator.check_schema(schema)
        for action in system["actions"].values():
            Draft202012Validator.check_schema(action["args"])
            assert action["description"].endswith(".")


async def test_real_frames_of_every_type_validate_against_asyncapi(host, room, gm):
    api = await document(host, "/asyncapi.json")

    def follow(reference):
        found = api
        for step in reference["$ref"].split("/")[1:]:
            found = found[step]
        return follow(found) if "$ref" in found else found

    lobby = await host.open("/lobby")
    made = await lobby.ask(
        {"type": "create_room", "host_key": HOST_KEY, "system": "soc", "name": "X"}
    )
    await lobby.ask({"type": "list_rooms", "host_key": HOST_KEY})
    await lobby.ask({"type": "check_link", "room": made["result"]["room"], "token": "x"})
    for kind in ("export_room", "reset_gm", "delete_room", "delete_room"):
        await lobby.ask({"type": kind, "host_key": HOST_KEY, "room": made["result"]["room"]})
    await lobby.send({"type": "ping"})
    await lobby.next("pong")
    qr = {"type": "qr_code", "text": "x"}
    tab = await room.gm(lease="writer")
    for request in (hit("k"), hit("k"), hit("j", target="nobody"), {"type": "history"}, qr):
        await tab.ask(request)
    await tab.ask({"type": "past_action", "seq": tab.seq})
    await tab.do("amend", seq=tab.seq)
    for request in ({"type": "view_at", "seq": 1}, {"type": "fights"}, {"type": "recap"}):
        await tab.ask(request)
    await tab.ask({"type": "odds", "action": "end_round"})
    await tab.ask({"type": "upload", "upload": "f", "size": 1, "offset": 0, "data": "QQ=="})
    await tab.ask({"type": "import_roster", "upload": "f", "dry_run": True})
    await tab.ask({"type": "export_roster"})
    await tab.catch_up()

    assert api["asyncapi"].startswith("3.")
    traffic = {"lobby_receive": lobby.sent, "lobby_send": lobby.frames}
    traffic |= {"room_receive": tab.sent, "room_send": tab.frames}
    for operation, frames in traffic.items():
        messages = {m["name"]: m for m in map(follow, api["operations"][operation]["messages"])}
        assert {frame["type"] for frame in frames} == set(messages)
        for frame in frames:
            schema = Draft202012Validator(messages[frame["type"]]["payload"])
            schema.validate(frame)
            assert not schema.is_valid(frame | {"type": "other"})


@pytest.mark.parametrize(
    ("path", "content_type"),
    [
        ("/", "text/html"),
        ("/client.js", "text/javascript"),
        ("/games/c22.js", "text/javascript"),
        ("/panel/panel.css", "text/css"),
        ("/page/icon.svg", "image/svg+xml"),
    ],
)
async def test_the_pages_files_have_their_types_and_a_strict_policy(host, path, content_type):
    status, headers, _ = await host.http(path)
    assert (status, headers["Content-Type"].partition(";")[0]) == (200, content_type)
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "path",
    [
        "/__init__.py",
        "/panel",
        "/panel/../client.js",
        "/../server/app.py",
        "/%2e%2e/client.js",
        "//client.js",
    ],
)
async def test_no_other_path_leads_to_a_file(host, path):
    assert (await host.http(path))[0] == 404


async def test_a_qr_code_is_for_the_gm_and_is_bounded(room, gm):
    request = {"type": "qr_code", "text": "https://example.org/#room=r&token=t"}
    rows = (await gm.ask(request))["result"]["rows"]
    assert [list(map(int, row)) for row in rows] == list(
        map(list, segno.make_qr(request["text"]).matrix)
    )
    assert (await gm.ask(request | {"text": "𝔸" * 256}))["type"] == "ack"
    assert (await gm.ask(request | {"text": "x" * 257}))["code"] == "bad_message"
    assert (await (await room.watcher()).ask(request))["code"] == "forbidden"
