"""Whether each model's wrong answers follow the names in the claims, in sentences."""

from delex.analysis.errors.error_tables import Casebook
from delex.render.estimates import points


def shortcut_sentences(book: Casebook) -> list[str]:
    """For each model, whether it gives a misleading name's label more often than chance would."""
    source, sentences = book.shortcuts.source, []
    for model, test, follows in zip(book.paired.names, book.shortcuts.tests, book.follows, strict=True):
        if test is None:
            sentences.append(f"No claim has a name that leans to a wrong label in {source}, beyond chance.")
            continue
        reading = "more" if test.excess.value > 0 else "fewer"
        sentences.append(
            f"Of the pairs whose name leans to a wrong label, {model} gives that label to {test.followed:,} of "
            f"{test.pairs:,}. Chance, from its answers to all pairs with the same gold label, would give "
            f"{test.by_chance:,.1f}: {'no clear difference' if test.excess.could_be_zero else f'clearly {reading}'}, "
            f"at {points(test.excess)} points."
        )
        if test.followed and not follows.any():
            sentences[-1] += (
                " It masks these names, or was trained on other data, so it cannot be following them."
            )
    return list(dict.fromkeys(sentences))
