"""Choose control terms, which are like the probed one but have no lean. Their effect is the baseline for its own."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from delex.edits.replacement_names import NEUTRAL_NAMES, PEOPLES
from delex.language.annotation import annotate_texts
from delex.language.tokens import AnnotatedText
from delex.masking.detection.mentions import NEGATION
from delex.studies.probe.targets import Target
from delex.terms.extraction import Term
from delex.terms.phrases import word_runs

CONTROLS = 8

# Beside negation, words that are likely to change the right answer.
_LIMITING = frozenset(
    "only solely exclusively just all every always any ever least most more less fewer than except before after "
    "fail fails failed refuse refuses refused unable incapable yet zero may might could can must should".split()
)
_SHORTLIST = 120


def changes_meaning(term: Term) -> bool:
    """Whether inserting this term is known to change the right answer, as with "not", "only" or a date."""
    if term.kind == "entity":
        return term.type not in NEUTRAL_NAMES
    return any(word in NEGATION | _LIMITING or word.endswith("n't") for word in _words(term.text))


def is_nationality(text: AnnotatedText) -> bool:
    return text.tokens[-1].entity == "NORP"


def controls_for(target: Target, probed: Sequence[Target], leaning: Collection[str]) -> list[str]:
    """Choose as controls the terms most like the target in frequency, length and part of speech, in its lean's corpus.

    Where too few names are left, some of ours fill the list.

    Args:
        target: The term that needs controls.
        probed: All the terms of the probe. No control repeats one of their names or words.
        leaning: The keys of the terms that may lean, here or in the probed corpus.
    """
    term, table = target.term, target.leans.table
    rows = table[(table["kind"] == term.kind) & (table["type"] == term.type) & ~table.index.isin(leaning)]
    distances = np.abs(np.log(rows["pairs"] / target.lean["pairs"])) + 4 * (rows["share"] - rows["prior"])
    distances += np.abs(np.log(rows["term"].str.len() / len(target.wording)))
    distances += 3 * np.abs(rows["term"].str.count(" ") - target.wording.count(" "))
    nearest = distances.nsmallest(_SHORTLIST)
    own, *texts = annotate_texts([target.wording, *rows["term"][nearest.index]])
    nearest += [2 * _unlike(text, own) for text in texts]
    candidates = [
        text.text
        for text in pd.Series(texts, dtype=object).iloc[nearest.to_numpy().argsort(kind="stable")]
        if (
            is_nationality(text) == is_nationality(own)
            if term.kind == "entity"
            else text.text[0].isalpha() and not changes_meaning(Term(term.kind, text.text))
        )
    ]
    ours = PEOPLES if term.type == "misc" and is_nationality(own) else NEUTRAL_NAMES.get(term.type, [])
    ours = [name.split()[-1] if term.type == "person" and " " not in term.text else name for name in ours]
    candidates += [name for name in ours if f"entity {name.lower()}" not in leaning]

    taken = {
        word
        for each in probed
        if each is target or each.term.kind != "phrase"
        for word in _words(each.wording)
    }
    chosen = []
    for text in candidates:
        if taken.isdisjoint(_words(text)):  # "capital of" would only repeat "the capital"
            chosen.append(text)
            taken.update(_words(text))
    return chosen[:CONTROLS]


def _unlike(first: AnnotatedText, second: AnnotatedText) -> float:
    """How unlike two terms are.

    It is the share of their words that differ in part of speech, plus 1 if only one of them holds an entity.
    """
    alike = sum(a.pos == b.pos for a, b in zip(first.tokens, second.tokens, strict=False))
    holds_entity = {
        any(token.entity or token.pos == "NUM" for token in text.tokens) for text in (first, second)
    }
    return len(holds_entity) - alike / max(len(first.tokens), len(second.tokens))


def _words(text: str) -> list[str]:
    return [word for run in word_runs(text) for word in run]
