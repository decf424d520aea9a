import io

import pytest
from rich.console import Console

from tablewire.client import fetch_systems
from tablewire.client.terminal.interpreter import Interpreter


@pytest.fixture
async def sit(tablewire_server):
    """Give a function that puts a terminal in front of a client."""
    systems = await fetch_systems(tablewire_server.address)

    def terminal_for(client):
        system = systems[client.state["room"]["system"]]
        return Interpreter(client, system, Console(file=io.StringIO(), width=120))

    return terminal_for
