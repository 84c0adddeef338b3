"""Choose the terms to probe: those asked for, or else the strongest."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from delex.corpora.corpus import Corpus, corpus_title
from delex.edits.term_edits import Position, usual_place
from delex.errors import DelexError
from delex.studies.probe.leans import KINDS, Leans, keys_of
from delex.terms.bias_significance import PHRASE_LENGTHS
from delex.terms.extraction import Side, Term, TermIndex, texts_on

STRONGEST = 12
_LOOKED_AT = 3 * STRONGEST  # of each kind


@dataclass(frozen=True, eq=False)
class Target:
    """A term to probe, with the label that it leans to."""

    term: Term
    leans: Leans
    places: NDArray[np.intp]  # of the probed pairs that hold it, which may be none
    wording: str  # what is put into pairs: the term as the corpus writes it, or the longer phrase that it is part of
    position: Position

    @cached_property
    def lean(self) -> pd.Series:
        """The term's row of `Leans.table`."""
        return self.leans.table.loc[" ".join(self.term.key)]

    @property
    def label(self) -> str:
        return str(self.lean["lean"])


@dataclass(frozen=True, eq=False)
class Occurrences:
    """An index of which pairs of the probed corpus hold each term, on the probed side."""

    corpus: Corpus
    index: TermIndex
    side: Side

    @cached_property
    def columns(self) -> pd.Series:
        """The index's column for each term that occurs, by its key."""
        columns = pd.Series(range(len(self.index.terms)), keys_of(self.index.terms))
        return columns[self._matrix.sum(0) > 0]

    def with_entity(self, type_: str) -> NDArray[np.intp]:
        """The places of the pairs that have an entity of this type."""
        return np.flatnonzero(self._matrix[:, np.flatnonzero(self.index.terms["type"] == type_)].sum(1))

    def target(self, key: str, leans: Leans, may_extend: bool = False) -> Target:
        """Make the target for the term with this key.

        `may_extend` lets a phrase of the longest counted kind take in its neighbours.
        """
        term = Term(*leans.table.loc[key, ["kind", "term", "type"]])
        places = np.flatnonzero(self._matrix[:, [self.columns[key]] if key in self.columns else []].sum(1))
        if term.kind == "entity":
            return Target(term, leans, places, term.text, "verb")
        pairs = (self.corpus.pairs[place] for place in places)
        texts = [text for pair in pairs for text in texts_on(self.side, pair.claim, pair.evidence)]
        extends = may_extend and len(term.text.split()) == max(PHRASE_LENGTHS)
        return Target(term, leans, places, *usual_place(term.text, texts, extends))

    @cached_property
    def _matrix(self) -> csc_array:
        return self.index.on(self.side).tocsc()


def asked_target(text: str, occurrences: Occurrences, sources: Sequence[Leans]) -> Target:
    """Make the target for a text that a user asked for, with its lean from the first source that has it.

    A text that is both a name and a word is taken as the commoner.
    """
    for leans in sources:
        pairs = leans.table["pairs"].reindex([f"{kind} {text}" for kind in KINDS]).dropna()
        if len(pairs):
            return occurrences.target(pairs.index[2 * pairs > pairs.max()][0], leans)
    where = "claim or evidence" if occurrences.side == "both" else occurrences.side
    corpora = " or ".join(corpus_title(each.counts.corpus) for each in sources)
    raise DelexError(
        f"No labelled pair of {corpora} has “{text}” in its {where}, so it "
        "leans to no label. Check its spelling, or count the leans on pairs that hold it."
    )


def strongest_targets(
    occurrences: Occurrences, sources: Sequence[Leans], is_offered: Callable[[str], bool]
) -> list[Target]:
    """The corpus's terms that lean beyond chance, strongest first. There may be none.

    Names, words and phrases get equal room. `is_offered` says whether the models have a label.
    """
    candidates = []
    for kind in KINDS:
        leans = next((each for each in sources if each.counts.has(kind, occurrences.side)), sources[0])
        rows = leans.table[leans.table["significant"] & (leans.table["kind"] == kind)]
        rows = rows[
            rows.index.isin(occurrences.columns.index)
            & rows["lean"].isin(filter(is_offered, leans.counts.totals))
        ]
        candidates += [
            occurrences.target(key, leans, True) for key in rows["strength"].nlargest(_LOOKED_AT).index
        ]
    distinct: list[Target] = []
    for each in sorted(
        candidates,
        key=lambda each: (-each.lean["strength"], KINDS.index(each.term.kind), -len(each.term.text)),
    ):
        if not any(_repeats(each, other) for other in distinct):
            distinct.append(each)
    seen, turns = Counter[str](), []
    for each in distinct:
        turns.append(seen[each.term.kind])
        seen[each.term.kind] += 1
    return [distinct[place] for place in sorted(np.argsort(turns, kind="stable")[:STRONGEST])]


def _repeats(weaker: Target, stronger: Target) -> bool:
    """Whether a weaker term only repeats a stronger one's lean: they share a word and most of the weaker one's pairs.

    A word and a phrase both stay if they have much the same pairs, since a model may need the whole phrase.
    """
    words, others = (set(each.wording.lower().split()) for each in (weaker, stronger))
    shared = np.isin(weaker.places, stronger.places).sum().item()
    if words.isdisjoint(others) or weaker.label != stronger.label or 2 * shared <= len(weaker.places):
        return False
    return {weaker.term.kind, stronger.term.kind} != {"word", "phrase"} or 2 * shared <= len(stronger.places)
