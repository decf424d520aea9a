"""The benchmark still runs on Tablewire and the relay. Its figures are not judged here."""

import os
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmark needs Linux", allow_module_level=True)

from tablewire.client.load.work import Shape
from tests.benchmarks import failover, live_tables, page_load
from tests.benchmarks.bursts import Ratio
from tests.benchmarks.contenders import RELAY, TABLEWIRE, Tablewire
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
        ours=TABLEWIRE,
        others={"speed": (RELAY,), "tables": (Tablewire("A twin"),)}.get(name, ()),
        rounds=2,
        runs=1,
        burst_seconds=(0.02, 0.05),
        work=Shape(rooms=2),
        crowd=Shape(rooms=3),
        warm_up_actions=20,
        warm_up_seconds=0.1,
        characters=(2, 9),
        watchers=(1, 3),
        actions=(2, 6),
        templates=3,
        amend_depth=6,
        stored_rooms=3,
        starts_a_run=1,
    )
    section = await SECTIONS[name](rig)
    assert f"## {section.title}" in report({}, [section])
    assert list(tmp_path.iterdir()) == []


def test_a_verdict_follows_its_bound():
    bounds = [{"at_least": 2}, {"at_least": 4}, {"at_most": 2}, {"at_most": 4}]
    verdicts = [
        ratio_verdict("Speed", Ratio.of([6], [2]), of="a peer", **bound) for bound in bounds
    ]
    assert [verdict.met for verdict in verdicts] == [True, False, False, True]


def test_a_ratio_is_not_moved_by_what_slows_both_or_by_one_bad_round():
    assert Ratio.of([9, 18, 27, 90, 9], [10, 20, 30, 10, 10]) == Ratio(0.9, 0.9, 0.9)
