import pytest

from tests.simulation import faults
from tests.simulation.faults import Campaign
from tests.simulation.slips import SLIPS


@pytest.mark.slow
async def test_every_promise_holds_through_each_of_a_hosts_slips(tmp_path, monkeypatch):
    monkeypatch.setattr(faults, "ACTIONS_A_CAMPAIGN", 200)
    monkeypatch.setattr(faults, "ACTIONS_A_FAULT", 10)
    monkeypatch.setattr(faults, "FAULTS", [])
    campaign = Campaign(tmp_path / "rooms.sqlite3", seed=1)
    await campaign.run()
    assert campaign.acknowledged >= 200
    assert len(campaign.slips) == len(SLIPS)
