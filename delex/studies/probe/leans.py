"""Count which label each term leans to, in the corpus or the training counts that a probe uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import pandas as pd

from delex.corpora.corpus import Corpus
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.statistics import share_interval
from delex.terms.bias_significance import leanings
from delex.terms.counts import EFFECTIVE_SIZE, Counts, count_terms
from delex.terms.extraction import Side, TermIndex, index_of, index_terms, lowered, texts_on
from delex.terms.phrases import index_phrases, pattern_for

LeanSource = Literal["train", "model", "file"]

KINDS = ("entity", "word", "phrase")
_LEANS_BELOW = 0.2  # a term with a lower p-value may lean, so it serves as no control


@dataclass(frozen=True, eq=False)
class Leans:
    """The labels that terms lean to, from one corpus's counts on the side that is probed."""

    counts: Counts
    side: Side
    source: LeanSource
    model: str = ""  # whose training counts they are

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every term's lean, by its kind and its text in lower case.

        `strength` is the least that a term's share of its label can be above the prior, by its interval. So a common
        word with a slight lean ranks below a name with a strong one.
        """
        table = leanings(self.counts, self.counts.rows(KINDS, self.side))
        table["strength"] = share_interval(table["share"], table[EFFECTIVE_SIZE])[0] - table["prior"]
        return table.set_axis(keys_of(table))

    def leaning(self) -> pd.Index:
        """The keys of the terms that may lean."""
        return self.table.index[(self.table["p"] < _LEANS_BELOW) | self.table["by_length"]]


def keys_of(terms: pd.DataFrame) -> pd.Index:
    return pd.Index(terms["kind"].astype(str) + " " + lowered(terms["term"]))


def leans_in(corpus: Corpus, index: TermIndex, side: Side, source: LeanSource) -> Leans:
    """The leans in a labelled corpus, from its index."""
    return Leans(count_terms(corpus, index, [side]), side, source)


def probed_index(
    pairs: Sequence[Pair], side: Side, asked: Sequence[str], work: Work, known: TermIndex | None = None
) -> TermIndex:
    """Index the entities, words and phrases of some pairs.

    A text that was asked for, and is none of those, counts as a phrase.

    `known` is the pairs' `index_terms`, if the caller has it.
    """
    index = (known or index_terms(pairs, work)).only(KINDS) + index_phrases(pairs, side)
    held = set(lowered(index.terms["term"][index.on(side).sum(0) > 0]))
    patterns = {text: pattern_for(text) for text in asked if text not in held}
    if not patterns:
        return index
    return index + index_of(
        [[f"phrase\t{text}\t" for text in patterns if patterns[text].search(each)] for each in texts]
        for texts in (texts_on(side, pair.claim, pair.evidence) for pair in pairs)
    )
