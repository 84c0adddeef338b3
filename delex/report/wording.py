"""Words for a result that claim no more than its interval."""

from delex.intervals import Estimate, points

FEWEST_GROUPS = 10  # with fewer, a bootstrap's interval is too narrow to rest a claim on


def share(estimate: Estimate) -> str:
    value, low, high = estimate
    return f"{value:.1%}" if low is None or high is None else f"{value:.1%} ({low:.1%} to {high:.1%})"


def comparison(first: str, second: str, measure: str, difference: Estimate, groups: int) -> str:
    """One sentence on `first`'s score minus `second`'s, measured on so many groups of pairs."""
    if groups < FEWEST_GROUPS:
        return (
            f"The pairs are too few, or share too many texts, to tell whether {first} differs from {second}."
        )
    if difference.could_be_zero:
        return f"In {measure}, {first} cannot be told from {second}: the difference is {points(difference)} points."
    side = "above" if difference.value > 0 else "below"
    return f"In {measure}, {first} is {side} {second}: the difference is {points(difference)} points."


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
