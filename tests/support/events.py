"""What the contract promises of the events that one viewer gets."""


def check_changes(events, before, after):
    """Each `change` starts where the last ended, from the bar in one view to that in the next."""
    old, new = (
        {key: who["bar"]["value"] for key, who in view["characters"].items() if "bar" in who}
        for view in (before, after)
    )
    health = dict(old)
    for event in events:
        for key, change in event["data"].get("change", {}).items():
            assert key in event["characters"], event
            assert health.get(key) == change["before"] != change["after"], event
            health[key] = change["after"]
    for key in old.keys() & new.keys():
        # An edit's figures are not for the owner whom it brings, nor for the one whom it replaces.
        if before["characters"][key]["owner"] == after["characters"][key]["owner"]:
            assert health[key] == new[key], events
    for key in (old.keys() - new.keys()) & after["characters"].keys():
        assert health[key] == old[key], "a sheet that has just been veiled has leaked"
