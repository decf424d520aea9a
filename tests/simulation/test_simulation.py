import itertools

import pytest
from attrs import evolve

from tests.simulation import faults
from tests.simulation.faults import FAULTS, Campaign, FaultyHost


@pytest.fixture(autouse=True)
def _short_and_rough(monkeypatch):
    monkeypatch.setattr(faults, "ACTIONS_A_CAMPAIGN", 400)
    monkeypatch.setattr(faults, "ACTIONS_A_FAULT", 10)


@pytest.mark.slow
async def test_every_promise_holds_under_every_kind_of_fault(either_place):
    campaign = Campaign(either_place, seed=1)
    await campaign.run()
    assert campaign.acknowledged >= 400
    assert len(+campaign.faults) == len(FAULTS)


class Forgetful(FaultyHost):
    """Stores each action under a new id, so that a resend is never known for one."""

    async def start(self):
        await super().start()
        commit = self.store.commit

        def renamed(claim, asked):
            entry = asked.entry
            action_id = entry.action_id and f"{entry.action_id}.{next(NUMBERS)}"
            return commit(claim, evolve(asked, entry=evolve(entry, action_id=action_id)))

        self.store.commit = renamed


NUMBERS = itertools.count()


@pytest.mark.slow
async def test_it_catches_broken_deduplication_and_names_its_seed(tmp_path, monkeypatch):
    monkeypatch.setattr(Campaign, "host_class", Forgetful)
    monkeypatch.setattr(faults, "ACTIONS_A_CAMPAIGN", 200)
    monkeypatch.setattr(faults, "FAULTS", [(Campaign.fail_the_store, "after")])
    with pytest.raises(AssertionError, match="took effect twice") as caught:
        await Campaign(tmp_path / "rooms.sqlite3", seed=5).run()
    assert "--seed 5" in caught.value.__notes__[0]
