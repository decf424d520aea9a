"""The benchmark still runs on Tablewire and the relay. Its figures are not judged here."""

import os
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmark needs Linux", allow_module_level=True)

from tablewire.client.load.work import Shape
from tests.benchmarks import failover, live_tables, page_load
from tests.benchmarks.contenders import RELAY, TABLEWIRE
from tests.benchmarks.report import ratio_verdict, report
from tests.benchmarks.rig import Rig
from tests.benchmarks.sections import SECTIONS
from tests.cluster.cluster import Cluster


@pytest.mark.slow
@pytest.mark.parametrize("name", SECTIONS)
async def test_a_section_runs_and_reports(name, tmp_path, monkeypatch):
    monkeypatch.setattr(live_tables, "SECONDS_AN_ACTION", 0.5)
    monkeypatch.setattr(failover, "ROOMS", 2)
    monkeypatch.setattr(failover, "CALM_SECONDS", 0.1)
    monkeypatch.setattr(failover, "FAULTS", {"Kill": Cluster.kill_a_node})
    monkeypatch.setattr(page_load, "BITS_A_SECOND", 10**8)
    monkeypatch.setattr(page_load, "ROUND_TRIP_SECONDS", 0.01)
    core = max(os.sched_getaffinity(0))
    rig = Rig(
        folder=tmp_path,
        server_core=core,
        load_core=core,
        contenders=(TABLEWIRE, RELAY) if name == "speed" else (TABLEWIRE,),
        runs=1,
        seconds=0.1,
        warm_up=0.1,
        work=Shape(rooms=2),
        crowd=Shape(rooms=3),
        warm_up_actions=200,
        characters=(2, 9),
        watchers=(1, 3),
        actions=(2, 6),
        templates=3,
        steps=10,
        stored_rooms=3,
        starts_a_run=1,
    )
    section = await SECTIONS[name](rig)
    assert f"## {section.title}" in report({}, [section])
    assert list(tmp_path.iterdir()) == []


def test_a_verdict_follows_its_bound():
    bounds = [{"at_least": 2}, {"at_least": 4}, {"at_most": 2}, {"at_most": 4}]
    verdicts = [ratio_verdict("Speed", 6, 2, "", of="a peer", **bound) for bound in bounds]
    assert [verdict.met for verdict in verdicts] == [True, False, False, True]
