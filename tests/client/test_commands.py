import pytest

from tablewire.client.terminal.commands import find_command, read_args
from tablewire.client.terminal.script_input import ScriptError, script_lines
from tablewire.client.terminal.values import choices_of, type_of
from tablewire.client.terminal.words import ParseError, quote_if_needed, split_line
from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.registry import installed_games
from tests.support.tabletop import Tabletop

CAST = {
    "ada": "Ada Byron",
    "zoe": "Zoë",
    "ob": "O'Brien",
    "g": "Goblin",
    "g1": "Goblin 1",
    "r1": "Rat 1",
    "o1": "Orc 1",
    "ob2": "Orc Boss",
    "mark": "´",
    "t1": "Twin",
    "t2": "Twin",
    "odd": 'Jo "Red", #1',
}


def read(line, seat="gm", game="soc"):
    table = Tabletop(game)
    for key, name in CAST.items():
        owner = "ann" if key == "ada" else None
        sheet = {"skills": {"Lore": 1}} if game == "soc" else {}
        table.do("add_character", id=key, name=name, owner=owner, sheet=sheet)
    actions = describe(table.game)["actions"]
    action, rest = find_command(split_line(line), list(actions))
    return action, read_args(actions[action]["args"], rest, table.view(), seat)


@pytest.mark.parametrize(
    ("names", "targets"),
    [
        ("ada", ["ada"]),
        ("ADA  BYRON", ["ada"]),
        ("“Ada Byron”", ["ada"]),
        ("‘Ada Byron’", ["ada"]),
        ("zoe", ["zoe"]),
        ("ZOE\u0308", ["zoe"]),
        ("o’brien", ["ob"]),
        ("goblin", ["g"]),
        ("goblin 1", ["g1"]),
        ("t2", ["t2"]),
        (quote_if_needed(CAST["odd"]), ["odd"]),
        ("ada, goblin 1 and zoë", ["ada", "g1", "zoe"]),
        ("ada\xa0goblin", ["ada", "g"]),
    ],
)
def test_people_type_names(names, targets):
    assert read(f"Damage {names} 3  # ouch") == ("damage", {"targets": targets, "amount": 3})


@pytest.mark.parametrize(
    ("line", "action", "args"),
    [
        ("END ROUND", "end_round", {"round": 1}),
        ('end-round saves."goblin 1"=12', "end_round", {"round": 1, "saves": {"g1": 12}}),
        ("damage ada 3 attack = No", "damage", {"targets": ["ada"], "amount": 3, "attack": False}),
        ("death save ada 14", "death_save", {"actor": "ada", "roll": 14}),
        ("add character Old Tom", "add_character", {"name": "Old Tom"}),
        ("add character Goblin 2", "add_character", {"name": "Goblin 2"}),
        ("add character Spy hidden", "add_character", {"name": "Spy", "visibility": "hidden"}),
        (
            "add character Cy owner=ben rations=none",
            "add_character",
            {"name": "Cy", "owner": "ben", "sheet": {"rations": None}},
        ),
        (
            "add condition ada Very Slow 2",
            "add_condition",
            {"targets": ["ada"], "name": "Very Slow", "rounds": 2},
        ),
        (
            "attack ada zoe 2d6 + 1 modifier=−1 rolls=3, 4",
            "attack",
            {"actor": "ada", "target": "zoe", "dice": "2d6 + 1", "modifier": -1, "rolls": [3, 4]},
        ),
        (
            "edit ada skills.Will=2",
            "edit_character",
            {"target": "ada", "sheet": {"skills": {"Lore": 1, "Will": 2}}},
        ),
        (
            "edit skills.Will=2 target=ada",
            "edit_character",
            {"target": "ada", "sheet": {"skills": {"Lore": 1, "Will": 2}}},
        ),
        (
            'train ada "Animal Handling" Lore',
            "train",
            {"actor": "ada", "skill": "Animal Handling", "second_skill": "Lore"},
        ),
        ("set options Death_Saves=ASK", "set_options", {"options": {"death_saves": "ask"}}),
    ],
)
def test_a_line_becomes_an_action(line, action, args):
    assert read(line) == (action, args)


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("damage ada 2d6+3", {"targets": ["ada"], "dice": "2d6+3"}),
        ("damage goblin 1 D6", {"targets": ["g1"], "dice": "D6"}),
        ("heal ada (1d8 + 2) × 2", {"targets": ["ada"], "dice": "(1d8 + 2) × 2"}),
        ("heal ada amount=15/2", {"targets": ["ada"], "dice": "15/2"}),
        ("heal goblin 1 dice=d4", {"targets": ["g1"], "dice": "d4"}),
        (
            "damage ada zoe 4+3 halved zoe doubled=ada",
            {"targets": ["ada", "zoe"], "dice": "4+3", "halved": ["zoe"], "doubled": ["ada"]},
        ),
        ("attack ada zoe 2d6 +1", {"actor": "ada", "target": "zoe", "dice": "2d6 +1"}),
        ("roll d20 + 5 secret", {"dice": "d20 + 5", "secret": True}),
        ("roll initiative goblin 1 share", {"targets": ["g1"], "share": True}),
        ("set initiative goblin 1 12.5", {"target": "g1", "value": 12.5}),
        ("set initiative ada none", {"target": "ada", "value": None}),
        ("next", {"round": 1, "current": None}),
    ],
)
def test_dice_and_turns_are_typed_as_they_are_said(line, args):
    assert read(line)[1] == args


@pytest.mark.parametrize(
    ("terms", "args"),
    [
        ("until=zoe", {"until": {"turn_of": "zoe", "at": "end"}}),
        ("until the Start of Goblin 1’s next turn", {"until": {"turn_of": "g1", "at": "start"}}),
        ("until end of o'brien's turn", {"until": {"turn_of": "ob", "at": "end"}}),
        ("turn_of=zoe at=start", {"until": {"turn_of": "zoe", "at": "start"}}),
        ("until=2 hours", {"until": {"minutes": 120}}),
        ("for 10 min", {"until": {"minutes": 10}}),
        ("ongoing=2 lethal", {"ongoing": {"amount": 2, "kind": "lethal"}}),
        ("ongoing=2 kind=lethal", {"ongoing": {"amount": 2, "kind": "lethal"}}),
        (
            "ongoing 1d6 + 1 lethal for 3 rounds",
            {"ongoing": {"dice": "1d6 + 1", "kind": "lethal"}, "rounds": 3},
        ),
    ],
)
def test_a_conditions_terms_are_typed_as_they_are_said(terms, args):
    _, found = read(f"add condition ada On Fire {terms}", game="aal")
    assert found == {"targets": ["ada"], "name": "On Fire", **args}


@pytest.mark.parametrize(
    ("game", "line", "ending", "in_full"),
    [
        ("srd5", "add character Zed max_hp=28", "claimable", "claimable=yes"),
        ("srd5", "add character Zed max_hp=28", ", Hidden", "visibility=hidden"),
        ("srd5", "add character Zed count=2", "hidden claimable", "visibility=hidden claimable=on"),
        ("srd5", "add character Zed id=zed", "hidden max_hp=3", "visibility=hidden max_hp=3"),
        ("srd5", "add character Zed resistances=fire, cold", "hidden", "visibility=hidden"),
        ("srd5", 'add character Zed group="Old Guard"', "hidden", "visibility=hidden"),
        ("srd5", "damage ada 10 fire reduction=2", "critical", "critical=yes"),
        ("srd5", "damage ada 10 fire halved=ada", "critical", "critical=yes"),
        ("srd5", "damage ada dice=2d6 + 1", "fire knock out", "type=fire knock_out=yes"),
        ("srd5", "damage ada parts=7 fire, 6 cold", "critical", "critical=yes"),
        ("srd5", "edit ada owner=none", "dead", "status=dead"),
        ("aal", "damage ada amount=2", "lethal", "kind=lethal"),
        ("soc", "roll d20 rolls=4", "secret", "secret=yes"),
        ("soc", 'set note ada text="Is a spy"', "secret", "secret=yes"),
    ],
)
def test_a_choice_may_follow_a_named_value(game, line, ending, in_full):
    assert read(f"{line} {ending}", game=game) == read(f"{line} {in_full}", game=game)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("add character Zed max_hp=28 hiden", "not “28 hiden”"),
        ("add character Zed max_hp=28 3 hidden", "not “28 3”"),
        ('add character Zed max_hp=28 "hidden"', "not “28 hidden”"),
        ("add character Zed max_hp=28 hidden full", "visibility is given twice"),
        ("add character Zed hidden max_hp=28 full", "visibility is given twice"),
        ("add character Zed max_hp=28 hidden visibility=full", "not “28 hidden”"),
        ("add character Zed group=Old Guard hidden", "Is “hidden” part of group?"),
        ("add character Zed group=Old Guard claimable", "Is “claimable” part of group?"),
        ("add character max_hp=28 hidden", "name is missing"),
        ("damage ada 10 fire reduction=2 cold", "type is given twice"),
        ("damage ada 10 fire and 2 acid reduction=2 cold", "type is given twice"),
        ("damage ada 10 reduction=2 yes", "not “2 yes”"),
        ("damage ada 10 halved=ada zoey critical", "no character “zoey”"),
        ("set note ada text=Is a spy secret", "in quotes"),
    ],
)
def test_nothing_after_a_named_value_is_guessed_at(line, message):
    with pytest.raises(ParseError) as caught:
        read(line, game="srd5")
    assert message in str(caught.value)


def test_a_player_with_one_character_need_not_name_it():
    assert read("heal 2", "ann") == ("heal", {"targets": ["ada"], "amount": 2})
    assert read("stabilize zoe", "ann") == ("stabilize", {"actor": "ada", "target": "zoe"})
    with pytest.raises(ParseError, match="no character"):
        read("heal zoey 2", "ann")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("damge ada 3", "did you mean damage?"),
        ("end rond", "did you mean end round?"),
        ("end", "could be end round, end day, end combat"),
        ("damage zoey 3", "did you mean Zoë?"),
        ("damage ada zoey 3", "no character “zoey”"),
        ("damage rat 1", "did you mean Rat 1?"),
        ("damage twin 3", "use its id: t1 (Twin), t2 (Twin)"),
        ("damage ada", "amount is missing"),
        ("damage ada three", "amount must be a whole number, not “three”"),
        ("damage ada 1.5", "amount must be a whole number"),
        ("damage ada 1,000", "“,” is left over"),
        ("damage ada 3 atack=no", "did you mean attack?"),
        ("damage ada 3 attack=", "needs a value"),
        ("damage ada 3 attack=no attack=yes", "given twice"),
        ("stabilize ada zoe 15", "modifier=15 or roll=15"),
        ("damage orc 2", "say which of Orc 1, Orc Boss"),
        ("damage orc 1 lots", "amount must be a whole number"),
        ("add character Lurker hidden 3", "Is “hidden” part of name?"),
        ("add character Sniper, hidden", "Is “,” part of name?"),
        ("edit ada name=Assassin hidden", "Is “hidden” part of name?"),
        ("train ada Animal Handling Stealth", "in quotes"),
        ("add condition ada and zoey prone", "check the names"),
        ("add condition ada gobin prone", "check the names"),
        ("damage ada 1 2", "“2” is left over"),
        ("heal ada 1 2 3", "“2” is left over"),
        ("damage ada 1 yes no", "“no” is left over"),
        ("advance time 15 150", "“150” is left over"),
        ("run clock yes no", "“no” is left over"),
        ("pick energy die ada lowest highest", "“highest” is left over"),
        ("damage ada 2d", "Dice such as 2d6+3 will do too"),
        ("damage ada 2d6 3", "“3” is left over"),
        ("damage goblin 2 d6", "“d6” is left over"),
        ("add condition ada Slow until tuesday", "such as “end of Bram's turn”"),
        ("add condition ada Slow until=2 rounds", "give rounds=2"),
        ("add condition ada Slow ongoing=lots", "amount must be a whole number"),
        ("set initiative ada first", "value must be a number"),
        ("undo 1 2", "“2” is left over"),
        ("edit ada skills.Will=2 skills=none", "given twice"),
        ("start combat now", "“now” is left over"),
        ('damage "ada 3', "not closed"),
    ],
)
def test_a_line_is_never_guessed_at(line, message):
    with pytest.raises(ParseError) as caught:
        read(line)
    assert message in str(caught.value)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_script_is_read_however_it_was_saved(encoding, newline):
    lines = ["# a scene", "", "damage “Zoë” 3"]
    assert script_lines(newline.join(lines).encode(encoding)) == lines


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Иван", "cp1251"),
        ("Иван", "utf-8"),
        ("Иван К", "utf-16-be"),
        ("山田", "utf-16-le"),
        ("Åsa Öberg", "cp1252"),
        ("François", "cp1252"),
    ],
)
def test_a_name_in_a_script_comes_out_right(name, encoding):
    line = f"add character {name}"
    assert script_lines(line.encode(encoding)) == [line]


def test_the_end_of_file_mark_and_doubled_carriage_returns_are_passed_over():
    assert script_lines(b"undo\r\r\nredo\r\rquit\x1a") == ["undo", "redo", "", "quit"]


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\x00\x06", b"{\\rtf1 damage ada 3}"])
def test_a_word_processors_file_is_refused(data):
    with pytest.raises(ScriptError, match="not plain text"):
        script_lines(data)


@pytest.mark.parametrize("game", installed_games())
def test_no_action_takes_a_second_value_for_a_required_number_or_choice(game):
    table = Tabletop(game)
    checked = 0
    for action in describe(table.game)["actions"].values():
        for name in action["args"]["required"]:
            field = action["args"]["properties"][name]
            if word := next(iter(choices_of(field)), type_of(field) == "integer" and "1"):
                schema = {"properties": {name: field}, "required": [name]}
                with pytest.raises(ParseError, match="is left over"):
                    read_args(schema, split_line(f"{word} {word}"), table.view(), "gm")
                checked += 1
    assert checked > 5


def test_500_targets_with_the_longest_names_fit_on_a_line():
    table = Tabletop("soc")
    ids = table.do("add_character", name="Very " * 14 + "Big Ra", count=500)["ids"]
    view, schema = table.view(), describe(table.game)["actions"]["damage"]["args"]
    names = ", ".join(view["characters"][key]["name"] for key in ids)
    assert read_args(schema, split_line(f"{names} 3"), view, "gm") == {"targets": ids, "amount": 3}
    with pytest.raises(ParseError, match="targets takes at most 500"):
        read_args(schema, split_line(f"{names}, {ids[0]} 3"), view, "gm")


def test_an_error_quotes_only_the_start_of_a_long_word():
    with pytest.raises(ParseError) as caught:
        read(f"damage {'x' * 40_000} 3")
    assert str(caught.value) == f"There is no character “{'x' * 100}…”."
