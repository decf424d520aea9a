"""Adding up a stretch's steps: who took and healed how much, who fell, and what was said."""

from collections.abc import Iterable, Mapping

from attrs import Factory, define

from tablewire.protocol.frames import JsonObject
from tablewire.server.replay.outline import Outline
from tablewire.server.replay.steps import Seen, Step

# Kinds of event that are about the room, and are no part of its story.
_BOOKKEEPING = frozenset(
    {"seat_added", "seat_removed", "seat_reset", "links_reset", "character_moved", "note_set"}
    | {"template_saved", "template_removed", "encounter_saved", "encounter_removed"}
)
_TURNS = ("turn_started", "turn_ended")
_EDITS = ("edit_character", "set_options")


@define
class _Part:
    """One character's part in the story."""

    name: str = ""
    is_in_it: bool = False
    taken: int = 0
    healed: int = 0
    biggest_hit: int = 0
    # The reader can tell that its health may have moved while they could not count it.
    has_gaps: bool = False
    falls: int = 0
    died: bool = False
    health: list[JsonObject] = Factory(list)
    has_acted: bool = False

    def show(
        self, seq: int, seen: Seen | None, mark: str | None = None, *, is_counted: bool = True
    ) -> None:
        """Add a point to the character's health, if it differs from the last.

        `is_counted` is false where the reader did not see in full how it came to this.
        """
        point: JsonObject = {"status": None, "health_word": None}
        if seen:
            self.name, self.is_in_it = seen.name, self.is_in_it or seen.takes_part
            point = {"status": seen.status, "health_word": seen.health_word}
            if seen.value is not None:
                point |= {"value": seen.value, "max": seen.max}
            if seen.value is None or not is_counted:
                self.has_gaps = self.has_gaps or not self._is_as_last_seen(seen)
        last = self.health[-1] if self.health else {"status": None, "health_word": None}
        if mark or any(last.get(key) != point.get(key) for key in (*point, "value")):
            self.health.append({"seq": seq, **point, **({"mark": mark} if mark else {})})

    def amounts(self) -> JsonObject:
        """A sum of only some of the hits would pass for the whole, so it is given as None."""
        amounts = {"taken": self.taken, "healed": self.healed, "biggest_hit": self.biggest_hit}
        is_known = not self.has_gaps and any("value" in point for point in self.health)
        return amounts if is_known else dict.fromkeys(amounts)

    def _is_as_last_seen(self, seen: Seen) -> bool:
        """Go only by what the reader saw, or a gap would give away what happened in secret."""
        last = next((point for point in reversed(self.health) if point["status"]), {})
        if seen.value is not None and "value" in last:
            return bool(seen.value == last["value"])
        return {seen.health_word, last.get("health_word", "unhurt")} == {"unhurt"}


class Story:
    def __init__(self, outline: Outline, seq: int, start: Mapping[str, Seen], turn_of: str | None):
        """`start` and `turn_of` are as they were after `seq`, just before the first step."""
        self._outline = outline
        self._seq = seq
        self._start = start
        self._parts = {key: _Part() for key in start}
        for key, seen in start.items():
            self._parts[key].show(seq, seen)
        self._turns: list[JsonObject] = []
        self._log: list[JsonObject] = []
        self._biggest_hit: JsonObject | None = None
        self._game_minutes = 0
        self._note_turn(seq, turn_of)

    def add(self, steps: Iterable[Step]) -> None:
        """Take the next steps, oldest first."""
        for step in steps:
            for key, (before, after) in step.changes.items():
                if before or after:
                    self._note_change(step, key, before, after)
            self._game_minutes += step.game_minutes
            self._note_events(step)
            if step.passes_the_turn:
                self._note_turn(step.seq, step.turn_of)

    def as_json(self) -> JsonObject:
        return {
            "rounds": len({(turn["fight"], turn["round"]) for turn in self._turns}),
            "game_minutes": self._game_minutes,
            "characters": [
                {"id": key, "name": part.name}
                | part.amounts()
                | {"falls": part.falls, "died": part.died, "health": part.health}
                for key, part in self._parts.items()
                if part.is_in_it and part.health
            ],
            "biggest_hit": self._biggest_hit,
            "turns": self._turns,
            "log": self._log,
        }

    def _note_change(self, step: Step, key: str, before: Seen | None, after: Seen | None) -> None:
        part = self._parts.setdefault(key, _Part())
        if step.kind == "action":
            self._count(step, key, before, after)
        elif step.kind == "veil":
            part.show(step.seq, after, is_counted=False)
        elif not part.has_acted and key in self._start:
            # What it undoes may have come before the stretch, which then began without it.
            if after and self._start[key].value is None:
                after = after._replace(value=None, max=None)
            part.health, part.has_gaps = [], False
            part.show(self._seq, after)

    def _count(self, step: Step, key: str, before: Seen | None, after: Seen | None) -> None:
        part, mark = self._parts[key], None
        part.has_acted = True
        if before and after and before.status != after.status:
            if after.health_word == "dead":
                mark = "died"
            elif before.status == "up":
                mark, part.falls = "fell", part.falls + 1
            part.died, part.is_in_it = mark == "died", True
        is_counted = before.value is not None if before else _tells_of(step, "character_added", key)
        part.show(step.seq, after, mark, is_counted=is_counted)
        if before is None or after is None or before.value is None or after.value is None:
            return
        # A new level, or a corrected sheet, is no healing and no harm.
        if before.value == after.value or (step.action in _EDITS and before.max != after.max):
            return
        part.is_in_it, lost = True, before.value - after.value
        if lost > 0 and after.value == after.max and not _tells_of(step, "damage", key):
            # Nor is it harm when a falling maximum takes the health above it.
            return
        part.taken += max(lost, 0)
        part.healed += max(-lost, 0)
        part.biggest_hit = max(part.biggest_hit, lost)
        if lost > (self._biggest_hit["amount"] if self._biggest_hit else 0):
            about = (event for event in step.events if key in event["characters"])
            text = " ".join(event["text"] for event in about if event["kind"] not in _TURNS)
            self._biggest_hit = {"seq": step.seq, "character": key, "amount": lost, "text": text}

    def _note_events(self, step: Step) -> None:
        fight = self._outline.fight_at(step.seq)
        place = {"seq": step.seq, "at": step.at, "fight": fight and fight.start}
        in_round = fight and fight.round_after(step.seq - 1)
        for event in step.events:
            if event["kind"] in _BOOKKEEPING:
                continue
            # The end of a round, and all that it brings, comes before the next one's first turn.
            if fight and event["kind"] == "turn_started":
                in_round = fight.round_after(step.seq)
            wording = {name: event[name] for name in ("kind", "text", "characters")}
            self._log.append(place | {"round": in_round} | wording)
            for key in event["characters"]:
                self._parts.setdefault(key, _Part()).is_in_it = True

    def _note_turn(self, seq: int, turn_of: str | None) -> None:
        """Turns that look alike count as one, or their number would give the hidden away."""
        fight = self._outline.fight_at(seq)
        if fight and seq != fight.end:
            turn = {"fight": fight.start, "round": fight.round_after(seq), "character": turn_of}
            if not self._turns or self._turns[-1] | turn != self._turns[-1]:
                self._turns.append({"seq": seq} | turn)


def _tells_of(step: Step, kind: str, key: str) -> bool:
    return any(event["kind"] == kind and key in event["characters"] for event in step.events)


def last_seen(who: JsonObject) -> JsonObject:
    """Give the last point of a recap's character's health at which it was in sight."""
    point: JsonObject = next(point for point in reversed(who["health"]) if point["status"])
    return point
