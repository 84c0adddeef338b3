"""Token importance in sentences: what each method measures, what it found, and which to believe."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.display.text import shortened
from delex.masking.masked import MaskedPair
from delex.masking.policy import NAME_TYPES
from delex.nli.attribution.importance import METHOD_TITLES, NOTICEABLE, Importance
from delex.nli.inputs import ModelInput
from delex.nli.interface import METHODS, Method
from delex.studies.importance.corpus_importance import are_entities
from delex.studies.importance.faithfulness import RANDOM, mean_fall

Curves = Mapping[str, NDArray[np.float64]]  # what `deletion_curves` returns

DEFINITIONS: dict[Method, str] = {
    "occlusion": "Occlusion deletes one token at a time, and measures how far the probability of the label falls, and which label gains.",
    "integrated-gradients": "Integrated gradients fade the whole pair in from blank words, and credit each token "
    "with its share of the change in the probability of the label.",
    "attention": "Attention shows which tokens the model looked at while it read the other text. It does not say "
    "whether a token counted for the label or against it.",
}
ADVICE = (
    "Where the methods disagree, believe occlusion first: on FEVER dev, deleting its top tokens moved our models most. "
    "Such a test favours occlusion, so trust a token more if another method marks it too."
)
_TOP = 3  # a name among so many top words is spoken of before them


def answer(explained: Mapping[str, Importance], masked: MaskedPair) -> str:
    """One sentence on the word that mattered most to each model, or on the names if one is among some top words.

    `explained` is by the model's name, and `masked` is the pair under OA-NER, which tells where its names are.
    """
    if all(each.is_flat for each in explained.values()):
        return f"No single word moves the verdict of {'either' if len(explained) > 1 else 'this'} model."
    is_about_names = any(_names(each, masked, _TOP) for each in explained.values())

    def clause(model: str, scores: Importance) -> str:
        toward, ranked = f"toward “{scores.target}” for {model}", scores.ranked()
        if scores.is_flat:
            return f"no single word moves the verdict of {model}"
        if scores.method == "attention" and ranked:
            return f"{model} looked most at {_quoted(scores, ranked[0])}"
        if is_about_names:
            names = _names(scores, masked)
            return (
                f"the name {_quoted(scores, names[0])} counts {toward}"
                if names
                else f"no name counts {toward}"
            )
        return f"{_quoted(scores, ranked[0])} counts most {toward}" if ranked else f"no word counts {toward}"

    said = ", and ".join(clause(*each) for each in explained.items())
    return f"{said[0].upper()}{said[1:]}." if said.startswith(("no ", "the name ")) else f"{said}."


def without_top_word(scores: Importance, masked: MaskedPair) -> str:
    """A sentence on what deleting the top word does, or a name among the top words. Only occlusion gives one."""
    if not (scores.gaining and (ranked := _names(scores, masked, _TOP) or scores.ranked())):
        return ""
    before, place = scores.prediction.probabilities[scores.target], ranked[0]
    side = "claim" if place < len(scores.read.words[0]) else "evidence"
    stronger = "".join(
        f" {_quoted(scores, top)} matters more still." for top in scores.ranked()[:1] if top != place
    )
    return (
        f"Without {_quoted(scores, place)} in the {side}, “{scores.target}” falls from {before:.0%} to "
        f"{before - scores.scores[place]:z.0%}, and “{scores.gaining[place]}” gains most.{stronger}"
    )


def other_label_note(scores: Importance) -> str:
    """A sentence that says when the shades are for a label that the model did not choose, or else ""."""
    if scores.target == scores.prediction.label:
        return ""
    return f"The shades are for “{scores.target}”, which it gives {scores.prediction.probabilities[scores.target]:.0%}."


def _names(scores: Importance, masked: MaskedPair, top: int | None = None) -> list[int]:
    """The places of the names, or of their tags, among the `top` words that count toward the label, in that order."""
    is_name = are_entities(scores.read, masked, NAME_TYPES)
    return [place for place in scores.ranked()[:top] if is_name[place]]


def _quoted(scores: Importance, place: int) -> str:
    return f"“{shortened(scores.read.all_words[place].text, 30)}”"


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
