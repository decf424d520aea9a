import pytest

from tests.support.tabletop import Tabletop


@pytest.fixture
def table():
    table = Tabletop("soc")
    table.add("Ada", max_health=10)
    table.add("Bram", max_health=10, owner="ben")
    return table
