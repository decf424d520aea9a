"""The odds of an action, found by running the game's own rules over the ways that chance falls."""
