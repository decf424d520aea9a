import pytest

from tests.support.tabletop import Tabletop


@pytest.fixture
def table():
    return Tabletop("covenant")


@pytest.fixture
def ada(table):
    return table.add("Ada")
