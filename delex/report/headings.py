"""The headings of the CSV files in a report and in the paper's tables.

Scripts read those files by heading, so they keep their released headings where people now see plainer ones.
"""

import re

import pandas as pd

from delex.render.bias_tables import CLAIMS, FALSE_DISCOVERY_RATE, WEIGHT

_RELEASED = {
    WEIGHT: "LMI × 10⁴",
    FALSE_DISCOVERY_RATE: "q",
    CLAIMS: "distinct claims",
    "effect in points": "effect, points",
    "finding": "verdict",
    "accuracy where the lean helps": "accuracy where it points right",
    "accuracy where it misleads": "where it points wrong",
}


def as_released(table: pd.DataFrame) -> pd.DataFrame:
    """The table under its released headings. A label's share has its percent sign in the heading there."""
    shares = {
        name: f"{found[1]} % (pairs)" for name in table if (found := re.fullmatch("“(.+)” pairs", str(name)))
    }
    bare = {str(name): table[name].str.replace("%", "") for name in shares}
    return table.assign(**bare).rename(columns=_RELEASED | shares)
