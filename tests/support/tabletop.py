"""The rules with no server, for tests that read like a moment of play."""

import itertools
import random
from types import SimpleNamespace

import pytest

from tablewire.protocol import Refusal
from tablewire.protocol.decoding import decode
from tablewire.protocol.requests import Odds
from tablewire.rules.access.views import Transition, table_view
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.engine.resolve import read_action, resolve
from tablewire.rules.odds.answer import answer
from tablewire.rules.odds.question import read_question
from tablewire.rules.parts.tables import new_table
from tablewire.rules.state.sight import PUBLIC, Viewer
from tablewire.rules.state.table import Seat
from tablewire.server.settings import ServerChance

GM = Viewer("gm", "gm")
ANN = Viewer("ann", "player")
BEN = Viewer("ben", "player")
WATCHER = PUBLIC


class ScriptedChance:
    """Shows the faces that a test has lined up, and fails if the rules roll any more."""

    def __init__(self):
        self.faces = []
        self._ids = itertools.count(1)

    def below(self, bound):
        assert self.faces, f"the rules rolled an unexpected d{bound}"
        face = self.faces.pop(0)
        assert 1 <= face <= bound, f"a d{bound} cannot show {face}"
        return face - 1

    def new_id(self):
        return f"id{next(self._ids)}"


def seeded(seed):
    return ServerChance(random.Random(seed))


class Tabletop:
    def __init__(self, game, chance=None, **options):
        self.game = installed_games()[game]
        self.chance = chance or ScriptedChance()
        seats = {"gm": Seat("GM", "gm"), "ann": Seat("Ann", "player"), "ben": Seat("Ben", "player")}
        self.table = new_table(self.game, decode(self.game.options, options), seats)
        self.outcome, self.seq = None, 0

    def add(self, name, *, status=None, owner="ann", visibility=None, **sheet):
        """Add a character, whose id is its name in lower case."""
        key = name.lower()
        self.do("add_character", name=name, id=key, owner=owner, visibility=visibility, sheet=sheet)
        if status:
            self.do("edit_character", target=key, status=status)
        return key

    def edit(self, key, **sheet):
        self.do("edit_character", target=key, sheet=sheet)

    def set(self, **options):
        self.do("set_options", options=options)

    def will_roll(self, *faces):
        self.chance.faces += faces

    def do(self, action, /, *, by=GM, **args):
        self.outcome = self.attempt(action, args, by)
        self.before, self.table, self.seq = self.table, self.outcome.table, self.seq + 1
        assert not getattr(self.chance, "faces", None), "a lined-up die was not rolled"
        return self.outcome.result

    def attempt(self, action, args, by=GM, **options):
        decoded = read_action(self.game, by, action, args)
        return resolve(self.game, self.table, by, decoded, self.chance, seq=self.seq + 1, **options)

    def odds(self, action, /, *, by=GM, repeat=1, whole_round=False, only=None, **args):
        request = Odds("q", action, args, repeat, whole_round, only)
        question = read_question(self.game, self.table, by, request)
        return answer(question, seeded(0)).result_or_refusal()

    def refusal(self, action, /, *, by=GM, **args):
        with pytest.raises(Refusal) as caught:
            self.attempt(action, args, by)
        return caught.value

    def reason(self, action, /, **args):
        refusal = self.refusal(action, **args)
        assert refusal.code == "rule", refusal.message
        return refusal.reason

    def fault(self, action, /, **args):
        """Give the field that a `bad_args` names."""
        refusal = self.refusal(action, **args)
        assert refusal.code == "bad_args", refusal.message
        return refusal.field

    def view(self, viewer=GM):
        return table_view(self.game, self.table, viewer, {})

    def view_before(self, viewer=GM):
        return table_view(self.game, self.before, viewer, {})

    @property
    def transition(self):
        return Transition(self.game, self.before, self.table, self.outcome.changes)

    def ops(self, viewer=GM):
        return self.transition.ops_for(viewer)

    def events(self, viewer=GM):
        return [told for event in self.outcome.events if (told := event.view_for(viewer))]

    def said(self, viewer=GM):
        return [event["text"] for event in self.events(viewer)]

    @property
    def clock(self):
        return self.table.clock

    def __getitem__(self, key):
        """A character as the GM sees it, with its sheet's fields as attributes."""
        who = self.view()["characters"][key]
        names = [condition["name"] for condition in who["conditions"]]
        return SimpleNamespace(**(who["sheet"] | who), condition_names=names)
