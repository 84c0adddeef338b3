"""Whether each model's wrong answers follow the names in the claims, in sentences."""

from delex.analysis.errors.casebook import Casebook
from delex.render.estimates import points

_READINGS = {1: "its count is clearly higher", -1: "its count is clearly lower", 0: "no clear difference"}


def shortcut_sentences(book: Casebook) -> list[str]:
    """For each model, whether it gives a misleading name's label more often than chance would."""
    source, sentences = book.shortcuts.source, []
    for model, test, follows in zip(book.paired.names, book.shortcuts.tests, book.follows, strict=True):
        if test is None:
            sentences.append(f"No claim has a name that leans to a wrong label in {source}, beyond chance.")
            continue
        said = (
            f"Of the pairs whose name leans to a wrong label, {model} gives that label to {test.followed:,} of "
            f"{test.pairs:,}."
        )
        if test.excess.low is None:
            said += " That is too few groups of pairs to tell from chance."
        else:
            said += (
                f" Chance, from its answers to all pairs with the same gold label, would give {test.by_chance:,.1f}: "
                f"{_READINGS[test.excess.sign]}, at {points(test.excess)} points."
            )
        if test.followed and not follows.any():
            said += " It masks these names, or was trained on other data, so it cannot be following them."
        sentences.append(said)
    return list(dict.fromkeys(sentences))
