import pytest

from tests.support.tabletop import Tabletop


@pytest.fixture
def table():
    return Tabletop("aal")


@pytest.fixture
def ada(table):
    return table.add("Ada", health_boxes=7)
