"""Checks a party's ledger, and every frame that its clients got, against the stored room."""

import json
import re
from types import SimpleNamespace

import jsonpatch

from tablewire.rules.access.views import table_view
from tablewire.rules.state.sight import GM
from tablewire.server.journal.entries import table_of
from tablewire.server.journal.rewind import Rewinder
from tablewire.server.room.keys import Keys
from tablewire.server.store.format import ticks
from tests.simulation.party import IMPORT
from tests.support.secrecy import allowed_view, check_secrecy
from tests.support.stores import whole_log


async def audit(party, store):
    stored = await store.read(party.id)
    log = await whole_log(store, party.id)
    seqs = [seq for entry in log for seq in range(entry.seq, entry.last_seq + 1)]
    assert seqs == list(range(1, stored.record.seq + 1))
    check_once_each(party.ledger, log)
    views = views_at_each_seq(party.game, stored, log)
    keys = Keys.load(stored.keys)
    tokens = [keys.invite_token, keys.watch_token, *(c.link.token for c in party.clients)]
    for client in party.clients:
        assert client.seq == stored.record.seq, "a client has not converged"
        assert without_links(client.state) == seen_by(client.seat, views[client.seq])
        check_frames(client, party.ledger, views)
        if client.seat["role"] != "gm":
            text = json.dumps(client.frames)
            assert {token for token in tokens if token in text} <= {client.link.token}


def check_once_each(ledger, log):
    acked = {}
    for action_id, sent in ledger.items():
        assert len(set(sent.seqs)) <= 1, f"{action_id} took effect twice, at {sent.seqs}"
        if sent.seqs:
            assert sent.seqs[0] not in acked, f"seq {sent.seqs[0]} was acknowledged for two actions"
            acked[sent.seqs[0]] = _known_by(sent.seat, sent.action, sent.args)
    logged = {e.seq: _known_by(e.seat, e.action, json.loads(e.args)) for e in log if e.action_id}
    assert not acked.keys() - logged.keys(), "an acknowledged action is lost"
    assert not logged.keys() - acked.keys(), "an action took effect twice, or though refused"
    assert acked == logged


def _known_by(seat, action, args):
    """An import is sent as a file and logged as what was read, so only its names are in both."""
    return seat, action, set(re.findall("Zq[a-z]+", str(args))) if action == IMPORT else args


def views_at_each_seq(game, stored, log):
    """Revert the log from the stored state, which must end at an empty table."""
    about = {name: getattr(stored.record, name) for name in ("id", "name", "system")}
    rewinder = Rewinder(game, table_of(game, stored.parts))
    views = {}
    for entry in reversed(log):
        view = table_view(game, rewinder.table(), GM, about)
        for seq in range(entry.seq, entry.last_seq + 1):
            views[seq] = view
            if seq < entry.last_seq:
                later = ticks.minutes_in(entry) - ticks.minutes_in(ticks.up_to(entry, seq))
                clock = view["clock"] | {"minutes": view["clock"]["minutes"] - later}
                views[seq] = view | {"clock": clock}
        rewinder.revert(json.loads(entry.effect).get("changes", {}))
    views[0] = table_view(game, rewinder.table(), GM, about)
    assert not views[0]["characters"]
    return views


def without_links(state):
    room = {key: state["room"][key] for key in ("id", "name", "system", "options")}
    return state | {"room": room}


def seen_by(seat, view):
    return view if seat["role"] == "gm" else allowed_view(SimpleNamespace(seat=seat["id"]), view)


def check_frames(client, ledger, views):
    """At every seq that it passed through, its copy was the stored one, less the secrets."""
    reader, seq = SimpleNamespace(seat=client.seat["id"]), 0
    for frame in json.loads(json.dumps(client.frames)):
        if frame["type"] == "welcome":
            assert frame["seq"] >= seq, "the room has gone back in time"
            state, seq = frame["state"], frame["seq"]
        elif frame["type"] == "patch":
            assert frame["seq"] == seq + 1
            ops = json.loads(json.dumps(frame["ops"]))
            state, seq = jsonpatch.apply_patch(state, ops, in_place=True), frame["seq"]
        elif frame.get("id") not in ledger:
            continue
        assert without_links(state) == seen_by(client.seat, views[seq]), f"it differs at seq {seq}"
        if client.seat["role"] != "gm" and frame["type"] != "welcome":
            asked = json.dumps(ledger[frame["id"]].args) if "id" in frame else ""
            at = frame.get("seq", seq)
            check_secrecy(reader, [frame], views[at - ("seq" in frame)], views[at], asked)
