"""Whether each model's wrong answers follow the names in the claims, in sentences."""

from delex.analysis.errors.casebook import Casebook
from delex.corpora.corpus import corpus_title, whole_name
from delex.render.estimates import points

_READINGS = {1: "clearly more than", -1: "clearly fewer than", 0: "not clearly different from"}


def shortcut_sentences(book: Casebook) -> list[str]:
    """A sentence for each model, on whether it gives a misleading name's label more often than chance would."""
    source, sentences = corpus_title(whole_name(book.shortcuts.source)), []
    for model, test, follows in zip(book.paired.names, book.shortcuts.tests, book.follows, strict=True):
        if test is None:
            sentences.append(
                f"No claim here has a name that leans to a wrong label in {source}, so no name can mislead."
            )
            continue
        said = (
            f"Of the pairs whose name leans to a wrong label, {model} gives that label to {test.followed:,} of "
            f"{test.pairs:,}."
        )
        if test.excess.low is None:
            said += " There are too few such pairs to tell whether that is chance."
        else:
            said += (
                f" That is {_READINGS[test.excess.sign]} the {test.by_chance:,.1f} that chance would give. The "
                f"difference is {points(test.excess)} points."
            )
        if test.followed and not follows.any():
            said += " It masks these names, or was trained on other data, so it cannot be following them."
        sentences.append(said)
    return list(dict.fromkeys(sentences))
