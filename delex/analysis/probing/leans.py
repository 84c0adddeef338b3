"""Where a probe learns which label each term leans to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from delex.corpora.corpus import Corpus
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.terms.bias_significance import leanings
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import Side, Term, TermIndex, index_of, index_terms, texts_on
from delex.terms.phrases import index_phrases, pattern_for

Source = Literal["train", "model", "file"]

KINDS = ("entity", "word", "phrase")
_LEANS_BELOW = 0.2  # a term with a lower p-value may lean, so it serves as no control


@dataclass(frozen=True, eq=False)
class Leans:
    """The counts of one corpus, on the side that is probed."""

    counts: Counts
    side: Side
    source: Source
    model: str = ""  # whose training counts they are

    @property
    def title(self) -> str:
        what = {
            "train": "the training file",
            "model": f"the training data of {self.model}",
            "file": "the probed file",
        }
        return f"{what[self.source]} ({self.counts.title})"

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every term's lean, by its kind and its text in lower case.

        `strength` is the log-likelihood ratio, which ranks as the p-value does and never rounds to a tie.
        """
        table = leanings(self.counts, self.counts.rows(KINDS, self.side))
        share, prior = table["share"], table["prior"]
        table["strength"] = table["worth"] * (rel_entr(share, prior) + rel_entr(1 - share, 1 - prior))
        return table.set_axis(keys_of(table))

    def leaning(self) -> pd.Index:
        """The keys of the terms that may lean."""
        return self.table.index[self.table["p"] < _LEANS_BELOW]


def keys_of(terms: pd.DataFrame) -> pd.Index:
    return pd.Index(terms["kind"].astype(str) + " " + terms["term"].str.lower())


def key_of(term: Term) -> str:
    return " ".join(term.key)


def leans_in(corpus: Corpus, index: TermIndex, side: Side, source: Source) -> Leans:
    """`index` is of the whole corpus, and its labelled rows are counted."""
    labelled = np.flatnonzero([pair.label is not None for pair in corpus.pairs])
    part = TermIndex(index.terms, index.claim[labelled], index.evidence[labelled])
    return Leans(count_terms(corpus.labelled(), part, [side]), side, source)


def probed_index(
    pairs: Sequence[Pair], side: Side, asked: Sequence[str], work: Work, known: TermIndex | None = None
) -> TermIndex:
    """Entities, words and phrases. A text that was asked for, and is none of those, counts as a phrase.

    `known` is the pairs' `index_terms`, if the caller has it.
    """
    index = (known or index_terms(pairs, work)).only(KINDS) + index_phrases(pairs, work, side)
    held = set(index.terms["term"][index.on(side).sum(0) > 0].str.lower())
    patterns = {text: pattern_for(text) for text in asked if text not in held}
    if not patterns:
        return index
    return index + index_of(
        [[f"phrase\t{text}\t" for text in patterns if patterns[text].search(each)] for each in texts]
        for texts in (texts_on(side, pair.claim, pair.evidence) for pair in pairs)
    )
