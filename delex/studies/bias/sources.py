"""What gives the label away: the claim alone, the evidence alone or another column, and the terms behind each leak."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from delex.corpora.corpus import Corpus
from delex.corpora.pairs import MAX_CHARACTERS, Pair, texts_of
from delex.corpora.repeats import Repeats
from delex.language.bulk import Work
from delex.masking.corpus_masking import masked_texts
from delex.masking.policy import LEX, Policy
from delex.scoring.linear_classifier import MOST_FITTED, CrossValidation, ShortcutScore
from delex.statistics import FALSE_ALARMS, FALSE_DISCOVERIES, Estimate, lean_p_values
from delex.studies.bias.cells import TEXTS, ColumnCells, cells_of
from delex.terms.bias_significance import ranked
from delex.terms.counts import EFFECTIVE_SIZE, Counts, count_terms
from delex.terms.extraction import Side
from delex.terms.phrases import with_whole_phrases

MOST_TERMS = 10  # for each source

_LOOKED_AT = 500  # of a source's terms
_FEWEST_TERMS = 5  # a leak with fewer clear terms also lists those that could be chance
_LEAST_LEFT = 0.2  # the share of a term's rows that must have no stronger term
_FOR_EACH_WORD = 1.1  # a longer phrase stands for those that it overlaps, unless they weigh this much more


class LabelSource(NamedTuple):
    """One part of a row, with how well it alone tells the label. There is no score where the groups are too few."""

    name: str  # one of TEXTS, or a column's
    score: ShortcutScore | None
    counts: Counts  # its table has the terms behind the leak, as `ranked` gives them

    @property
    def leaks(self) -> bool:
        return bool(self.score and self.score.is_clear)

    @property
    def terms(self) -> pd.DataFrame:
        return self.counts.table


@dataclass(frozen=True, eq=False)
class Leaks:
    """The sources of a corpus: the claim, the evidence, and then the other columns, the most telling first."""

    title: str  # which pairs were read
    sources: Sequence[LabelSource]
    rare_labels: Sequence[str]  # in too few groups to be scored

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Leaks":
        """Read the leaks of a shipped corpus, as `delex reproduce` stored them."""
        sources = [
            LabelSource(
                name,
                ShortcutScore(Estimate(*accuracy), chance),
                Counts(**counts | {"table": pd.DataFrame(counts["table"])}),
            )
            for name, (accuracy, chance), counts in stored["sources"]
        ]
        return cls(stored["title"], sources, stored["rare_labels"])


def find_leaks(labelled: Corpus, work: Work, policy: Policy = LEX) -> Leaks:
    """Test each source of a corpus, or of a sample of a large one, with its texts as `policy` shows them."""
    corpus = labelled.sample(MOST_FITTED)
    shown = masked_pairs(corpus, policy, work)
    parts = cells_of(corpus) | {side: ColumnCells([getattr(pair, side) for pair in shown]) for side in TEXTS}
    by_claim = CrossValidation(corpus.pairs)
    by_evidence = CrossValidation(corpus.pairs, by_evidence=True, claims=by_claim.repeats.claims)
    sources: list[LabelSource] = []
    for name, cells in parts.items():
        work.progress("Fitting simple classifiers", len(sources), len(parts))
        folds, score = by_evidence if name == "evidence" else by_claim, None
        if folds.is_possible:
            tests = 1 if name in TEXTS else len(parts) - len(TEXTS)
            score = folds.score(folds.is_right(cells.features()), tests)
        counts = _terms_behind(name, cells, bool(score and score.is_clear), corpus, by_claim.repeats)
        sources.append(LabelSource(name, score, counts))
    sources[len(TEXTS) :] = sorted(
        sources[len(TEXTS) :],
        key=lambda each: (not each.leaks, -each.score.accuracy.value if each.score else 0),
    )
    rare = [label for label in corpus.label_counts if label and label not in by_claim.labels]
    return Leaks(corpus.title, sources, rare)


def masked_pairs(corpus: Corpus, policy: Policy, work: Work) -> list[Pair]:
    texts = masked_texts(texts_of(corpus.pairs), policy, work)
    return [Pair(claim[:MAX_CHARACTERS], evidence[:MAX_CHARACTERS]) for claim, evidence in texts]


def rows_behind(labelled: Corpus, source: str, term: str) -> Corpus:
    """The rows in which `find_leaks` counted one of a source's terms, in unmasked text."""
    corpus = labelled.sample(MOST_FITTED)
    return corpus.part(np.flatnonzero(cells_of(corpus)[source].holding(term)))


def _terms_behind(name: str, cells: ColumnCells, leaks: bool, corpus: Corpus, repeats: Repeats) -> Counts:
    """Count a source's terms, and keep the few to show.

    A text's clear terms are kept even if it does not leak as a whole, since a rare one hardly moves the score.
    """
    if not leaks and name not in TEXTS:
        cells = ColumnCells([""] * len(corpus))
    # Only the claim's terms are tested against its length.
    side: Side = "claim" if name == "claim" else "evidence"
    index = cells.index(side)
    counts = count_terms(corpus, index, [side], repeats)
    counts = with_whole_phrases(counts, index, [Pair(text, text) for text in cells.texts], side)
    rows = ranked(counts, ["value", "word", "phrase"], side)
    candidates = rows[rows["significant"] | (leaks & (rows["p"] <= FALSE_ALARMS))][:_LOOKED_AT]
    rows = _folded(candidates, cells, corpus, len(rows))
    rows = rows[(rows["q"] < 1) | ~rows["significant"].any()]
    rows = rows[: max(rows["significant"].sum(), _FEWEST_TERMS if leaks else 0)]
    terms = pd.Series(list(map(cells.spelt, rows["term"])), rows.index, str)
    return replace(counts, table=rows.assign(term=terms).reset_index(drop=True))


def _folded(rows: pd.DataFrame, cells: ColumnCells, corpus: Corpus, tested: int) -> pd.DataFrame:
    """The strongest of these ranked terms, without those that owe their lean to a stronger one.

    A term stays if it leans at least half as far among the rows that have none of the stronger terms. It is clear only
    if it is so there too, and by its place in this short list: overlapping phrases would pass as many discoveries.
    """
    labels, is_free = np.array([pair.label for pair in corpus.pairs]), np.ones(len(corpus), bool)
    weights = rows["lmi"] * _FOR_EACH_WORD ** rows["term"].str.count(" ").clip(upper=5)
    order = rows.assign(weight=weights).sort_values(["significant", "weight"], ascending=False, kind="stable")
    kept: dict[Hashable, float] = {}  # each with its false discovery rate
    for place, row in order.iterrows():
        if len(kept) == MOST_TERMS:
            break
        has_it, is_lean = cells.holding(row["term"]), labels == row["lean"]
        if (part := (has_it & is_free).sum() / row["pairs"]) < _LEAST_LEFT:
            continue
        share, prior = is_lean[has_it & is_free].mean(), is_lean[is_free].mean()
        if 2 * (share - prior) >= row["share"] - row["prior"]:
            p = lean_p_values(share, part * row[EFFECTIVE_SIZE], prior, len(corpus.label_counts))
            kept[place] = max(row["q"], min(float(p) * tested / (len(kept) + 1), 1))
            is_free &= ~has_it | cells.are_values  # no value overlaps another
    rows = rows[rows.index.isin(kept)].assign(q=lambda rows: rows.index.map(kept).astype(float))
    rows["significant"] = rows["q"] <= FALSE_DISCOVERIES
    return rows.sort_values("significant", ascending=False, kind="stable")
