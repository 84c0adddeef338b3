"""What the Bias and Dial pages say about the terms that lean: their answers, and their methods."""

from collections.abc import Mapping

import pandas as pd

from delex.display.text import counted, shortened
from delex.statistics import FALSE_DISCOVERIES
from delex.studies.bias.ledger import Shortcuts
from delex.terms.counts import Counts
from delex.vocabulary import MASKING_PHRASES

# What can become of a lean under a masking, each with its heading and its meaning.
FATES = {
    "removed": (
        "Leans that masking removes",
        "These names and words leaned to a label, and no longer do once the text is masked.",
    ),
    "left": (
        "Leans that masking leaves",
        "Masking does not hide these terms, or not everywhere, so a model can still use them.",
    ),
    "created": (
        "Leans that masking creates",
        "Tags can lean too. So can the mere fact that the claim's tags come again in the evidence, which gives a "
        "model a new shortcut.",
    ),
}
LEDGER_METHOD = (
    "We list the terms that lean to a label more than chance would explain, once in the unmasked text and once in "
    "the masked text, and compare the two lists. Each lean counts once, however strong or weak it is."
)
SHORTCUT_METHOD = (
    "The classifier is linear: it adds up one weight for each term that it is shown. “Tags alone” also tells it "
    "whether the claim's tags come again in the evidence. It is scored on pairs that it was not trained on "
    "(cross-validation), and pairs that share a claim or evidence stay together. Its accuracy is averaged over the "
    "labels (balanced accuracy), so it gains nothing by always giving the commonest label."
)


def lean_method(fewest: int) -> list[str]:
    """The paragraphs that say how leans are found, among terms that are in at least `fewest` claims."""
    return [
        "For each term, we count the pairs that contain it, and compare their labels with those of all pairs. A term "
        f"is tested only if it is in at least {counted(fewest, 'different claim')}. Pairs that share a claim, evidence "
        "or story are not independent, so together they count for less. The range in brackets is a 95% interval.",
        "Among many terms, some will lean by luck. A term's false discovery rate (its q-value) is the share of such "
        "flukes to expect if we accept it and all the terms with stronger evidence. We call a lean more than chance "
        f"if that rate is at most {FALSE_DISCOVERIES:.0%}.",
        "The weight of a lean is its local mutual information, multiplied by 10,000. It is large if the term is common "
        "and leans far. A lean is a fact about the pairs, and does not show that any model uses it.",
    ]


def list_answer(counts: Counts, rows: pd.DataFrame, things: str, where: str, search: str = "") -> str:
    """How many of a list's terms lean beyond chance.

    Args:
        counts: The counts that the list comes from.
        rows: The ranked terms, of which there is at least one.
        things: What they are, in the plural, such as "words".
        where: Where they were counted, such as "in the claim".
        search: What the visitor searched for, if anything.
    """
    leaning = rows["significant"].sum()
    which = (
        f"{where} that contain “{shortened(search.strip())}”" if search.strip() else f"that we tested {where}"
    )
    how_many = f"{leaning:,} out of {len(rows):,}" if leaning else "none"
    return f"Of the {things} {which}, {how_many} clearly {'lean' if leaning > 1 else 'leans'} to a label, in {counts.title}."


def ledger_answer(counts: Counts, fates: Mapping[str, pd.DataFrame], where: str) -> str:
    """How many leans a masking removes, leaves and creates. `fates` is what `ledger` returns."""
    removed, left, created = (len(fates[fate]) for fate in FATES)
    creates = f"creates {counted(created, 'new lean') if created else 'no new lean'}"
    if not (before := removed + left):
        return f"In {counts.title}, no name or word {where} clearly leans to a label, and this masking {creates}."
    return (
        f"In {counts.title}, {counted(before, 'term')} {where} clearly {'leans' if before == 1 else 'lean'} to a "
        f"label: this masking removes {f'{removed:,}' if removed else 'none'} of those leans, and {creates}."
    )


def shortcut_answer(scores: Shortcuts, masking: str, labels: int) -> str:
    """How often a classifier is right from the claim alone, before and after a masking, and from its tags alone."""
    claim = scores["the claim alone"]
    return (
        f"A simple classifier that never reads the evidence is right {claim['lex']:.0%} of the time on unmasked text, "
        f"and {claim[masking]:.0%} {MASKING_PHRASES[masking]}. One that sees nothing but the tags is right "
        f"{scores['tags alone'][masking]:.0%} of the time. Each label counts alike in these figures, so guessing, or "
        f"always giving the commonest label, would give {1 / labels:.0%}."
    )
