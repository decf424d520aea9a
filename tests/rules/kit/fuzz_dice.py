"""Fuzz the dice parser for two minutes: `python -m tests.rules.kit.fuzz_dice`. It needs atheris."""

import sys

import atheris

with atheris.instrument_imports(include=["tablewire.rules.kit.dice"]):
    from tablewire.protocol import BadArgs, limits
    from tablewire.rules.kit.dice import Dice


def check(data):
    try:
        dice = Dice.parse(data.decode(errors="ignore"))
    except BadArgs:
        return
    assert len(dice.sides) <= limits.DICE
    assert all(1 <= sides <= limits.DIE_SIDES for sides in dice.sides)
    for values in (dice.sides, [1] * len(dice.sides)):
        total = dice.total(values)
        assert abs(total) <= limits.AMOUNT
        # Python is the second opinion on the sum that players are shown.
        assert eval(dice.worked(values).partition(" = ")[0].replace("/", "//")) == total


if __name__ == "__main__":
    flags = ["-max_total_time=120", f"-max_len={2 * limits.DICE_LENGTH}", "-len_control=0"]
    atheris.Setup([sys.argv[0], *flags, *sys.argv[1:]], check)
    atheris.Fuzz()
