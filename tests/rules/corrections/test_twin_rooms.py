"""Random play with one wrong action, amended, equals a twin room in which it was right at first."""

import random
import zlib
from collections import Counter

import pytest

from tablewire.rules import Play
from tablewire.rules.engine.registry import installed_games
from tests.support.improviser import Improviser, game_variants, variant_id
from tests.support.tabletop import seeded

LEFT_OUT = (
    *("undo", "amend", "add_seat", "reset_seat", "remove_seat", "reset_links"),
    # A twin has other seats, and makes other ids.
    *("claim_character", "start_encounter"),
)
# A room refuses these where an amend lets them go, so each has tests of its own.
NOT_FOR_A_TWIN = (
    "prompt",
    "count",
    "roll",
    "rolls",
    "defence_roll",
    "saves",
    "bleed_rolls",
    "cards",
    # With this a press of Next keeps to its turn, though an amend has changed who is alive.
    "current",
)


class Dice:
    """Random at first. After that a new die shows a face that depends only on what it is for.

    The twin gets each step's first dice again, by character and purpose, and else the same faces.
    """

    def __init__(self, seed, monkeypatch):
        self.step, self.is_first, self.is_twin = None, True, False
        self.new_id = seeded(seed).new_id
        self._random = random.Random(seed)
        self._first, self._used = {}, Counter()
        for name in ("roll", "turn"):
            monkeypatch.setattr(Play, name, self._noting(getattr(Play, name)))

    def _noting(self, real):
        def noted(play, faces, typed=None, *, who, purpose, **more):
            whose = play.rolling_for and (play.rolling_for[0].id, play.rolling_for[1])
            self._faces = list(range(1, faces + 1) if isinstance(faces, int) else faces)
            self._for = (who and who.id, whose, purpose, faces if isinstance(faces, int) else 0)
            return real(play, faces, typed, who=who, purpose=purpose, **more)

        return noted

    def below(self, bound):
        key = (self.step, self._for)
        if self.is_first:
            index = self._random.randrange(bound)
            self._first.setdefault(key, []).append(self._faces[index])
            return index
        if self.is_twin:
            self._used[key] += 1
            for face in self._first.get(key, [])[self._used[key] - 1 :][:1]:
                if face in self._faces:
                    return self._faces.index(face)
        # Never the highest face, which in one game draws again.
        return zlib.crc32(repr(self._for).encode()) % max(bound - 1, 1)


def comparable(state):
    """The twin has other seqs, and so other positions in the same order."""
    characters = [
        (
            key,
            who | {"position": 0, "prompts": [p | {"id": "", "args": {}} for p in who["prompts"]]},
        )
        for key, who in sorted(state["characters"].items(), key=lambda item: item[1]["position"])
    ]
    return state["room"]["options"], state["clock"], state["turns"], state["library"], characters


async def play_at_random(gm, improviser, dice, count):
    """Give the accepted actions by seq."""
    played = {}
    while len(played) < count:
        action, args = improviser.next_action(gm.state, None, gm.seq)
        args = {
            name: value for name, value in args.items() if name not in (*NOT_FOR_A_TWIN, "owner")
        }
        if action == "add_character":
            args["id"] = f"c{gm.seq}"
        if played and improviser.random.random() < 0.08:
            action, args = "undo", {"seq": gm.seq}
        dice.step = gm.seq + 1
        answer = await gm.act(action, **args)
        assert answer.get("code") != "internal"
        if answer["type"] == "ack":
            played[gm.seq] = (action, args)
    return played


async def play_again(twin, improviser, dice, played):
    """Give the seqs of the actions that the twin refuses."""
    seqs = {}
    for seq, (action, args) in played.items():
        fields = improviser.actions[action]["args"]["properties"] if action != "undo" else {}
        args = {
            name: value
            for name, value in args.items()
            if not fields.get(name, {}).keys() & {"x-guards", "x-guards-turn"}
        }
        for name in args.keys() & {"targets", "keep_bruising", "halved", "doubled"}:
            if args[name] is not None:
                args[name] = [key for key in args[name] if key in twin.state["characters"]]
        if action == "undo":
            args["seq"] = seqs.get(args["seq"], 0)
        dice.step = seq
        # An amend keeps a condition that waits for someone who never came, as if they had left.
        awaited = (args.get("until") or {}).get("turn_of")
        if is_absent := awaited and awaited not in twin.state["characters"]:
            await twin.do("add_character", name="Absent", id=awaited)
        if (await twin.act(action, **args))["type"] == "ack":
            seqs[seq] = twin.seq
        if is_absent:
            await twin.do("remove_character", target=awaited)
    return played.keys() - seqs.keys()


async def amend_one(gm, improviser, played):
    """Take one action back or change its args, and give the play as it should have been."""
    undone = {args["seq"] for action, args in played.values() if action == "undo"}
    seqs = [seq for seq, (action, _) in played.items() if action != "undo" and seq not in undone]
    while True:
        seq = improviser.random.choice(seqs[: len(seqs) * 3 // 4])
        action, args = played[seq]
        other = improviser.args_for(action, gm.state, gm.seq)
        new = {name: other[name] for name in other.keys() & args.keys() - {"id"}}
        fields = {"args": new} if new and improviser.random.random() < 0.6 else {}
        answer = await gm.act("amend", seq=seq, **fields)
        if answer["type"] == "ack":
            right = played | {seq: (action, args | new)}
            if not fields:
                del right[seq]
            return answer, right
        assert fields, answer
        assert answer["code"] in (
            "bad_args",
            "rule",
            "unknown_character",
            "stale",
            "already_exists",
            "limit",
        ), answer


async def check_twins(start_host, monkeypatch, system, options, seed):
    dice = Dice(seed, monkeypatch)
    host = await start_host(chance=dice, minute_seconds=10**9)
    gm = await (await host.room(system, **options)).gm()
    improviser = Improviser(installed_games()[system], f"{seed} {options}", leave_out=LEFT_OUT)
    played = await play_at_random(gm, improviser, dice, 50)
    states, answers = [gm.state], []
    dice.is_first = False
    answer, right = await amend_one(gm, improviser, played)

    dice.is_twin = True
    twin = await (await host.room(system, **options)).gm()
    refused = await play_again(twin, improviser, dice, right)
    assert comparable(gm.state) == comparable(twin.state)
    assert set(answer["result"]["dropped"]) <= refused

    # More amends on top, and then all of them undone, lead back through the same tables.
    dice.is_twin = False
    answers.append(answer)
    for _ in range(2):
        states.append(gm.state)
        answer, right = await amend_one(gm, improviser, right)
        answers.append(answer)
    for state, answer in zip(reversed(states), reversed(answers), strict=True):
        await gm.do("undo", seq=answer["seq"])
        assert gm.state == state


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize(("system", "options"), list(game_variants()), ids=variant_id)
async def test_an_amended_room_equals_its_twin(start_host, monkeypatch, system, options, seed):
    await check_twins(start_host, monkeypatch, system, options, seed)
