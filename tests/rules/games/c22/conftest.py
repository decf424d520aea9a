import pytest

from tests.support.tabletop import Tabletop


@pytest.fixture
def table():
    return Tabletop("c22")


@pytest.fixture
def ada(table):
    return table.add("Ada", max_health=10)
