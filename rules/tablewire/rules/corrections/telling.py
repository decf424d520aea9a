"""Adopting a correction, and telling each viewer as much of it as they could see."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from tablewire.protocol import UnknownCharacter
from tablewire.protocol.frames import JsonObject
from tablewire.protocol.introspection import field_types, has_choices
from tablewire.rules.corrections.correction import Correction
from tablewire.rules.kit.action import args_tagged
from tablewire.rules.kit.args import NAMES_CHARACTER
from tablewire.rules.kit.play import AnyPlay
from tablewire.rules.kit.wording import differences, listed, spoken
from tablewire.rules.parts import PARTS
from tablewire.rules.parts.part import Reversal
from tablewire.rules.state.events import Event, Mention, readers_of, with_stricter_audience
from tablewire.rules.state.past import Entry
from tablewire.rules.state.sight import EVERYONE
from tablewire.rules.state.table import Table

KIND = "amend"
# Of one step's sentences about one character. A long advance of time can have hundreds.
MOST_RETOLD = 6

_WORDS = Reversal(
    KIND,
    cause="a correction",
    headline="A correction changes the table",
    plain="is put right by a correction",
    full="is put right by a correction",
)


def adopt(play: AnyPlay, correction: Correction) -> None:
    was = Table({**play.parts, "character": dict(play.characters)})
    _set_table(play, correction.after.table)
    play.revisions = correction.revisions()
    teller = _Teller(play, was, correction)
    for entry in correction.entries.values():
        teller.tell_of(entry)
    for part in PARTS.values():
        if keys := [change.key for change in part.changes(was, play)]:
            part.report(play, was, keys, _WORDS)
    # Whoever learns anything of this correction learns what has become of an amend that it changes.
    amends = {
        seq: standing
        for seq, standing in play.restates.items()
        if correction.entries[seq].kind == "correction"
    }
    play.events = [evolve(event, restates={**event.restates, **amends}) for event in play.events]
    play.events.insert(0, Event(KIND, None, teller.headline(), restates=play.restates))


def _set_table(play: AnyPlay, table: Table) -> None:
    """Characters keep their order, and any who return go last, as they will in the store."""
    play.parts |= {name: value for name, value in table.parts.items() if name != "character"}
    for who in list(play.characters.values()):
        if who.id not in table.characters:
            play.remove(who)
    for who in table.characters.values():
        if who != play.characters.get(who.id):
            play.put(who)


class _Teller:
    def __init__(self, play: AnyPlay, was: Table, correction: Correction):
        self._play = play
        self._was = was
        self._correction = correction

    def headline(self) -> str:
        """Say, for the GM, what was asked."""
        correction = self._correction
        step, target = correction.step, correction.target
        old, new = (
            self._args_shown(step, p.args[step.seq])
            for p in (correction.old_plan, correction.new_plan)
        )
        absent = dict.fromkeys(old | new)
        changed = ", ".join(differences(absent | old, absent | new))
        outcome = f"is corrected: {changed or 'nothing changes'}"
        if correction.gone_after(step) == "taken_back":
            outcome = "is taken back"
        elif correction.gone_before(step) == "taken_back":
            outcome = "counts again"
        sentence = f"{_named(step)} {outcome}"
        if target is not step and correction.gone_after(target):
            sentence += f", as the correction at {target.seq} is undone"
        return sentence

    def tell_of(self, entry: Entry) -> None:
        """Log how one entry's story has changed, and note its new standing."""
        correction = self._correction
        was_gone, gone = correction.gone_before(entry), correction.gone_after(entry)
        events = list(self._retold(entry)) if entry.kind != "correction" else []
        if gone == "dropped" != was_gone and entry.kind == "action":
            events.insert(0, Event(KIND, None, f"{_named(entry)} is dropped: {self._why(entry)}"))
        amended_for = self._amended_for(entry, events)
        if (gone, amended_for) != (was_gone, entry.standing.amended_for):
            standing = evolve(entry.standing, gone=gone, amended_for=amended_for)
            self._play.restates[entry.seq] = standing
            events = [evolve(event, restates={entry.seq: standing}) for event in events]
        self._play.events += events

    def _why(self, dropped: Entry) -> str:
        """The refusal for a missing character gives an id, or speaks of an empty list."""
        refusal = self._correction.after.dropped[dropped.seq]
        if isinstance(refusal, UnknownCharacter) or "must not be empty" in refusal.message:
            return "it was meant for someone who is not on the table"
        return refusal.message.rstrip(".")

    def _amended_for(self, entry: Entry, events: Sequence[Event]) -> str | None:
        old, new = (
            p.args[entry.seq] for p in (self._correction.old_plan, self._correction.new_plan)
        )
        earlier = entry.standing.amended_for
        if new == entry.args:
            return None
        if new == old:
            return earlier
        seats = {*(earlier or "").split(), *(readers_of(events) or "").split()}
        return EVERYONE if EVERYONE in seats else " ".join(sorted(seats))

    def _retold(self, entry: Entry) -> Iterator[Event]:
        correction = self._correction
        was_gone, gone = correction.gone_before(entry), correction.gone_after(entry)
        old = () if was_gone else correction.before.steps[entry.seq].events
        new = () if gone else correction.after.steps[entry.seq].events
        is_the_step = entry is correction.step
        if old == new or (entry.kind == "undo" and not is_the_step):
            return
        struck = "dropped, as it is no longer possible" if gone == "dropped" else "struck out"
        added = "possible again" if was_gone == "dropped" else "as corrected"
        told: Counter[str | None] = Counter()
        for event, is_new, in_plain in _differing(old, new, every_figure=is_the_step):
            subject = event.subject.id if event.subject else None
            told[subject] += 1
            if told[subject] <= MOST_RETOLD:
                yield self._noted(event, added if is_new else struck, in_plain, with_dice=is_new)

    def _noted(self, event: Event, note: str, in_plain: bool, *, with_dice: bool) -> Event:
        dice = ("rolls", "cards") if with_dice else ()
        return Event(
            KIND,
            f"{event.plain} ({note})" if event.plain and in_plain else None,
            f"{event.full or event.plain} ({note})",
            subject=self._narrowed(event.subject),
            on=self._narrowed(event.on),
            toward=self._narrowed(event.toward),
            figures={name: event.figures[name] for name in dice if name in event.figures},
            confided_to=event.confided_to,
        )

    def _narrowed(self, mention: Mention | None) -> Mention | None:
        """Keep an old sentence from those who cannot see its character now."""
        for characters in (self._was.characters, self._play.characters):
            if mention and (who := characters.get(mention.id)):
                mention = with_stricter_audience(who, mention)
        return mention

    def _args_shown(self, step: Entry, args: JsonObject) -> JsonObject:
        """Flatten args into words, with names in place of ids."""
        known = {**self._correction.before.table.characters, **self._play.characters}
        action = self._play.game.action(step.action)
        naming = args_tagged(action, NAMES_CHARACTER)
        choosing = {arg for arg, hint in field_types(action).items() if has_choices(hint)}

        def name_of(key: object) -> str:
            return known[key].name if isinstance(key, str) and key in known else str(key)

        shown: JsonObject = {}
        for arg, value in args.items():
            word = name_of if arg in naming else spoken if arg in choosing else str
            if isinstance(value, dict):
                shown |= {f"{arg} {word(k)}": _worded(v, name_of) for k, v in value.items()}
            else:
                shown[arg] = _worded(value, word)
        return shown


def _worded(value: object, word: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        parts = (f"{spoken(key)} {_worded(inner, word)}" for key, inner in value.items())
        return f"({', '.join(parts)})"
    if isinstance(value, list):
        return listed(str(_worded(item, word)) for item in value) if value else None
    return word(value) if isinstance(value, str) else value


def _named(entry: Entry) -> str:
    return f"The action “{spoken(entry.action)}” at {entry.seq}"


def _differing(
    old: Sequence[Event], new: Sequence[Event], *, every_figure: bool
) -> list[tuple[Event, bool, bool]]:
    """Give the sentences that went and then those that came.

    With each: whether it is new, and whether its plain wording is news too. A sentence whose
    figures have only shifted is left out, unless `every_figure`.
    """

    def topic(event: Event) -> tuple[object, ...]:
        return event.kind, event.subject and event.subject.id, event.on and event.on.id

    def outcome(event: Event) -> tuple[object, ...]:
        verdicts = {name: value for name, value in event.figures.items() if type(value) is bool}
        return event.figures.get("rolls"), event.figures.get("cards"), verdicts

    waiting: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
    for index in reversed(range(len(old))):
        waiting[topic(old[index])].append(index)
    came = []
    for event in new:
        twin = old[waiting[topic(event)].pop()] if waiting[topic(event)] else None
        if twin is None or twin.plain != event.plain:
            came.append((event, True, True))
        elif twin.full != event.full and (every_figure or outcome(twin) != outcome(event)):
            came.append((event, True, False))
    went = sorted(index for indexes in waiting.values() for index in indexes)
    return [(old[index], False, True) for index in went] + came
