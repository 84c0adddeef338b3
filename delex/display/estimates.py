"""Estimates as text: shares in percent, and differences between shares in points."""

from delex.statistics import Estimate

TOO_FEW = "too few groups of pairs for an interval"


def percent(share: float) -> str:
    """A share in percent, for a table whose caption gives the unit: "71.0"."""
    return f"{100 * share:.1f}"


def signed(difference: float, digits: int = 1) -> str:
    """A difference between shares, in points: "+2.0"."""
    return f"{100 * difference:+z.{digits}f}"


def interval_text(difference: Estimate) -> str:
    """The interval of a difference, in points: "-0.4 to +4.4".

    It takes more decimals where one would hide its width, or make it seem to reach zero when it does not.
    """
    if difference.low is None or difference.high is None:
        return TOO_FEW
    for digits in (1, 2, 3):
        low, high = signed(difference.low, digits), signed(difference.high, digits)
        if low != high and (difference.could_be_zero or (float(low) and float(high))):
            break
    return f"{low} to {high}"


def points(difference: Estimate) -> str:
    """A difference with its interval, in points: "+2.0 (-0.4 to +4.4)"."""
    return f"{signed(difference.value)} ({interval_text(difference)})"


def judged(gain: Estimate) -> str:
    """A difference with its interval and its verdict: "+2.0 (-0.4 to +4.4), which could be chance"."""
    verdict = (
        "which could be chance" if gain.could_be_zero else f"a clear {'gain' if gain.value > 0 else 'loss'}"
    )
    return f"{points(gain)}, {verdict}"


def share_text(share: Estimate, digits: int = 1) -> str:
    """A share with its interval, if it has one: "71.0% (64.4% to 76.8%)"."""
    value = f"{share.value:.{digits}%}"
    return value if share.low is None else f"{value} ({share_interval_text(share, digits)})"


def share_interval_text(share: Estimate, digits: int = 1) -> str:
    """The interval of a share: "64.4% to 76.8%"."""
    if share.low is None or share.high is None:
        return TOO_FEW
    return f"{share.low:.{digits}%} to {share.high:.{digits}%}"


def p_text(p: float | None) -> str:
    """A p-value, as "p = 0.1". An estimate has none where its groups are too few."""
    if p is None:
        return "too few groups of pairs for a test"
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def q_text(q: float) -> str:
    """A q-value for a table, as "0.120" or "< 0.001"."""
    return "< 0.001" if q < 0.001 else f"{q:.3f}"
