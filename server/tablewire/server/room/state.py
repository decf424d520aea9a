"""What a room has committed."""

from typing import Any

from attrs import Factory, define

from tablewire.protocol.frames import JsonObject
from tablewire.protocol.requests import Mark
from tablewire.rules.access.views import Views
from tablewire.rules.engine.game import Game
from tablewire.rules.state.table import Table
from tablewire.server.journal.entries import table_of
from tablewire.server.journal.tail import LogTail
from tablewire.server.room.keys import Keys
from tablewire.server.store.records import Claim, RoomRecord, StoredRoom
from tablewire.server.workers import RulesRunner

_MOST_VIEWS = 4


@define(eq=False)
class RoomState:
    """Only a `Committer` changes it, and only once the store has the change."""

    claim: Claim
    record: RoomRecord
    game: Game[Any]
    # The server's own fields in the view's `room`.
    about: JsonObject
    table: Table
    keys: Keys
    seq: int
    # The latest entry of the log.
    mark: Mark
    tail: LogTail
    rules: RulesRunner = Factory(RulesRunner)
    # The views of what the last action changed, since its "after" is the next one's "before".
    views: Views = Factory(dict)

    def remember(self, views: Views) -> None:
        self.views = views if len(views) <= _MOST_VIEWS else {}

    @classmethod
    def load(
        cls, claim: Claim, stored: StoredRoom, game: Game[Any], mark: Mark, public_url: str | None
    ) -> "RoomState":
        record = stored.record
        about = {"id": record.id, "name": record.name, "system": record.system}
        if public_url:
            about["public_url"] = public_url
        table = table_of(game, stored.parts)
        keys = Keys.load(stored.keys)
        return cls(claim, record, game, about, table, keys, record.seq, mark, LogTail(stored.usage))
