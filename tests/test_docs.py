import asyncio
import re
import subprocess
import sys

import pytest

from tablewire import rules
from tablewire.client import Lobby
from tablewire.protocol.errors import REFUSALS
from tests.support.reference import DOCS, pages

README = DOCS.parent / "README.md"


def text_of(page):
    return page.read_text(encoding="utf-8")


def test_the_generated_reference_is_current():
    for page, text in pages().items():
        assert text_of(page) == text, "run: python -m tests.support.reference"


@pytest.mark.parametrize("page", [README, *sorted(DOCS.rglob("*.md"))], ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        found = page.parent / target if target else page
        assert found.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(found), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_protocol_page_has_every_error_code():
    page = text_of(DOCS / "protocol.md")
    assert [code for code in REFUSALS if f"`{code}`" not in page] == []


async def test_the_readmes_example_runs(tablewire_server):
    links = await Lobby(tablewire_server.address, tablewire_server.host_key).create_room("Friday")
    (code,) = re.findall(r"```python\n(.*?)```", text_of(README), re.S)
    command = [sys.executable, "-c", code, str(links.gm)]
    result = await asyncio.to_thread(subprocess.check_output, command, text=True, timeout=60)
    assert f"# {result.strip()}" in code


def test_the_guide_to_games_names_the_whole_kit():
    page = text_of(DOCS / "adding-a-game.md")
    assert [name for name in rules.__all__ if not re.search(rf"`{name}\b", page)] == []


def test_the_tests_that_the_guarantees_name_exist():
    named = re.findall(r"`([\w/]+(?:\.py|/))`", text_of(DOCS / "guarantees.md"))
    assert len(named) > 30
    assert [
        name for name in named if name != "tests/" and not (DOCS.parent / "tests" / name).exists()
    ] == []
