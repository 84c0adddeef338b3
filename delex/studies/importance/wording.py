"""Token importance in sentences: what each method measures, what it found, and which to believe."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.display.text import joined, shortened
from delex.nli.attribution.importance import METHOD_TITLES, Importance
from delex.nli.inputs import ModelInput
from delex.nli.interface import METHODS, Method
from delex.studies.importance.faithfulness import RANDOM, mean_fall

DEFINITIONS: dict[Method, str] = {
    "occlusion": "Occlusion deletes one token at a time, and measures how far the probability of the label falls.",
    "integrated-gradients": "Integrated gradients fade the whole pair in from blank words, and credit each token "
    "with its share of the change in the probability of the label.",
    "attention": "Attention shows which tokens the model looked at while it read the other text. It does not say "
    "whether a token counted for the label or against it.",
}


def most_important(found: Importance, method: Method) -> str:
    """One sentence on the tokens that mattered most to a model."""
    words = joined(f"“{shortened(word, 30)}”" for word in found.top())
    if not words:
        return "This model read no words of this pair."
    if method == "attention":
        return f"This model looked most at {words}."
    if found.scores.max() < 0.005:
        return f"No single token makes “{found.target}” more likely."
    return f"The tokens that count most toward “{found.target}” are {words}."


def which_to_believe(figures: Mapping[str, Any]) -> str:
    """Sentences on which importance method is most faithful across the shipped models, as far as the intervals show."""
    falls = [each["falls"] for each in figures.values()]
    best = max(METHODS, key=lambda method: sum(each[method][0] for each in falls))
    wins = sum(all(each[best][1] > each[other][2] for other in METHODS if other != best) for each in falls)
    return (
        f"There are several methods to find the tokens that matter. Where they disagree, believe {METHOD_TITLES[best].lower()} first. {DEFINITIONS[best]} We tested the "
        "methods on FEVER dev by deleting the tokens that each ranks highest, and it clearly won for "
        f"{wins} of {len(falls)} models that we tried. Such a test favours occlusion, so trust a token more if another method marks it too."
    )


def most_faithful(curves: Mapping[str, NDArray[np.float64]], target: str) -> str:
    """One sentence on the method whose top tokens matter most in this pair."""
    falls = {method: mean_fall(curves[method]) for method in METHODS if method in curves}
    best, by_chance = max(falls, key=falls.__getitem__), mean_fall(curves[RANDOM])
    if falls[best] <= by_chance:
        return "For this pair, no method does better than deleting tokens at random."
    return (
        f"For this pair, the best method is {METHOD_TITLES[best].lower()}. Deleting its top tokens lowers the "
        f"probability of “{target}” by {100 * falls[best]:.0f} points on average, and deleting random ones by "
        f"{100 * by_chance:z.0f}."
    )


def strongest_alignment(tokenized: ModelInput, attention: NDArray[np.float32]) -> str:
    """One sentence on the claim's token and the evidence's that attention joins most strongly."""
    row, column = np.unravel_index(attention.argmax(), attention.shape)
    claim, evidence = (
        shortened(words[place].text, 30) for words, place in zip(tokenized.words, (row, column), strict=True)
    )
    return f"The strongest link is from “{claim}” in the claim to “{evidence}” in the evidence."


def share_of_names(kinds: pd.DataFrame) -> str:
    """One sentence on how much of a model's importance goes to names and tags, beside their share of the tokens."""
    shares = kinds.set_index("kind").loc[["names", "tags"]]
    what = (
        "Tags" if shares.loc["tags", "tokens"] > shares.loc["names", "tokens"] else "Names, dates and numbers"
    )
    importance, tokens = shares.loc["tags" if what == "Tags" else "names"]
    return f"{what} make up {tokens:.0%} of the tokens, and get {importance:.0%} of the importance."
