"""A recap's figures as CSV, with a row for each character."""

import csv
import io

from tablewire.protocol.frames import JsonObject
from tablewire.server.replay.story import last_seen
from tablewire.server.rosters.cells import guarded

_FIGURES = ("taken", "healed", "biggest_hit", "falls")


def as_csv(recap: JsonObject) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["name", *_FIGURES, "died", "start", "end", "max", "status"])
    for who in recap["characters"]:
        first, last = who["health"][0], last_seen(who)
        name, died = guarded(who["name"].strip()), "yes" if who["died"] else "no"
        health = [first.get("value"), last.get("value"), last.get("max"), last["status"]]
        writer.writerow([name, *(who[figure] for figure in _FIGURES), died, *health])
    return text.getvalue()
