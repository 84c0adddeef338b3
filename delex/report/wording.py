"""Words for a result that claim no more than its interval."""

from delex.render.estimates import interval_text, signed
from delex.statistics import FEWEST_GROUPS, Estimate


def comparison(first: str, second: str, measure: str, difference: Estimate, groups: int) -> str:
    """One sentence on `first`'s score minus `second`'s, measured on so many groups of pairs."""
    if groups < FEWEST_GROUPS:
        return f"{first} cannot be compared with {second}: the pairs are too few, or share too many texts."
    if difference.could_be_zero:
        found = f"{signed(difference.value)} points ({interval_text(difference)})"
        return f"{first} cannot be told from {second} in {measure}: the difference is {found}."
    low, high = sorted(abs(100 * (end or 0)) for end in difference[1:3])
    verb = "beats" if difference.value > 0 else "falls short of"
    return f"{first} {verb} {second} in {measure}, by {abs(100 * difference.value):.1f} points ({low:.1f} to {high:.1f})."


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
