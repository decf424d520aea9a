"""A recap in Markdown."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone

from tablewire.protocol.frames import JsonObject
from tablewire.rules.kit.wording import counted, listed
from tablewire.server.replay.story import last_seen

_SENTENCES_A_PARAGRAPH = 8
_READERS = {
    "gm": "This is the GM's version, which may hold secrets.",
    "player": "This version has what one player saw.",
    "players": "This version has only what every player saw.",
}
# Markup anywhere, what would become a link, and what would open a list or rule off a heading.
_MARKUP = re.compile(r"[\\`*_\[\]<>|#~&$@^{}]|:(?=\S)|(?<=www)\.|^[-+=]", re.I)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def as_markdown(recap: JsonObject, utc_offset: int) -> str:
    zone = timezone(timedelta(minutes=utc_offset))
    fight = recap["fight"]
    subject = f"fight {fight['number']}" if fight else "recap"
    title = f"# {_text(recap['room'])}: {subject}"
    if not recap["log"]:
        return f"{title}\n\nNothing happened in that time.\n"
    blocks = [title, _opening(recap, zone), *_figures(recap), *_prose(recap, zone)]
    return "\n\n".join(blocks) + "\n"


def _text(text: str) -> str:
    """Keep what people typed from being read as markup, here or in a terminal."""
    escaped = _MARKUP.sub(r"\\\g<0>", _CONTROLS.sub(" ", text).strip())
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


def _opening(recap: JsonObject, zone: timezone) -> str:
    start, end = (_local(recap[name], zone) for name in ("started_at", "ended_at"))
    fight, minutes = recap["fight"], round((end - start).total_seconds() / 60)
    until = f"{end:%H:%M}" if end.date() == start.date() else f"{_day(end)}, {end:%H:%M}"
    length = counted(recap["rounds"], "round")
    if fight:
        length += f" in {_duration(minutes)}{'' if fight['end'] else ', and it goes on'}"
    elif fights := len({turn["fight"] for turn in recap["turns"]}):
        length = f"{counted(fights, 'fight')}, of {length} in all"
    else:
        length = "No fights"
    sentences = [_text(recap["game"]), f"{_day(start)}, {start:%H:%M} to {until} {zone}", length]
    if recap["game_minutes"] > 0:
        sentences.append(f"{_duration(recap['game_minutes'])} of game time passed")
    return ". ".join([*sentences, _READERS[recap["reader"]]])


def _figures(recap: JsonObject) -> Iterator[str]:
    everyone = recap["characters"]
    points = []
    if hit := recap["biggest_hit"]:
        name = next(who["name"] for who in everyone if who["id"] == hit["character"])
        points.append(
            f"- **Biggest hit:** {_text(name)} lost {hit['amount']}. {_text(hit['text'])}"
        )
    fallen = [
        _text(who["name"]) + (f" ({who['falls']} times)" if who["falls"] > 1 else "")
        for who in everyone
        if who["falls"]
    ]
    dead = [_text(who["name"]) for who in everyone if who["died"]]
    points += [f"- **Fell:** {_names(fallen)}.", f"- **Died:** {_names(dead)}."]
    yield "\n".join(point.rstrip() for point in points)
    if everyone:
        rows = ["| Character | Took | Healed | At the end |", "|---|--:|--:|---|"]
        for who in everyone:
            taken, healed = (
                "?" if who[name] is None else who[name] for name in ("taken", "healed")
            )
            rows.append(f"| {_text(who['name'])} | {taken} | {healed} | {_ending(who)} |")
        yield "\n".join(rows)


def _names(names: list[str]) -> str:
    return listed(names) if names else "nobody"


def _ending(who: JsonObject) -> str:
    last = last_seen(who)
    word = last["health_word"] if last["status"] == "up" else last["status"]
    figures = f"{last['value']}/{last['max']}, " if "value" in last else ""
    return figures + _text(word.replace("_", " "))


def _prose(recap: JsonObject, zone: timezone) -> Iterator[str]:
    """Give a heading for each day, fight and round, and a paragraph for each turn."""
    above: list[str] = []
    paragraph: list[str] = []
    last = recap["log"][0]
    for line in recap["log"]:
        headings = _headings(line, zone, is_one_fight=bool(recap["fight"]))
        is_long = len(paragraph) >= _SENTENCES_A_PARAGRAPH and line["seq"] != last["seq"]
        # A turn in which nothing happened is not worth a paragraph.
        is_next_turn = line["kind"] == "turn_started" != last["kind"]
        if paragraph and (headings != above or is_next_turn or is_long):
            yield " ".join(paragraph)
            paragraph = []
        for depth, heading in enumerate(headings):
            if headings[: depth + 1] != above[: depth + 1]:
                yield f"{'#' * (depth + 2)} {heading}"
        above, last = headings, line
        paragraph.append(_text(line["text"]))
    yield " ".join(paragraph)


def _headings(line: JsonObject, zone: timezone, *, is_one_fight: bool) -> list[str]:
    if is_one_fight:
        return [f"Round {line['round']}"]
    part = f"Fight, round {line['round']}" if line["fight"] else "Out of combat"
    return [_day(_local(line["at"], zone)), part]


def _local(time: str, zone: timezone) -> datetime:
    return datetime.fromisoformat(time).astimezone(zone)


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def _duration(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    parts = [counted(count, unit) for count, unit in ((hours, "hour"), (rest, "minute")) if count]
    return " ".join(parts) or "under a minute"
