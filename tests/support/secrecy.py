"""What a player or a watcher may be sent, worked out from the GM's view and the contract."""

import json
import re

NOTES = ("note", "secret_note")
# As the improviser names a character, with the number of a copy.
IMPROVISED_NAME = re.compile(r"\bZ[qtw][\w+/-]*( \d+)?")


def sight(client, who):
    return "full" if client.seat and who["owner"] == client.seat else who["visibility"]


def allowed_view(client, whole):
    """What the contract lets a player or a watcher see, worked out from the GM's view."""
    known = {key for key, who in whole["characters"].items() if sight(client, who) != "hidden"}
    characters = {}
    for key, who in whole["characters"].items():
        unread = ("secret_note",) if client.seat and who["owner"] == client.seat else NOTES
        who = {field: value for field, value in who.items() if field not in unread}
        if sight(client, who) == "full":
            characters[key] = who | {"conditions": [_held(c, known) for c in who["conditions"]]}
        elif sight(client, who) == "summary":
            characters[key] = {k: v for k, v in who.items() if k not in ("bar", "sheet", "prompts")}
            characters[key]["conditions"] = [{"name": c["name"]} for c in who["conditions"]]
    room = {key: value for key, value in whole["room"].items() if not key.endswith("_token")}
    turns = {
        "order": [key for key in whole["turns"]["order"] if key in known],
        "current": whole["turns"]["current"] if whole["turns"]["current"] in known else None,
        "acted": {key: when for key, when in whole["turns"]["acted"].items() if key in known},
    }
    shared = {part: value for part, value in whole.items() if part != "library"}
    return shared | {"room": room, "characters": characters, "turns": turns}


def _held(condition, known):
    until = condition.get("until", {})
    if until.get("turn_of") and until["turn_of"] not in known:
        return condition | {"until": until | {"turn_of": None}}
    return condition


def _is_named(name, text):
    return re.search(rf"{name}\b(?! \d)", text)


def check_secrecy(client, frames, before, after, asked):
    forms = {}
    for state in (before, after):
        for key, who in state["characters"].items():
            forms.setdefault(key, []).append(who)
    text = json.dumps(frames, ensure_ascii=False)
    known_names = {w["name"] for ws in forms.values() for w in ws if sight(client, w) != "hidden"}
    readable = str([allowed_view(client, state) for state in (before, after)]) + asked
    for secret in re.findall(r"\bXq[a-z]{3}\b", text):
        assert secret in readable, "a note or a name from the library has leaked"
    veiled = {}
    for key, versions in forms.items():
        sights = {sight(client, who) for who in versions}
        assert sights != {"hidden"} or key in asked or key not in text
        for name in {who["name"] for who in versions} - known_names:
            assert not _is_named(name, text), (name, text)
        if "full" not in sights:
            veiled[key] = versions

    # Copies of a template share its name, or the first part of it.
    veiled_names = {w["name"] for ws in veiled.values() for w in ws} - {
        w["name"] for key, ws in forms.items() if key not in veiled for w in ws
    }

    def has_figures(sentence):
        words = [*known_names, *re.findall(r'"([^"]*)"', asked)]
        for word in sorted(words, key=len, reverse=True):
            sentence = sentence.replace(word, "") if len(word) > 2 else sentence
        return re.search(r"\d", sentence)

    for frame in frames:
        for event in frame.get("events", ()):
            if veiled.keys() & set(event["characters"]):
                assert event["data"].keys() <= {"undoes"}, event
                # An amend retells old sentences, with names that may have changed since.
                is_retold = event["kind"] == "amend"
                sentence = IMPROVISED_NAME.sub("", event["text"]) if is_retold else event["text"]
                assert not has_figures(sentence), event
        if any(_is_named(name, frame.get("message", "")) for name in veiled_names):
            # A conflict gives the seq of an action whose event its reader got.
            assert not has_figures(re.sub(r", at \d+,", "", frame["message"])), frame
        if frame["type"] == "ack" and any(key in asked for key in veiled):
            figures = [value for value in frame["result"].values() if not isinstance(value, bool)]
            assert not figures, (frame, asked, list(veiled))
