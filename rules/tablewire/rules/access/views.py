"""What each audience sees. Diffs are taken between views, and so inherit their secrecy."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tablewire.protocol.diff import diff, pointer
from tablewire.protocol.fields import UNSET
from tablewire.protocol.frames import JsonObject, Op
from tablewire.rules.kit.rulebook import AnyRulebook
from tablewire.rules.parts import PARTS
from tablewire.rules.parts.part import Part
from tablewire.rules.state.events import Event
from tablewire.rules.state.plain import plain_json
from tablewire.rules.state.sight import PUBLIC, Viewer
from tablewire.rules.state.table import Change, Table


def table_view(game: AnyRulebook, table: Table, viewer: Viewer, room: JsonObject) -> JsonObject:
    """Give the whole view. `room` holds the server's own fields, such as the room's name."""
    view: JsonObject = {"room": dict(room)}
    for part in PARTS.values():
        if part.shown_to(viewer):
            section = view
            for step in part.path:
                section = section.setdefault(step, {})
            for key, entry in part.shown_entries(table).items():
                if (seen := part.view(game, table, key, entry, viewer)) is not UNSET:
                    section[key] = plain_json(seen)
    return view


def sees_more_than_the_public(table: Table, viewer: Viewer) -> bool:
    return any(
        viewer in part.insiders(table, key, entry)
        for part in PARTS.values()
        for key, entry in part.shown_entries(table).items()
    )


# Views of entries, by part and key and then by viewer.
Views = dict[tuple[str, str], dict[Viewer, Any]]


class Transition:
    """The step from one table to the next, as each audience sees it.

    `known` has some of the views of `before`, as the last transition's `views` gave them.
    """

    def __init__(
        self,
        game: AnyRulebook,
        before: Table,
        after: Table,
        changes: Sequence[Change],
        known: Views | None = None,
    ):
        self._game = game
        self._before = before
        self._after = after
        self._known = known or {}
        self._changes = [*changes, *_dependent_entries(after, changes)]
        # The views of `after` that have been made so far.
        self.views: Views = {}

    def ops_for(self, viewer: Viewer) -> list[Op]:
        ops = []
        for change in self._changes:
            part, key, place = PARTS[change.part], change.key, (change.part, change.key)
            if part.shown_to(viewer):
                before = self._known.get(place, {}).get(viewer)
                if before is None:
                    before = self._view(part, self._before, key, change.before, viewer)
                after = self._view(part, self._after, key, change.after, viewer)
                self.views.setdefault(place, {})[viewer] = after
                ops += diff(before, after, pointer(*part.path, key))
        for op in ops:
            if "value" in op and not isinstance(op["value"], (int, str)):
                op["value"] = plain_json(op["value"])
        return ops

    def audiences(self, events: Iterable[Event]) -> list[Viewer]:
        """Give the public, and then each viewer who may learn more than the public does."""
        found = [PUBLIC]
        for change in self._changes:
            found += PARTS[change.part].insiders_of_change(self._before, self._after, change)
        for event in events:
            found += event.insiders
        return list(dict.fromkeys(found))

    def _view(self, part: Part[Any], table: Table, key: str, entry: Any, viewer: Viewer) -> Any:
        return UNSET if entry is UNSET else part.view(self._game, table, key, entry, viewer)


def _dependent_entries(table: Table, changes: Sequence[Change]) -> Iterator[Change]:
    """Give the entries that have not changed, but may look different now that others have."""
    for part in PARTS.values():
        if keys := part.affected_by(table, changes):
            changed = {change.key for change in changes if change.part == part.name}
            entries = part.shown_entries(table)
            for key in keys:
                if key not in changed and key in entries:
                    yield Change(part.name, key, entries[key], entries[key])
