import pytest

from tests.support.improviser import random_play
from tests.support.tabletop import ANN


def hurt(table, amount, kind):
    table.do("damage", targets=["ada"], amount=amount, kind=kind)


def pools(table):
    ada = table["ada"]
    return ada.free, ada.scene_damage, ada.chapter_damage, ada.long_term_damage


def when(table):
    return table.clock.scene, table.clock.chapter, table.clock.phase


def test_a_new_character_and_a_new_story(table, ada):
    now = table[ada]
    assert (pools(table), now.bar["value"], now.area) == ((300, 0, 0, 0), 300, "here")
    assert (now.patients, now.heals_any_area, now.heals_self) == (1, False, False)
    assert when(table) == (1, 1, "scene")


def test_damage_on_a_sheet_cannot_pass_its_discipline(table, ada):
    hurt(table, 100, "chapter")
    assert table.fault("edit_character", target=ada, sheet={"discipline": 99}) == "sheet"


@pytest.mark.parametrize(
    ("kind", "status"),
    [("scene", "disabled"), ("chapter", "devastated"), ("long_term", "devastated")],
)
@pytest.mark.parametrize("earlier", ["scene", "chapter"])
def test_free_discipline_stops_at_zero_and_the_last_hit_decides(table, ada, earlier, kind, status):
    hurt(table, 290, earlier)
    hurt(table, 50, kind)
    assert (table[ada].status, table[ada].free, sum(pools(table))) == (status, 0, 300)


def test_the_disabled_are_back_when_the_scene_ends(table, ada):
    hurt(table, 300, "scene")
    table.do("end_scene")
    assert (table[ada].status, table[ada].free) == ("up", 300)


@pytest.mark.parametrize(("healed", "status", "free"), [(0, "removed", 0), (1, "up", 291)])
def test_the_devastated_are_removed_before_anything_recharges(table, ada, healed, status, free):
    hurt(table, 290, "scene")
    hurt(table, 10, "chapter")
    table.do("heal", targets=[ada], amount=healed, kind="chapter")
    table.do("end_scene")
    assert (table[ada].status, table[ada].free) == (status, free)


def test_the_removed_count_as_dead(table, ada):
    hurt(table, 300, "chapter")
    table.do("end_chapter")
    assert table[ada].health_word == "dead"
    assert table.reason("heal", targets=[ada], amount=1, kind="chapter") == "removed"


@pytest.mark.parametrize(
    ("amount", "kind", "after"),
    [(30, "chapter", (0, 70, 230, 0)), (500, "long_term", (0, 0, 200, 100))],
)
def test_lasting_damage_to_the_disabled_converts_scene_damage(table, ada, amount, kind, after):
    hurt(table, 200, "chapter")
    hurt(table, 100, "scene")
    hurt(table, amount, kind)
    assert (pools(table), table[ada].status) == (after, "devastated")


@pytest.mark.parametrize(
    ("last", "then"), [("scene", "scene"), ("chapter", "scene"), ("chapter", "long_term")]
)
def test_any_other_damage_at_zero_changes_nothing(table, ada, last, then):
    hurt(table, 100, "scene")
    hurt(table, 200, last)
    hurt(table, 5, then)
    assert table.outcome.changes == ()


def test_each_kind_of_damage_returns_in_its_own_time(table, ada):
    for kind in ("scene", "chapter", "long_term"):
        hurt(table, 10, kind)
    table.do("end_scene")
    assert pools(table) == (280, 0, 10, 10)
    hurt(table, 5, "scene")
    table.do("end_chapter")
    assert pools(table) == (285, 5, 0, 10)
    hurt(table, 7, "chapter")
    table.do("start_scene")
    assert pools(table) == (278, 5, 7, 10)
    table.do("end_chapter")
    assert pools(table) == (290, 0, 0, 10)


def test_those_devastated_between_scenes_have_until_the_next_one_ends(table, ada):
    table.do("end_scene")
    hurt(table, 300, "long_term")
    table.do("end_chapter")
    table.do("start_scene")
    assert table[ada].status == "devastated"
    table.do("end_scene")
    assert table[ada].status == "removed"


def test_scenes_and_chapters_follow_in_order_and_each_ends_once(table):
    assert table.reason("start_scene") == "scene_open"
    table.do("end_scene", scene=1)
    assert (when(table), table.reason("end_scene")) == ((1, 1, "interstitial"), "no_scene")
    assert table.refusal("end_scene", scene=1).code == "stale"
    table.do("start_scene")
    assert (when(table), table.refusal("end_scene", scene=1).code) == ((2, 1, "scene"), "stale")
    table.do("end_chapter", chapter=1)
    assert (when(table), table.reason("end_chapter")) == ((2, 1, "intermission"), "no_chapter")
    assert table.refusal("end_chapter", chapter=1).code == "stale"
    table.do("start_scene")
    assert when(table) == (3, 2, "scene")


def test_the_gms_healing_is_free_and_ignores_the_phase(table, ada):
    hurt(table, 20, "long_term")
    assert table.refusal("heal", by=ANN, targets=[ada], amount=1, kind="scene").code == "forbidden"
    table.do("heal", targets=[ada], amount=99, kind="long_term")
    assert pools(table) == (300, 0, 0, 0)


@pytest.mark.parametrize(
    ("edge", "bids"),
    [
        ({"advantages": 2, "disadvantages": 1}, 30),
        ({"advantages": 1, "disadvantages": 1}, 15),
        ({"disadvantages": 1}, 7),
    ],
)
def test_300_discipline_buys_so_many_bids_of_20(table, ada, edge, bids):
    for _ in range(bids):
        table.do("bid", actor=ada, amount=20, **edge)
    assert table.reason("bid", actor=ada, amount=20, **edge) in ("down", "not_enough_discipline")


def test_half_cost_rounds_up_and_is_paid_as_scene_damage(table, ada):
    assert table.do("bid", actor=ada, amount=5, advantages=1) == {"cost": 3, "won": None}
    assert pools(table) == (297, 3, 0, 0)


@pytest.mark.parametrize(
    ("must", "amount", "won"),
    [("exceed", 10, False), ("exceed", 11, True), ("meet", 9, False), ("meet", 10, True)],
)
def test_a_fixed_bid_wins_by_exceeding_or_meeting_its_target(table, ada, must, amount, won):
    table.set(bid_must=must)
    assert table.do("bid", actor=ada, amount=amount, against=10) == {"cost": amount, "won": won}


def test_spending_to_zero_disables_and_more_is_refused(table, ada):
    assert table.reason("bid", actor=ada, amount=301) == "not_enough_discipline"
    table.do("bid", actor=ada, amount=300)
    assert (table[ada].status, table.reason("bid", actor=ada, amount=1)) == ("disabled", "down")


def test_bids_between_scenes_can_be_capped_afresh_each_time(table, ada):
    table.set(downtime_bids=2)
    bram = table.add("Bram", long_term_damage=1, chapter_damage=9)
    for _ in range(3):
        table.do("bid", actor=ada, amount=1)
    for action, kind in (("end_scene", "chapter"), ("end_chapter", "long_term")):
        table.do(action)
        table.do("bid", actor=ada, amount=1)
        table.do("treat", actor=ada, targets=[bram], kind=kind, spend=2)
        assert table.reason("bid", actor=ada, amount=1) == "no_bids_left"
        table.do("bid", actor=bram, amount=1)


@pytest.mark.parametrize("options", [{}, {"bid_must": "meet", "downtime_bids": 1}], ids=str)
@pytest.mark.parametrize("steps", [600, pytest.param(4000, marks=pytest.mark.slow)])
def test_the_four_pools_add_up_to_discipline_and_nothing_is_left_to_chance(options, steps):
    seen, statuses = set(), {"up", "disabled", "devastated", "removed"}
    play = random_play("covenant", options, 10 * steps, favoured=["damage", "bid", "end_scene"])
    for step, (table, _, _) in enumerate(play):
        if step > steps / 2 and seen == statuses:
            break
        # Dice are rolled only where somebody writes them.
        assert all(draw.purpose.startswith(("amount", "roll")) for draw in table.outcome.draws)
        for who in table.view()["characters"].values():
            sheet, status = who["sheet"], who["status"]
            four = [
                sheet[k] for k in ("free", "scene_damage", "chapter_damage", "long_term_damage")
            ]
            assert (sum(four), who["bar"]["value"]) == (sheet["discipline"], sheet["free"])
            assert min(four) >= 0
            assert status == "removed" or (status == "up") == (sheet["free"] > 0)
            assert status != "disabled" or sheet["scene_damage"]
            seen.add(status)
    assert seen == statuses


def test_an_edit_that_frees_no_discipline_does_not_bring_back_the_removed(table, ada):
    hurt(table, 290, "scene")
    hurt(table, 10, "chapter")
    table.do("end_scene")
    table.edit(ada, scene_damage=280, chapter_damage=20)
    assert table[ada].status == "removed"
