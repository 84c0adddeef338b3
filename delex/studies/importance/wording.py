"""Token importance in sentences: what each method measures, what it found, and which to believe."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.display.text import shortened
from delex.nli.attribution.importance import METHOD_TITLES, NOTICEABLE, Importance
from delex.nli.inputs import ModelInput
from delex.nli.interface import METHODS, Method
from delex.studies.importance.faithfulness import RANDOM, mean_fall

Curves = Mapping[str, NDArray[np.float64]]  # what `deletion_curves` returns

DEFINITIONS: dict[Method, str] = {
    "occlusion": "Occlusion deletes one token at a time, and measures how far the probability of the label falls, and which label gains.",
    "integrated-gradients": "Integrated gradients fade the whole pair in from blank words, and credit each token "
    "with its share of the change in the probability of the label.",
    "attention": "Attention shows which tokens the model looked at while it read the other text. It does not say "
    "whether a token counted for the label or against it.",
}


def answer(found: Mapping[str, Importance]) -> str:
    """One sentence on the token that mattered most to each model, which are by name."""
    if all(each.is_flat for each in found.values()):
        return f"No single word moves the verdict of {'either' if len(found) > 1 else 'this'} model."

    (first, one), *others = found.items()
    if one.method != "attention" and all(
        each.top() and (each.method, each.target) == (one.method, one.target) for each in found.values()
    ):
        rest = "".join(f", and “{shortened(each.top()[0], 30)}” for {name}" for name, each in others)
        return f"“{shortened(one.top()[0], 30)}” counts most toward “{one.target}” for {first}{rest}."

    def clause(name: str, each: Importance) -> str:
        if each.is_flat:
            return f"no single word moves the verdict of {name}"
        if not (top := each.top(1)):
            return f"no word counts toward “{each.target}” for {name}"
        word = f"“{shortened(top[0], 30)}”"
        return (
            f"{name} looked most at {word}"
            if each.method == "attention"
            else f"{word} counts most toward “{each.target}” for {name}"
        )

    said = ", and ".join(clause(name, each) for name, each in found.items())
    return f"N{said[1:]}." if said.startswith("no ") else f"{said}."


def without_top_word(found: Importance) -> str:
    """A sentence on what deleting the most important word does, or "" unless occlusion found one."""
    if not (found.gaining and (ranked := found.ranked())):
        return ""
    before, place = found.prediction.probabilities[found.target], ranked[0]
    return (
        f"Without “{shortened(found.read.all_words[place].text, 30)}”, “{found.target}” falls from {before:.0%} to "
        f"{before - found.scores[place]:z.0%}, and “{found.gaining[place]}” gains most."
    )


def which_to_believe(figures: Mapping[str, Any]) -> str:
    """Sentences on which importance method is most faithful across the shipped models, as far as the intervals show."""
    falls = [each["falls"] for each in figures.values()]
    best = max(METHODS, key=lambda method: sum(each[method][0] for each in falls))
    wins = sum(all(each[best][1] > each[other][2] for other in METHODS if other != best) for each in falls)
    return (
        f"Where the methods disagree, believe {METHOD_TITLES[best].lower()} first. We tested the "
        "methods on FEVER dev by deleting the tokens that each ranks highest, and it clearly won for "
        f"{wins} of {len(falls)} models that we tried. Such a test favours occlusion, so trust a token more if another method marks it too."
    )


def most_faithful(curves: Mapping[str, Curves]) -> str:
    """One sentence on the method whose top tokens matter most in this pair, for each model by name."""
    best = {name: _best_method(each) for name, each in curves.items()}
    if not any(best.values()):
        return "For this pair, no method does better than deleting tokens at random."
    titles = {name: METHOD_TITLES[method].lower() if method else "none" for name, method in best.items()}
    if len(set(titles.values())) == 1:
        return f"For this pair, the most faithful method is {titles.popitem()[1]}."
    return f"For this pair, the most faithful method is {', and '.join(f'{title} for {name}' for name, title in titles.items())}."


def deletion_effect(curves: Curves, target: str) -> str:
    """A sentence on how far the best method's top tokens move the probability, beside random ones."""
    if not (best := _best_method(curves)):
        return (
            f"No method's top tokens lower the probability of “{target}” noticeably more than random ones do."
        )
    by_chance = round(100 * mean_fall(curves[RANDOM]))
    moved = (
        f"{'lower' if by_chance > 0 else 'raise'} it by {abs(by_chance)}"
        if by_chance
        else "leave it as it is"
    )
    return (
        f"Deleting the top tokens by {METHOD_TITLES[best].lower()} lowers the probability of “{target}” by "
        f"{100 * mean_fall(curves[best]):.0f} points on average. Random ones {moved}."
    )


def _best_method(curves: Curves) -> Method | None:
    """The method whose deletions lower the probability most, unless they hardly lower it or random ones do as well."""
    falls = {method: mean_fall(curves[method]) for method in METHODS if method in curves}
    best = max(falls, key=falls.__getitem__)
    return best if falls[best] >= max(mean_fall(curves[RANDOM]), 0) + NOTICEABLE else None


def strongest_alignment(name: str, tokenized: ModelInput, attention: NDArray[np.float32]) -> str:
    """One sentence on the claim's token and the evidence's that a model's attention joins most strongly."""
    row, column = np.unravel_index(attention.argmax(), attention.shape)
    claim, evidence = (
        shortened(words[place].text, 30) for words, place in zip(tokenized.words, (row, column), strict=True)
    )
    return f"For {name}, the strongest link is from “{claim}” in the claim to “{evidence}” in the evidence."


def share_of_names(kinds: Mapping[str, pd.DataFrame]) -> str:
    """One sentence on how much of each model's importance goes to names and tags, beside its share of the tokens."""
    shares = {name: each.set_index("kind").loc[["names", "tags"]].sum() for name, each in kinds.items()}
    clauses = (
        f"{each['importance']:.0%} of the importance for {name} ({each['tokens']:.0%} of its tokens)"
        for name, each in shares.items()
    )
    return f"Names, numbers and tags get {', and '.join(clauses)}."
