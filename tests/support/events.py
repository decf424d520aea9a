"""What the contract promises of the events that one viewer gets."""

from functools import cache

from jsonschema import Draft202012Validator

from tablewire.rules.engine.catalog import describe


@cache
def _validators(game):
    return {kind: Draft202012Validator(data) for kind, data in describe(game)["events"].items()}


def check_schemas(game, events):
    """The core's kinds are declared in engine/common_events.py, and a game's in its events.py."""
    validators = _validators(game)
    for event in events:
        if event["kind"] in validators:
            validators[event["kind"]].validate(event["data"])
        else:
            assert not game.events, f"the event {event['kind']} is not declared"


def check_changes(events, before, after):
    """Each `change` starts where the last ended, from the bar in one view to that in the next."""
    old, new = (
        {key: who["bar"]["value"] for key, who in view["characters"].items() if "bar" in who}
        for view in (before, after)
    )
    health = dict(old)
    added = {e["characters"][0] for e in events if e["kind"] == "character_added"}
    for event in events:
        for key, change in event["data"].get("change", {}).items():
            assert key in event["characters"], event
            if key in added:
                health.setdefault(key, change["before"])
            assert health.get(key) == change["before"] != change["after"], event
            health[key] = change["after"]
    for key in old.keys() & new.keys():
        # An edit's figures are not for the owner whom it brings, nor for the one whom it replaces.
        if before["characters"][key]["owner"] == after["characters"][key]["owner"]:
            assert health[key] == new[key], events
    for key in (old.keys() - new.keys()) & after["characters"].keys():
        assert health[key] == old[key], "a sheet that has just been veiled has leaked"
