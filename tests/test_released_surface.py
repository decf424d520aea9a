"""Programs written against the release keep working. `tests/support/surface.py` pinned it."""

import json
import shutil
from pathlib import Path

import pytest

from tablewire.client import Table
from tests.support import surface
from tests.support.compatibility import breaks
from tests.support.programs import lacking

RELEASED = json.loads(Path(__file__).with_name("released_surface.json").read_text("utf-8"))


@pytest.fixture
async def address(tablewire_server):
    await tablewire_server.start()
    return tablewire_server.address


def test_the_python_names():
    assert breaks(RELEASED["python"], surface.python_names()) == []


def test_the_pytest_fixtures():
    assert breaks(RELEASED["fixtures"], surface.fixtures()) == []


def test_the_commands_flags_and_variables():
    assert breaks(RELEASED["commands"], surface.commands()) == []


def test_the_javascript_client(address):
    if not shutil.which("node"):
        lacking("Node on the PATH")
    assert breaks(RELEASED["client.js"], surface.client_js(address)) == []


def test_the_routes(address):
    assert breaks(RELEASED["routes"], surface.routes(address)) == []


def test_each_games_actions_options_and_sheet(address):
    assert breaks(RELEASED["games"], surface.games(address)) == []


async def wait_for_with_more(self, predicate, timeout=10, poll=1, *, label=None): ...
async def wait_for_renamed(self, test, timeout=10): ...
async def wait_for_with_another_default(self, predicate, timeout=5): ...
async def wait_for_reordered(self, predicate, poll=1, timeout=10): ...
async def wait_for_by_keyword(self, predicate, *, timeout=10): ...
async def wait_for_requiring_more(self, predicate, timeout=10, *, label): ...
async def wait_for_requiring_a_timeout(self, predicate, timeout): ...
def wait_for_blocking(self, predicate, timeout=10): ...


@pytest.mark.parametrize(
    ("method", "complaint"),
    [
        (wait_for_with_more, None),
        (wait_for_renamed, "has lost or moved its parameter predicate"),
        (wait_for_with_another_default, "has another default for timeout"),
        (wait_for_reordered, "has lost or moved its parameter timeout"),
        (wait_for_by_keyword, "has lost or moved its parameter timeout"),
        (wait_for_requiring_more, "now requires label"),
        (wait_for_requiring_a_timeout, "has another default for timeout"),
        (wait_for_blocking, "had kind coroutine, and now has function"),
    ],
)
@pytest.mark.slow
def test_the_check_tells_an_addition_to_a_method_from_a_break(monkeypatch, method, complaint):
    monkeypatch.setattr(Table, "wait_for", method)
    found = breaks(RELEASED["python"], surface.python_names())
    assert found[:1] == ([f"tablewire.client.Table.wait_for {complaint}"] if complaint else [])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda args, _: args.update(note={"type": "string"}), None),
        (lambda args, _: args["amount"].update(type=["integer", "string"], maximum=10**9), None),
        (lambda _, required: required.remove("amount"), None),
        (lambda args, _: args.update(points=args.pop("amount")), "amount is gone"),
        (lambda args, _: args.update(targets=args.pop("targets")), "in another order"),
        (lambda args, _: args["attack"].update(default=False), "had default True"),
        (lambda args, _: args["amount"].update(maximum=10), "had maximum 1000000"),
        (lambda args, _: args["amount"].update(enum=[1]), "has a new enum"),
        (lambda args, _: args["targets"]["items"].update(type="integer"), "had type string"),
        (lambda args, _: args["targets"]["items"].update(pattern="^.+$"), None),
        (lambda args, _: args["targets"]["items"].update(pattern=r"^\w+$"), "had pattern"),
        (lambda _, required: required.append("attack"), "had required"),
    ],
)
def test_the_check_tells_an_addition_to_an_action_from_a_break(change, complaint):
    released = {"damage": RELEASED["games"]["soc action damage"]}
    current = json.loads(json.dumps(released))
    change(current["damage"]["properties"], current["damage"]["required"])
    found = breaks(released, current)
    assert [complaint in sentence for sentence in found] == ([True] if complaint else [])
