"""Stored events, worded for one reader."""

from collections.abc import Iterable

import orjson

from tablewire.protocol import limits
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.requests import History
from tablewire.rules.parts import codec
from tablewire.rules.state.events import Event
from tablewire.rules.state.sight import EVERYONE, Viewer
from tablewire.server.journal.entries import stored_standing
from tablewire.server.store.contract import Store
from tablewire.server.store.records import EventsRecord, Page
from tablewire.server.workers import run_sized

_ROWS_A_READ = 64


def event_views(
    events: Iterable[Event], viewer: Viewer, seq: int, at: str, by: str | None, status: JsonObject
) -> list[JsonObject]:
    return [
        {"seq": seq, "at": at, "by": by, **wording, "status": status}
        for event in events
        if (wording := event.view_for(viewer))
    ]


async def read_history(
    store: Store, room: str, latest: int, viewer: Viewer, ask: History
) -> JsonObject:
    """Give the events of whole seqs, up to the limit. A seq that exceeds it comes alone."""
    after = ask.after or 0
    before = latest + 1 if ask.before is None else min(ask.before, latest + 1)
    newest_first = ask.after is None
    reader = None if viewer.role == "gm" else viewer.seat or EVERYONE
    most = min(ask.limit, limits.HISTORY_EVENTS)
    oldest_in_reach = await store.nth_latest_action(room, limits.UNDO_DEPTH)
    found: list[JsonObject] = []
    while rows := await store.events(room, Page(after, before, newest_first, _ROWS_A_READ, reader)):
        for row in rows:
            events = await run_sized(len(row.events), _row_events, row, viewer, oldest_in_reach)
            if found and len(found) + len(events) > most:
                return {"events": found, "more": True}
            found = events + found if newest_first else found + events
            after, before = (after, row.seq) if newest_first else (row.seq, before)
    return {"events": found, "more": False}


def _row_events(row: EventsRecord, viewer: Viewer, oldest_in_reach: int) -> list[JsonObject]:
    status = stored_standing(row).view_for(viewer, in_reach=row.seq >= oldest_in_reach)
    stored = codec.load_events(orjson.loads(row.events))
    return event_views(stored, viewer, row.seq, row.at, row.seat, status)
