"""Makes up actions for any game from its `/systems` entry: mostly plausible, sometimes not."""

import itertools
import random
import re
import string
import sys

from tablewire.protocol import Refusal
from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.registry import installed_games
from tests.support.reference import DOCS
from tests.support.tabletop import ANN, GM, Tabletop, seeded

_MANUAL = "".join(page.read_text("utf-8") for page in DOCS.rglob("*.md"))
_IN_THE_MANUAL = set(re.findall(r'[`"](\w+)(?=[`"])', _MANUAL))

# Fewer of what ends a story or a connection, and more of what moves one along.
WEIGHTS = {
    "damage": 5,
    "end_round": 2,
    "next_turn": 3,
    "start_combat": 2,
    "roll_initiative": 2,
    "edit_character": 3,
    "amend": 3,
    "remove_character": 0.4,
    "remove_characters": 0.2,
    "remove_template": 0.3,
    "remove_encounter": 0.3,
}
DICE = ("2d6+1", "d4", "1d8+2d6-1", "4+3", "15/2", "d4-3")


def game_variants():
    """Each installed game, by default and under each other value of each of its own options."""
    for key, game in installed_games().items():
        yield key, {}
        for name, field in describe(game)["options"]["properties"].items():
            if name not in ("players_may_target", "typed_rolls", "show_odds"):
                for value in _other_values(field):
                    yield key, {name: value}


def variant_id(value):
    return "-".join(value) or "default" if isinstance(value, dict) else value


def _other_values(field):
    if "enum" in field or "boolean" in field["type"]:
        return [v for v in field.get("enum", [True, False]) if v != field.get("default")]
    if "object" in field["type"]:
        return [dict.fromkeys(field["propertyNames"]["enum"], 2)]
    return [2]


NEEDS_A_SERVER = ("undo", "amend", "remove_seat")


def random_play(game, options, steps, seed=1, favoured=()):
    """Give the table, with the action's name and args, after each one that is accepted."""
    table = Tabletop(game, seeded(seed), players_may_target="visible", **options)
    improviser = Improviser(table.game, seed, leave_out=NEEDS_A_SERVER, favoured=favoured)
    for _ in range(steps):
        by = improviser.random.choice([GM, GM, ANN])
        action, args = improviser.next_action(table.view(), by.seat if by is ANN else None)
        try:
            table.do(action, by=by, **args)
        except Refusal as refusal:
            if refusal.code == "rule":
                _check_is_understandable(refusal)
            continue
        for event in table.outcome.events:
            assert event.kind in _IN_THE_MANUAL, f"docs/ does not list the event {event.kind}"
        yield table, action, args
        for key in list(table.table.characters)[:-8]:
            table.do("remove_character", target=key)


def _check_is_understandable(refusal):
    assert re.fullmatch("[a-z_]+", refusal.reason)
    assert re.fullmatch(r"([A-Z0-9]|a/b~c)\S*( \S+){2,}\.", refusal.message)
    assert f"`{refusal.reason}`" in _MANUAL, f"docs/ does not list {refusal.reason}"


class Improviser:
    def __init__(self, game, seed, *, leave_out=(), favoured=()):
        self._favoured = favoured
        self.random = random.Random(seed)
        actions = describe(game)["actions"]
        self.actions = {name: actions[name] for name in actions if name not in leave_out}
        self._words = _words_of(game)
        self._dice = re.findall(r"\b\d+d\d+\S*", game.demo) or DICE
        self._names = ("".join(n) for n in itertools.product(string.ascii_lowercase, repeat=3))

    def next_action(self, state, seat=None, seq=0):
        """`state` is the GM's, so a player sometimes names a character that they cannot see."""
        self._state, self._seat, self._seq = state, seat, seq
        prompts = [p for who in state["characters"].values() for p in who["prompts"]]
        fixed = {}
        if sum(who["health_word"] != "dead" for who in state["characters"].values()) < 4:
            action = "add_character"
        elif prompts and self._chance(0.25):
            prompt = self.random.choice(prompts)
            action, fixed = prompt["action"], prompt["args"]
        else:
            names = [n for n, a in self.actions.items() if not seat or a["permission"] != "gm"]
            names = names if self._chance(0.9) else list(self.actions)
            weights = [20 if name in self._favoured else WEIGHTS.get(name, 1) for name in names]
            (action,) = self.random.choices(names, weights)
        args = self._value(self.actions[action]["args"], action) | fixed
        if "name" in args and action.endswith("_character"):
            # Unlike any other text, so that a leak can be searched for.
            args["name"] = self.new_name("Zq")
        if action == "set_note":
            args["text"] = self.new_name("Xq")
        if action == "save_template":
            # Its copies take its name. Some names repeat, so that templates are replaced.
            args["name"] = self.new_name("Zt") if self._chance(0.8) else f"Zw{args['name']}"
        if args and self._chance(0.03):
            key = self.random.choice(list(args))
            # "3" is a fine name or id, and one that the search for leaks would find everywhere.
            three = 3 if isinstance(args[key], str) else "3"
            args[key] = self.random.choice([three, 1.5, True, None, [], {}])
        return action, args

    def args_for(self, action, state, seq):
        """Give args that fit the action's schema."""
        self._state, self._seat, self._seq = state, None, seq
        return self._value(self.actions[action]["args"], action)

    def new_name(self, prefix):
        return f"{prefix}{next(self._names)}"

    def _chance(self, probability):
        return self.random.random() < probability

    def _value(self, schema, name):
        pick, kinds = self.random.choice, schema["type"]
        kind = kinds if isinstance(kinds, str) else kinds[0]
        if "x-names" in schema:
            return self._named(schema["x-names"], name)
        if "x-guards" in schema:
            return self._state["clock"][schema["x-guards"]] + self._chance(0.1)
        if "x-guards-turn" in schema:
            return self._state["turns"]["current"] if self._chance(0.9) else "nobody"
        if schema.get("x-suggests") in ("templates", "encounters"):
            return pick([*self._state["library"][schema["x-suggests"]]] or ["Nothing"])
        if schema.get("x-suggests") == "groups":
            return pick(["North", "South"])
        if "x-dice" in schema:
            return pick(DICE)
        if "enum" in schema:
            return pick([value for value in schema["enum"] if value is not None])
        if kind == "boolean":
            return self._chance(0.5)
        if kind in ("integer", "number"):
            return self._number(schema, name)
        if kind == "string":
            if name in ("id", "external_id"):
                return f"key-{next(self._names)}"
            held = [c["name"] for w in self._state["characters"].values() for c in w["conditions"]]
            words = held if held and self._chance(0.4) else self._words
            fitting = [word for word in words if re.search(schema.get("pattern", ""), word)]
            return pick(fitting or self._dice)
        if kind == "array":
            count = max(schema.get("minItems", 0), pick([1, 1, 1, 2, 3]))
            items = [self._value(schema["items"], name) for _ in range(count)]
            return list(dict.fromkeys(items)) if schema.get("uniqueItems") else items
        if name == "args":
            return {"amount": pick([0, 1, 2, 5, 9])}
        if name == "until":
            turn = {"turn_of": self._named("character", name), "at": pick(["start", "end"])}
            return pick([turn, turn, {"minutes": pick([1, 10, 60])}])
        if "properties" in schema:
            return self._object(schema)
        values, keys = schema["additionalProperties"], schema["propertyNames"]
        return {self._value(keys, name): self._value(values, name) for _ in range(pick([1, 2]))}

    def _object(self, schema):
        fields = schema["properties"]
        made = {
            key: self._value(field, key)
            for key, field in fields.items()
            if key in schema["required"] or self._chance(self._odds_of(field, key))
        }
        for key in list(made):
            if made.keys() & set(fields[key].get("x-unless", ())) and key != "name":
                del made[key]
            elif key == "claimable" and made[key]:
                made.pop("owner", None)
            elif among := fields[key].get("x-among"):
                made[key] = made[among][self.random.randrange(len(made[among])) :]
        return made

    def _odds_of(self, field, name):
        if name in ("at", "without"):
            return 0
        if name == "template" and not self._state["library"]["templates"]:
            return 0.02
        if "x-given-by" in field and self._seat:
            return 0.03
        if name in ("rolls", "cards"):
            return 0.08
        return 0.7 if name in ("sheet", "owner", "visibility", "actor") else 0.25

    def _number(self, schema, name):
        low, high = schema["minimum"], schema["maximum"]
        if name == "seq":
            return max(0, self._seq - self.random.choice([0, 0, 1, 2, 3, 8, 20]))
        if name == "count":
            return self.random.randint(1, 3)
        if self._chance(0.01):
            return self.random.choice([low, high])
        if name == "minutes":
            return self.random.choice([1, 7, 15, 60, 200, 500])
        small = self.random.randint(0, self.random.choice([2, 2, 6, 6, 20, 20, 250]))
        return self.random.randint(low, high) if high <= 20 else max(low, min(small, high))

    def _named(self, what, arg):
        characters = self._state["characters"]
        known = {
            "seat": list(self._state["seats"]),
            "prompt": [p["id"] for who in characters.values() for p in who["prompts"]],
            "character": list(characters),
        }[what]
        if what == "character" and self._chance(0.85):
            known = [key for key in known if characters[key]["health_word"] != "dead"] or known
            if self._seat and (arg == "actor" or self._chance(0.6)):
                known = [key for key in known if characters[key]["owner"] == self._seat] or known
        return self.random.choice(known) if known and self._chance(0.98) else "nobody"


def _words_of(game):
    """The names that a game's rules react to, such as Bleeding."""
    package = game.sheet.__module__.rpartition(".")[0] or game.sheet.__module__
    constants = [
        value
        for name, module in sys.modules.items()
        if f"{name}.".startswith(f"{package}.")
        for key, value in vars(module).items()
        if key.isupper() and isinstance(value, str) and re.fullmatch("[A-Z][a-z]+", value)
    ]
    return sorted({"Thing", "a/b~c", *constants})
