"""The findings, as Markdown."""

from statistics import median

from attrs import frozen


@frozen
class Verdict:
    figure: str
    target: str
    measured: str
    met: bool


@frozen
class Section:
    title: str
    #: Paragraphs and tables.
    blocks: list[str]
    verdicts: list[Verdict]


def ratio_verdict(figure, ratio, *, of, at_least=None, at_most=None):
    bound = f"at most {at_most:g}" if at_least is None else f"at least {at_least:g}"
    met = ratio.value <= at_most if at_least is None else ratio.value >= at_least
    return Verdict(figure, f"{bound} × {of}", str(ratio), met)


def number(value):
    return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"


def spread(values):
    """The median, and the range."""
    values = list(values)
    if len(values) == 1:
        return number(values[0])
    return f"{number(median(values))} ({number(min(values))}–{number(max(values))})"


def medians(samples):
    """For each case, the median of each figure that its runs gave."""
    return [[median(column) for column in zip(*runs, strict=True)] for runs in samples.values()]


def spreads(samples):
    """For each case, a row of a table."""
    return [
        [case if isinstance(case, str) else f"{case:,}", *map(spread, zip(*runs, strict=True))]
        for case, runs in samples.items()
    ]


def percent(shares):
    return f"{median(shares):.0%}"


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def report(facts, sections):
    verdicts = [
        [verdict.figure, verdict.target, verdict.measured, "met" if verdict.met else "**missed**"]
        for section in sections
        for verdict in section.verdicts
    ]
    blocks = ["# Benchmark", "\n".join(f"- {name}: {fact}" for name, fact in facts.items())]
    if verdicts:
        blocks += ["## Targets", table(["Figure", "Target", "Measured", "Verdict"], verdicts)]
    for section in sections:
        blocks += [f"## {section.title}", *section.blocks]
    return "\n\n".join(blocks)
