"""Choose the terms to probe: those asked for, or else the strongest."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from delex.analysis.probing.leans import KINDS, Leans, key_of, keys_of
from delex.corpora.corpus import Corpus
from delex.corpora.splits import groups_of
from delex.errors import DelexError, NothingToTestError
from delex.statistics import FEWEST_GROUPS
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.extraction import Side, Term, TermIndex

STRONGEST = 12
WHERE: dict[Side, str] = {
    "claim": "in its claim",
    "evidence": "in its evidence",
    "both": "in its claim or evidence",
}
_LOOKED_AT = 300  # of each kind


@dataclass(frozen=True, eq=False)
class Holdings:
    """Which pairs of the probed corpus hold each term, on the probed side."""

    corpus: Corpus
    index: TermIndex
    side: Side

    @cached_property
    def terms(self) -> pd.DataFrame:
        """Those that occur, by key, with their number of pairs and their column in the index."""
        terms = self.index.terms.assign(pairs=self._matrix.sum(0), column=range(len(self.index.terms)))
        terms = terms[terms["pairs"] > 0]
        return terms.set_axis(keys_of(terms))

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        return groups_of(self.corpus.pairs)

    def term(self, key: str) -> Term:
        return Term(*self.terms.loc[key, ["kind", "term", "type"]])

    def places(self, key: str) -> NDArray[np.intp]:
        column = self.terms.at[key, "column"]
        return np.sort(self._matrix.indices[slice(*self._matrix.indptr[column : column + 2])]).astype(np.intp)

    @cached_property
    def _matrix(self) -> csc_array:
        return self.index.on(self.side).tocsc()


@dataclass(frozen=True, eq=False)
class Target:
    """A term to probe, with the label that it leans to and the pairs that hold it."""

    term: Term
    places: NDArray[np.intp]
    leans: Leans

    @cached_property
    def lean(self) -> pd.Series:
        """Its row of `Leans.table`."""
        return self.leans.table.loc[key_of(self.term)]

    @property
    def label(self) -> str:
        return str(self.lean["lean"])


def asked_targets(texts: Sequence[str], held: Holdings, sources: Sequence[Leans]) -> list[Target]:
    """A text that is both a name and a word is taken as the commoner. Its lean is from the first source with it."""
    targets = []
    for text in texts:
        keys = [key for kind in KINDS if (key := f"{kind} {text}") in held.terms.index]
        if not keys:
            raise DelexError(
                f"No pair of {held.corpus.name} has “{text}” {WHERE[held.side]}. Check its spelling, "
                "or probe a corpus that holds it."
            )
        most = max(len(held.places(key)) for key in keys)
        key = next(key for key in keys if 2 * len(held.places(key)) > most)
        leans = next((each for each in sources if key in each.table.index), None)
        if leans is None:
            raise DelexError(
                f"No labelled pair has “{text}”, so it leans to no label. Give labelled pairs that hold it (--train)."
            )
        targets.append(Target(held.term(key), held.places(key), leans))
    return targets


def strongest_targets(
    held: Holdings, sources: Sequence[Leans], is_offered: Callable[[str], bool]
) -> list[Target]:
    """Names, words and phrases get equal room, since common words would crowd the others out.

    `is_offered` says whether the models have a label. Where no term leans significantly, those nearest stand in.
    """
    found = [
        each for kind in KINDS for each in islice(_candidates(kind, held, sources, is_offered), 3 * STRONGEST)
    ]
    found = [each for each in found if each.lean["significant"]] or found
    distinct: list[Target] = []
    for each in sorted(
        found, key=lambda each: (-each.lean["strength"], KINDS.index(each.term.kind), -len(each.term.text))
    ):
        if not any(_repeats(each, other) for other in distinct):
            distinct.append(each)
    seen, turns = Counter[str](), []
    for each in distinct:
        turns.append(seen[each.term.kind])
        seen[each.term.kind] += 1
    if not distinct:
        raise NothingToTestError(
            f"No term of {held.corpus.name} is in {FEWEST_GROUPS} pairs that share no text. "
            "Probe a larger corpus, or name a term (--term)."
        )
    return [distinct[place] for place in sorted(np.argsort(turns, kind="stable")[:STRONGEST])]


def _candidates(
    kind: str, held: Holdings, sources: Sequence[Leans], is_offered: Callable[[str], bool]
) -> Iterator[Target]:
    leans = next((each for each in sources if each.counts.has(kind, held.side)), None)
    if leans is None:
        return
    table, common = leans.table, held.terms.index[held.terms["pairs"] >= FEWEST_GROUPS]
    labels = list(filter(is_offered, leans.counts.totals))
    rows = table[(table["kind"] == kind) & (table["claims"] >= MIN_CLAIMS) & table["lean"].isin(labels)]
    rows = rows[rows.index.isin(common)].sort_values(
        ["significant", "strength"], ascending=False, kind="stable"
    )
    for key in rows.index[:_LOOKED_AT]:
        if len(set(held.groups[places := held.places(key)])) >= FEWEST_GROUPS:
            yield Target(held.term(key), places, leans)


def _repeats(weaker: Target, stronger: Target) -> bool:
    """Whether its lean is mostly the stronger term's: they share a word and most of its pairs.

    A word and a phrase with the very same pairs both stay, since only the probe can tell which matters.
    """
    words, others = (set(each.term.text.lower().split()) for each in (weaker, stronger))
    if words.isdisjoint(others) or weaker.label != stronger.label:
        return False
    if {weaker.term.kind, stronger.term.kind} == {"word", "phrase"} and np.array_equal(
        weaker.places, stronger.places
    ):
        return False
    return bool(np.isin(weaker.places, stronger.places).mean() > 0.5)
