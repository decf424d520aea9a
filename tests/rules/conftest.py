import pytest

from tests.support.tabletop import Tabletop


@pytest.fixture
def table():
    return Tabletop("soc")
