"""Reading an entry back, to undo it."""

from typing import Any

import orjson

from tablewire.protocol import limits
from tablewire.rules.engine.game import Game
from tablewire.rules.parts import codec
from tablewire.rules.state.past import PastAction
from tablewire.server.store.contract import Store


async def load_past_action(store: Store, room: str, game: Game[Any], seq: int) -> PastAction | None:
    entry = next(iter(await store.entries(room, seq - 1, 1)), None)
    if entry is None or entry.seq != seq:
        return None
    effect = orjson.loads(entry.effect)
    first = effect.get("began_as") or {"action": entry.action, "args": orjson.loads(entry.args)}
    changes = (codec.load_change(game, change) for change in effect["changes"])
    return PastAction(
        at=entry.at,
        by=entry.seat,
        action=first["action"],
        args=first["args"],
        changes=tuple(changes) if effect["undoable"] else None,
        events=tuple(codec.load_events(orjson.loads(entry.events))),
        rolled=effect["rolled"],
        is_undo=entry.undoes is not None,
        since=tuple(await store.actions_after(room, seq, limits.UNDO_DEPTH)),
    )
