"""Putting mistakes right.

`undo` puts back the values that an action changed, and is itself one more step of play. `amend`
is no step: it rewords an earlier one, and the steps since are played again. The log keeps each
step as it first happened, and each correction keeps the steps that came out differently.
"""
