import pytest

from tests.support.improviser import random_play
from tests.support.tabletop import ANN


def hurt(table, bruising=0, lethal=0):
    for kind, amount in (("bruising", bruising), ("lethal", lethal)):
        if amount:
            table.do("damage", targets=["ada"], amount=amount, kind=kind)


def track(table):
    return table["ada"].bruising, table["ada"].lethal, table["ada"].status


def wait(table, minutes):
    table.do("advance_time", minutes=minutes)


def go_under(table):
    table.do("stay_conscious", actor="ada", conscious=False)


@pytest.mark.parametrize(
    ("sheet", "boxes"), [({}, 6), ({"stamina": 3}, 8), ({"health_boxes": 4}, 4)]
)
def test_the_track_is_stamina_plus_five_boxes(table, sheet, boxes):
    bram = table[table.add("Bram", **sheet)]
    assert (bram.health_boxes, bram.bar["value"], bram.conscious) == (boxes, boxes, True)


@pytest.mark.parametrize("sheet", [{"stamina": 1, "health_boxes": 9}, {"bruising": 4, "lethal": 3}])
def test_an_impossible_track_is_refused(table, sheet):
    assert table.fault("add_character", name="Bram", sheet=sheet).startswith("sheet")


@pytest.mark.parametrize(("marked", "penalty"), [(3, 0), (4, -1), (5, -2), (6, -3), (7, -3)])
def test_the_last_boxes_bring_penalties(table, ada, marked, penalty):
    hurt(table, marked - 1, 1)
    assert (table[ada].penalty, table[ada].bar["value"]) == (penalty, 7 - marked)


@pytest.mark.parametrize(
    ("boxes", "bruising", "lethal", "status"),
    [(7, 4, 3, "unconscious"), (6, 3, 3, "unconscious"), (7, 3, 4, "wounded"), (7, 0, 6, "up")],
)
def test_a_full_track_is_unconscious_or_wounded(table, ada, boxes, bruising, lethal, status):
    table.edit(ada, health_boxes=boxes)
    hurt(table, bruising, lethal)
    assert table[ada].status == status


@pytest.mark.parametrize("kind", ["bruising", "lethal"])
def test_past_a_full_track_each_point_turns_a_bruising_which_joins_the_new_injury(table, ada, kind):
    hurt(table, 7)
    hurt(table, **{kind: 2})
    assert track(table) == (5, 2, "unconscious")
    assert [(i["bruising"], i["lethal"]) for i in table[ada].injuries] == [(5, 0), (0, 2)]
    assert "2 overflows and turns 2 Bruising to Lethal" in table.said()[0]


def test_an_overflow_with_no_bruising_to_turn_speaks_of_none(table, ada):
    hurt(table, lethal=9)
    assert "of which 2 overflows: " in table.said()[0]


@pytest.mark.parametrize(("amount", "after"), [(9, (5, 2, "unconscious")), (99, (0, 7, "wounded"))])
def test_one_blow_can_overflow_into_its_own_boxes(table, ada, amount, after):
    hurt(table, amount)
    assert track(table) == after


def test_the_wounded_choose_and_meanwhile_stay_conscious(table, ada):
    hurt(table, 3, 4)
    (prompt,) = table[ada].prompts
    table.do("end_round")
    assert (track(table), table[ada].conscious) == ((2, 5, "wounded"), True)
    table.do(prompt["action"], by=ANN, **prompt["args"], conscious=True)
    assert table[ada].prompts == []
    assert table.refusal(prompt["action"], **prompt["args"], conscious=False).code == "stale"


def test_the_conscious_wounded_worsen_each_round_and_not_by_the_clock(table, ada):
    hurt(table, 3, 4)
    table.do("stay_conscious", actor=ada, conscious=True)
    wait(table, 600)
    for _ in range(3):
        table.do("end_round")
    assert (track(table), table[ada].next_change) == ((0, 7, "wounded"), "dies")
    table.do("end_round")
    assert table[ada].status == "dead"


def test_the_unconscious_wounded_worsen_each_15_minutes_and_not_by_the_round(table, ada):
    hurt(table, 3, 4)
    wait(table, 10)
    go_under(table)
    assert (table[ada].next_change, table[ada].next_change_at) == ("bleeds", 25)
    table.do("end_round")
    found = []
    for minutes in (44, 1, 14, 1):
        wait(table, minutes)
        found.append(track(table))
    assert found == [(1, 6, "wounded"), (0, 7, "wounded"), (0, 7, "wounded"), (0, 7, "dead")]


FILLINGS = {
    "lethal": lambda table: hurt(table, lethal=3),
    "overflow": lambda table: hurt(table, bruising=3),
    "edit": lambda table: table.edit("ada", bruising=0, lethal=7),
    "fewer boxes": lambda table: table.edit("ada", bruising=0, health_boxes=4),
}
each_filling = pytest.mark.parametrize("fill", FILLINGS.values(), ids=FILLINGS)


def test_a_track_filled_with_lethal_in_round_1_kills_as_round_2_ends(table, ada):
    hurt(table, lethal=7)
    table.do("end_round")
    assert table.said()[1] == "Ada has every box Lethal, and one round left to live."
    assert table[ada].status == "wounded"
    table.do("end_round")
    assert (table[ada].status, table[ada].prompts) == ("dead", [])


@each_filling
def test_the_last_round_is_whole_and_no_further_hit_lengthens_it(table, ada, fill):
    hurt(table, 3, 4)
    fill(table)
    table.do("end_round")
    hurt(table, lethal=1)
    table.edit(ada, bruising=0)
    assert table[ada].status == "wounded"
    table.do("end_round")
    assert table[ada].status == "dead"


@each_filling
def test_the_last_15_minutes_are_whole_and_no_further_hit_lengthens_them(table, ada, fill):
    hurt(table, 3, 4)
    go_under(table)
    wait(table, 14)
    fill(table)
    wait(table, 14)
    hurt(table, lethal=1)
    assert (table[ada].next_change, table[ada].next_change_at) == ("dies", 29)
    wait(table, 1)
    assert table[ada].status == "dead"


def test_a_last_round_that_is_counted_in_minutes_is_whole_too(table, ada):
    table.set(minutes_per_round=5)
    hurt(table, 3, 4)
    wait(table, 4)
    hurt(table, lethal=3)
    table.do("end_round")
    wait(table, 4)
    assert (table[ada].status, table[ada].next_change_at) == ("wounded", 9)
    wait(table, 1)
    assert table[ada].status == "dead"


def test_the_storyteller_is_asked_only_after_the_whole_round(table, ada):
    table.set(death="storyteller")
    hurt(table, lethal=7)
    table.do("stay_conscious", actor=ada, conscious=True)
    table.do("end_round")
    assert table[ada].prompts == []
    table.do("end_round")
    assert [prompt["action"] for prompt in table[ada].prompts] == ["confirm_death"]


def test_a_filling_that_the_gm_edits_away_spares_no_bleeding(table, ada):
    hurt(table, 3, 4)
    hurt(table, lethal=3)
    table.edit(ada, bruising=3, lethal=4)
    table.do("end_round")
    assert track(table) == (2, 5, "wounded")


def test_one_already_unconscious_gets_no_choice(table, ada):
    hurt(table, 4, 3)
    wait(table, 5)
    hurt(table, 1)
    now = table[ada]
    assert (now.status, now.conscious, now.prompts, now.next_change_at) == (
        "wounded",
        False,
        [],
        20,
    )


def test_going_under_later_is_allowed_and_coming_back_is_not(table, ada):
    assert table.reason("stay_conscious", actor=ada, conscious=False) == "not_wounded"
    hurt(table, 3, 4)
    table.do("stay_conscious", actor=ada, conscious=True)
    go_under(table)
    assert table.reason("stay_conscious", actor=ada, conscious=True) == "unconscious"


def test_damage_that_leaves_some_bruising_does_not_restart_the_timer(table, ada):
    hurt(table, 3, 4)
    go_under(table)
    wait(table, 14)
    hurt(table, lethal=2)
    wait(table, 1)
    assert track(table) == (0, 7, "wounded")


def test_a_box_that_bleeds_is_the_oldest_injurys_and_stays_so(table, ada):
    hurt(table, 1)
    hurt(table, 2, 4)
    table.do("end_round")
    assert [(i["bruising"], i["lethal"]) for i in table[ada].injuries] == [(0, 1), (2, 0), (0, 4)]


def test_outside_combat_minutes_can_count_as_a_round(table, ada):
    table.set(minutes_per_round=2)
    hurt(table, 3, 4)
    wait(table, 3)
    assert track(table) == (2, 5, "wounded")
    table.do("start_combat")
    wait(table, 60)
    table.do("end_combat")
    wait(table, 1)
    assert track(table) == (2, 5, "wounded")
    wait(table, 5)
    assert table[ada].status == "dead"


@pytest.fixture
def due_to_die(table, ada):
    table.set(death="storyteller")
    hurt(table, lethal=7)
    go_under(table)
    wait(table, 15)
    (prompt,) = table[ada].prompts
    return prompt


def test_the_storyteller_alone_picks_the_moment_of_death(table, ada, due_to_die):
    wait(table, 600)
    table.do("end_round")
    assert (table[ada].status, table[ada].prompts) == ("wounded", [due_to_die])
    assert table.refusal("confirm_death", by=ANN, **due_to_die["args"]).code == "forbidden"
    table.do("confirm_death", **due_to_die["args"])
    assert table[ada].status == "dead"


def test_any_healing_success_withdraws_that_death(table, ada, due_to_die):
    table.do("medicine", target=ada, successes=0)
    assert table[ada].prompts == [due_to_die]
    table.do("heal", targets=[ada], amount=1)
    assert (table[ada].status, table[ada].prompts) == ("unconscious", [])
    assert table.refusal("confirm_death", target=ada).code == "stale"


def test_boxes_entered_on_the_sheet_are_one_new_injury_and_those_erased_the_oldest(table):
    bram = table.add("Bram", bruising=2, lethal=1)
    table.edit(bram, bruising=3, lethal=3)
    assert (table[bram].status, len(table[bram].injuries)) == ("unconscious", 2)
    table.edit(bram, bruising=0, lethal=2)
    assert table[bram].injuries == [{"id": 2, "bruising": 0, "lethal": 2, "treated": False}]


@pytest.mark.slow
def test_an_advance_in_which_too_much_would_happen_is_refused(table):
    table.add("Kaiju", health_boxes=50_000, bruising=40_000)
    assert table.refusal("advance_time", minutes=525_600).code == "limit"


@pytest.mark.parametrize("options", [{}, {"death": "storyteller", "minutes_per_round": 2}], ids=str)
@pytest.mark.parametrize("steps", [600, pytest.param(4000, marks=pytest.mark.slow)])
def test_injuries_add_up_to_the_track_and_the_status_fits_it(options, steps):
    seen = set()
    for table, _, _ in random_play("aal", options, steps):
        for who in table.view()["characters"].values():
            sheet, status = who["sheet"], who["status"]
            for kind in ("bruising", "lethal"):
                assert sum(injury[kind] for injury in sheet["injuries"]) == sheet[kind]
            assert all(min(i["bruising"], i["lethal"]) >= 0 for i in sheet["injuries"])
            assert all(i["bruising"] + i["lethal"] for i in sheet["injuries"])
            assert (
                sheet["bruising"] + sheet["lethal"] + who["bar"]["value"] == sheet["health_boxes"]
            )
            assert status == "dead" or (status == "up") == (who["bar"]["value"] > 0)
            assert status == "wounded" or sheet["conscious"] == (status == "up")
            assert status != "wounded" or sheet["lethal"] > sheet["bruising"]
            seen.add(status)
    assert seen == {"up", "unconscious", "wounded", "dead"}


def test_going_back_to_the_timer_sets_a_waiting_death_going_again(table, ada, due_to_die):
    table.set(death="timer")
    wait(table, 15)
    assert table[ada].status == "dead"
