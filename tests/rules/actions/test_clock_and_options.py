def test_rounds_keep_counting_in_and_out_of_combat(table):
    for action in ("end_round", "start_combat", "end_round"):
        table.do(action)
    assert (table.clock.round, table.clock.combat) == (3, True)
    table.do("end_combat")
    assert (table.clock.round, table.clock.combat) == (3, False)


def test_ending_another_round_than_the_current_one_is_stale(table):
    assert table.refusal("end_round", round=2).code == "stale"


def test_time_changes_a_character_only_when_something_falls_due(table):
    ada = table.add("Ada")
    table.do("grant_temporary", targets=[ada], health=1, minutes=30)
    table.do("advance_time", minutes=29)
    assert [change.key for change in table.outcome.changes] == ["minutes"]
    table.do("advance_time", minutes=1)
    assert [change.key for change in table.outcome.changes] == ["minutes", ada]


def test_things_fall_due_in_the_order_of_time(table):
    for name, minutes in [("Ada", 50), ("Bram", 20)]:
        table.do("grant_temporary", targets=[table.add(name)], health=1, minutes=minutes)
    table.do("advance_time", minutes=60)
    assert [event["characters"] for event in table.events()] == [[], ["bram"], ["ada"]]


def test_time_and_rate_have_their_limits(table):
    table.do("advance_time", minutes=525_600)
    table.do("run_clock", running=True, rate=600)
    assert table.fault("advance_time", minutes=525_601) == "minutes"
    assert table.fault("run_clock", running=True, rate=601) == "rate"


def test_only_the_options_named_change(table):
    table.set(death_saves="ask")
    table.set(typed_rolls="gm")
    assert table.view()["room"]["options"] == {
        "players_may_target": "own",
        "typed_rolls": "gm",
        "show_odds": True,
        "death_saves": "ask",
        "healing_clears_marks": False,
    }
    assert table.fault("set_options", options={"death_save": "ask"}) == "options.death_save"
