import pytest

from tests.tabletop import Tabletop


@pytest.fixture
def table():
    return Tabletop("soc")
