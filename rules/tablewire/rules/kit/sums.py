"""A parsed sum of dice and numbers: its value, its wording, and the totals that it can come to."""

from collections.abc import Iterator
from itertools import islice

from attrs import evolve, frozen

from tablewire.rules.kit.chance import TooManyWays

# Finding the totals of 40d6 or of 3d100 takes about this many steps.
_MOST_STEPS = 32_000

# For each total, one set of dice that gives it, and its probability.
_Totals = dict[int, tuple[tuple[int, ...], float]]


@frozen
class Roll:
    count: int
    sides: int


@frozen
class Operation:
    left: "Node"
    sign: str
    right: "Node"


Node = int | Roll | Operation


def sides_in(node: Node) -> Iterator[int]:
    if isinstance(node, Roll):
        yield from [node.sides] * node.count
    elif isinstance(node, Operation):
        yield from sides_in(node.left)
        yield from sides_in(node.right)


def with_dice_doubled(node: Node) -> Node:
    if isinstance(node, Operation):
        return evolve(node, left=with_dice_doubled(node.left), right=with_dice_doubled(node.right))
    return evolve(node, count=2 * node.count) if isinstance(node, Roll) else node


def _apply(left: int, sign: str, right: int) -> int:
    if sign in "+-":
        return left + right if sign == "+" else left - right
    return left * right if sign == "*" else left // right


def value_of(node: Node, values: Iterator[int]) -> int:
    if isinstance(node, Operation):
        return _apply(value_of(node.left, values), node.sign, value_of(node.right, values))
    return sum(islice(values, node.count)) if isinstance(node, Roll) else node


def range_of(node: Node) -> tuple[int, int]:
    if isinstance(node, Operation):
        lefts, rights = range_of(node.left), range_of(node.right)
        ends = [_apply(left, node.sign, right) for left in lefts for right in rights]
        return min(ends), max(ends)
    return (node.count, node.count * node.sides) if isinstance(node, Roll) else (node, node)


def written(node: Node, values: Iterator[int] | None) -> str:
    """Write a node out with these values for its dice, or else with the dice themselves."""
    if isinstance(node, int):
        return str(node)
    if isinstance(node, Roll):
        if values is None:
            return f"{node.count}d{node.sides}"
        return " + ".join(map(str, islice(values, node.count)))
    left, right = written(node.left, values), written(node.right, values)
    if node.sign in "*/" and _is_sum(node.left, left):
        left = f"({left})"
    is_product = isinstance(node.right, Operation) and node.sign in "*/"
    if is_product or (node.sign != "+" and _is_sum(node.right, right)):
        right = f"({right})"
    return f"{left} {node.sign} {right}"


def _is_sum(node: Node, text: str) -> bool:
    return node.sign in "+-" if isinstance(node, Operation) else " + " in text


def each_total(root: Node, typed: tuple[int, ...]) -> list[tuple[tuple[int, ...], float]]:
    """Give one set of dice for each total, and the total's probability. Typed dice come first."""
    given, steps = iter(typed), 0

    def combined(left: _Totals, sign: str, right: _Totals) -> _Totals:
        nonlocal steps
        if (steps := steps + len(left) * len(right)) > _MOST_STEPS:
            raise TooManyWays
        found: _Totals = {}
        for one, (first, p) in left.items():
            for other, (rest, q) in right.items():
                total = _apply(one, sign, other)
                dice, before = found.get(total) or (first + rest, 0.0)
                found[total] = dice, before + p * q
        return found

    def totals(node: Node) -> _Totals:
        if isinstance(node, int):
            return {node: ((), 1.0)}
        if isinstance(node, Operation):
            return combined(totals(node.left), node.sign, totals(node.right))
        found = totals(0)
        for _ in range(node.count):
            faces = list(islice(given, 1)) or range(1, node.sides + 1)
            found = combined(found, "+", {face: ((face,), 1 / len(faces)) for face in faces})
        return found

    return list(totals(root).values())
