"""Compares two descriptions from `surface`, and names what would break a program."""

import re

_LOWER_BOUNDS = ("minimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties")
_RESTRICTIONS = (*_LOWER_BOUNDS, *_UPPER_BOUNDS, "type", "enum", "pattern", "uniqueItems")
_MAY_GROW = ("type", "enum", "bases", "statuses", "variables")
_BY_POSITION = ("positional_only", "positional_or_keyword")
# Two patterns cannot be compared in general, so a changed one must still take each of these.
_SAMPLE_TEXTS = (
    *("a", "7", "?", "x" * 80, "x" * 128, "hero-1", "Scene.a1.Token.b_2:c", " Old  Tom "),
    *("Zoë", "Иван", "山田", "ليلى", "O'Brien", "👩\u200d🚀", "❤\ufe0f", 'Jo "Red", #1 <b>'),
    *("d20", "2d6", "2D6+1", "2d6 + 1d4 - 3", "10H", "RJ"),
)


def breaks(released, current):
    """Give a sentence for each incompatible change. Additions give none."""
    return list(_compare_each("", released, current))


def _compare_each(prefix, released, current):
    for name, old in released.items():
        if name in current:
            yield from _compare(prefix + name, old, current[name])
        else:
            yield f"{prefix}{name} is gone"


def _compare(path, old, new):
    for key in _RESTRICTIONS:
        if key in new and key not in old:
            yield f"{path} has a new {key}"
    for key, was in old.items():
        now = new.get(key)
        if key not in new:
            if key not in _RESTRICTIONS:
                yield f"{path} has lost its {key}"
        elif key == "parameters":
            yield from _compare_parameters(path, was, now)
        elif key == "properties":
            yield from _compare_each(f"{path}.", was, now)
            if [name for name in now if name in was] != [name for name in was if name in now]:
                yield f"{path} has its fields in another order"
        elif key != "default" and isinstance(was, dict) and isinstance(now, dict):
            yield from _compare(f"{path}.{key}", was, now)
        elif not _is_compatible(key, was, now):
            yield f"{path} had {key} {was}, and now has {now}"


def _is_compatible(key, was, now):
    if key in _MAY_GROW:
        return _as_set(was) <= _as_set(now)
    if key in ("required", "required_flags"):
        return now <= was if isinstance(was, int) else set(now) <= set(was)
    if key == "pattern":
        return all(re.search(now, text) for text in _SAMPLE_TEXTS if re.search(was, text))
    if key in _LOWER_BOUNDS:
        return now <= was
    if key in _UPPER_BOUNDS:
        return now >= was
    return now == was


def _as_set(value):
    return set(value) if isinstance(value, list) else {value}


def _compare_parameters(path, old, new):
    unmatched = list(new)
    for place, was in enumerate(old):
        now = _counterpart(was, place, new)
        if now is None:
            yield f"{path} has lost or moved its parameter {was['name']}"
            continue
        unmatched.remove(now)
        for key in ("default", "variable"):
            if was.get(key) is not None and was[key] != now.get(key):
                yield f"{path} has another {key} for {was['name']}"
    for now in unmatched:
        if "default" not in now and not now["passed"].startswith("var_"):
            yield f"{path} now requires {now['name']}"


def _counterpart(was, place, new):
    """Find the parameter that takes a value which is passed as it was to the released one."""
    passed = was["passed"]
    candidates = new[place : place + 1] if passed in _BY_POSITION else new
    for now in candidates:
        if passed.startswith("var_"):
            fits = now["passed"] == passed
        elif passed == "positional_only":
            fits = now["passed"] in _BY_POSITION
        else:
            fits = now["name"] == was["name"] and now["passed"] in (passed, "positional_or_keyword")
        if fits:
            return now
    return None
