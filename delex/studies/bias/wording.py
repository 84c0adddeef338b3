"""What the Bias and Dial pages say about the terms that lean: their answers, and their methods."""

from collections.abc import Mapping

import pandas as pd

from delex.display.estimates import share_text
from delex.display.text import counted, joined, shortened
from delex.scoring.linear_classifier import FOLDS
from delex.statistics import FALSE_DISCOVERIES
from delex.studies.bias import tables
from delex.studies.bias.cells import TEXTS
from delex.studies.bias.ledger import CLAIM_ALONE, Shortcuts
from delex.studies.bias.sources import Leaks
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
    "The classifier is linear: it adds up one weight for each thing that it is shown. It is scored on pairs that it was "
    f"not trained on ({FOLDS}-fold cross-validation). Pairs that share a claim or evidence stay together, as do "
    "near-duplicate claims. Its accuracy is averaged over the labels (balanced accuracy), so it gains nothing by always "
    "giving the commonest label."
)
LEAKS_METHOD = (
    "A simple classifier reads one part of each row, and nothing else: a text's words and length, or a column's value. "
    "That part gives the label away if the classifier's whole 95% interval lies above guessing. The columns' intervals "
    "are widened for their number. A column that was written after the verdict may well tell it, and does harm only if "
    "a model reads it. A term is left out if it owes its lean to a stronger one, as overlapping phrases do. "
    "Terms that lean only slightly are listed last."
)
TAGS_NOTE = "“Tags alone” also tells the classifier whether the claim's tags come again in the evidence."

_NAMED = 3  # in one sentence


def lean_method(fewest: int) -> list[str]:
    """The paragraphs that say how leans are found, among terms that are in at least `fewest` claims."""
    return [
        "For each term, we count the pairs that contain it, and compare their labels with those of all pairs. A term "
        f"is tested only if it is in at least {counted(fewest, 'different claim')}. Near-duplicate claims count as one, and pairs that share a "
        "claim, evidence or story count for less. The range in brackets is a 95% interval.",
        "Among many terms, some will lean by luck. A term's false discovery rate (its q-value) is the share of such "
        "flukes to expect if we accept it and all the terms with stronger evidence. We call a lean more than chance "
        f"if that rate is at most {FALSE_DISCOVERIES:.0%}.",
        "The weight of a lean is its local mutual information, multiplied by 10,000. It is large if the term is common "
        "and leans far. A lean is a fact about the pairs, and does not show that any model uses it.",
    ]


def leaks_answer(leaks: Leaks) -> str:
    """One sentence on which sources give the label away, with the figures of the first few."""
    if not (scores := [each.score for each in leaks.sources if each.score]):
        return (
            f"In {leaks.title}, there are too few pairs to tell what gives the label away: that needs two labels, each in "
            f"{FOLDS} groups of pairs that share no text."
        )
    said = [
        f"{tables.source_title(each)} ({each.score.accuracy.value:.0%}{'' if place else ' right'})"
        for place, each in enumerate(each for each in leaks.sources if each.leaks)
        if each.score
    ]
    if not said:
        others = ", the evidence nor any other column" if len(leaks.sources) > 2 else " nor the evidence"
        return f"In {leaks.title}, neither the claim{others} is shown to give the label away by itself."
    if len(said) > _NAMED + 1:
        said[_NAMED:] = [f"{len(said) - _NAMED} other columns"]
    verb = "alone gives" if len(said) == 1 else "each give"
    return (
        f"In {leaks.title}, {joined(said)} {verb} the label away, where guessing gets {scores[0].chance:.0%}."
    )


def leaks_notes(leaks: Leaks) -> list[str]:
    """What a reader needs beside the sources' scores: the labels that they leave out, and a telling length."""
    notes = [tables.length_sentence(leaks.sources[0].counts)]
    if leaks.rare_labels and any(each.score for each in leaks.sources):
        rare = joined(f"“{shortened(label)}”" for label in leaks.rare_labels[:_NAMED])
        more = " and others" if len(leaks.rare_labels) > _NAMED else ""
        notes.append(f"The scores leave out {rare}{more}, since a label needs {FOLDS} groups of pairs.")
    return list(filter(None, notes))


def leaks_finding(leaks: Leaks) -> str:
    """The `leaks_answer`, with a sentence on the first clear term, in the claim or evidence if they have one."""
    clear = [(each, row) for each, row in tables.leak_terms(leaks) if row["significant"].iloc[0]]
    if not clear:
        return leaks_answer(leaks)
    source, row = max(clear, key=lambda term: term[0].name in TEXTS)
    return f"{leaks_answer(leaks)} {term_sentence(row, tables.source_title(source))}"


def term_sentence(row: pd.DataFrame, source: str) -> str:
    """A sentence on one ranked term's lean. `source` is where it was counted, such as "the claim"."""
    term, (share,) = row.iloc[0], tables.lean_shares(row)
    return (
        f"Of the {term['pairs']:,} pairs with “{shortened(term['term'])}” in {source}, "
        f"{share_text(share, 0)} are “{term['lean']}”, against {term['prior']:.0%} of all pairs."
    )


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


def shortcut_answer(scores: Shortcuts, masking: str, chance: float) -> str:
    """How often a classifier is right from the claim alone, before and after a masking, and from its tags alone."""
    claim = scores[CLAIM_ALONE]
    return (
        f"From the claim alone, a simple classifier is right {claim['lex']:.0%} of the time on unmasked text, and "
        f"{claim[masking]:.0%} {MASKING_PHRASES[masking]}. From nothing but the tags, it is right "
        f"{scores['tags alone'][masking]:.0%} of the time. Guessing gets {chance:.0%}."
    )
