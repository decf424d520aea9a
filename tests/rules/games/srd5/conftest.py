import pytest

from tests.support.tabletop import Tabletop


@pytest.fixture(params=["2024", "2014"])
def edition(request):
    """A test runs by both editions, unless it names one by parametrizing this."""
    return request.param


@pytest.fixture
def table(edition):
    return Tabletop("srd5", edition=edition, players_may_target="visible")


@pytest.fixture
def ada(table):
    return table.add("Ada", max_hp=12)


@pytest.fixture
def dying(table):
    return table.add("Ada", max_hp=12, hp=0)
