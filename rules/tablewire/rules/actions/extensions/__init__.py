"""Args that the core adds to a game's own `damage`, `heal` and `add_condition`.

A game's own arg of the same name wins, and only what needs that name is off.
"""
