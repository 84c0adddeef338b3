"""One part of every row, such as the claim or a column, in the form in which it is tested for a leak."""

import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from delex.corpora.corpus import TREATMENT_COLUMNS, Corpus
from delex.corpora.io.columns import ID_KEYS, paths_in, steps_of, words_of
from delex.corpora.io.nested import text_paths, texts_in, value_at
from delex.corpora.labels import plain_cell
from delex.corpora.pairs import MAX_CHARACTERS
from delex.scoring.linear_classifier import text_features
from delex.statistics import membership
from delex.terms.bias_significance import MIN_CLAIMS, PHRASE_LENGTHS
from delex.terms.extraction import Side, TermIndex, index_of
from delex.terms.phrases import packed_phrases, pattern_for, spaced

TEXTS = "claim", "evidence"

_BLANK = "(blank)"
_RANGES = 8  # into which a column of many numbers is cut
_VALUE_WORDS = 6  # the most that a column's usual cell has, if it names a category
_SPELLINGS_READ = 25


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """A text for each row. Its terms are its words and phrases, unless the texts `are_values`, such as speakers."""

    texts: Sequence[str]
    are_values: bool = False

    def features(self) -> csr_array:
        if self.are_values:
            return csr_array(membership(np.unique(self.texts, return_inverse=True)[1]).T)
        return text_features(self.texts)

    def index(self, side: Side) -> TermIndex:
        """Index the terms that are in enough rows to be tested, as if they stood on this side of the pairs."""
        rows, terms = Counter[str](), {}
        for text, count in Counter(self.texts).items():
            terms[text] = (
                [f"value\t{text}\t"] if self.are_values else packed_phrases(text, (1, *PHRASE_LENGTHS))
            )
            rows.update(terms[text] if count == 1 else dict.fromkeys(terms[text], count))
        common = ([term for term in own if rows[term] >= MIN_CLAIMS] for own in terms.values())
        index = index_of((own, ()) if side == "claim" else ((), own) for own in common)
        places = pd.Index(list(terms), object).get_indexer(pd.Index(self.texts, object))
        return TermIndex(index.terms, index.claim[places], index.evidence[places])

    def holding(self, term: str) -> NDArray[np.bool_]:
        """Whether each row has a term, in any letter case."""
        sought = term.lower() if self.are_values else spaced(term).strip("\n")
        matches = operator.eq if self.are_values else operator.contains
        holders = {text for text, searched in self._searched.items() if matches(searched, sought)}
        return np.array([text in holders for text in self.texts])

    def spelt(self, term: str) -> str:
        """A term in the letter case in which the rows mostly write it."""
        if self.are_values:
            return term
        holders = sorted(set(compress(self.texts, self.holding(term))))[:_SPELLINGS_READ]
        matches = filter(None, map(pattern_for(term).search, holders))
        spellings = Counter(" ".join(match[0].split()) for match in matches)
        return max(spellings or [term], key=lambda each: (spellings[each], each))

    @cached_property
    def _searched(self) -> dict[str, str]:
        return {text: text.lower() if self.are_values else spaced(text) for text in set(self.texts)}


def cells_of(corpus: Corpus) -> dict[str, ColumnCells]:
    """A corpus's claims, its evidence, and each other column but the label, by name.

    Of a nested column that a text or the label is taken from, each other field counts as a column.
    """
    columns, known = corpus.columns, {name for row in corpus.rows for name in row.fields}
    used = [
        path for role in (columns.claim, columns.evidence, columns.label) for path in paths_in(role, known)
    ]
    parents = {steps_of(path)[0] for path in used if path not in known}
    names = known - parents - set(used) - set(TREATMENT_COLUMNS if corpus.is_treated else ())
    nested = text_paths({name: row.fields.get(name) for name in parents} for row in corpus.rows)
    names |= {path for path in nested if steps_of(path) not in list(map(steps_of, used))}
    parts = {side: ColumnCells([getattr(pair, side) for pair in corpus.pairs]) for side in TEXTS}
    for name in sorted(names):
        is_id = name == columns.id or not {*ID_KEYS, "unnamed", "row"}.isdisjoint(words_of(name) or ["row"])
        texts = [_text(value_at(row.fields, name)) for row in corpus.rows]
        parts[f"column {name}" if name in TEXTS else name] = _column(texts, is_id)
    return parts


def _text(value: object) -> str:
    texts = texts_in(value) if isinstance(value, list | dict) else []
    return plain_cell("; ".join(sorted(set(texts))) or value)[:MAX_CHARACTERS]


def _column(texts: list[str], is_id: bool) -> ColumnCells:
    """A column as ranges of numbers, as categories, or as text.

    Ids are not cut into ranges, which would only tell that the file is sorted by label.
    """
    filled = [text for text in texts if text]
    if not is_id and len(set(filled)) > 2 * _RANGES and (ranges := _ranges(sorted(filled))):
        return ColumnCells([ranges.get(text, text or _BLANK) for text in texts], are_values=True)
    if not filled or (
        2 * len(set(filled)) <= len(filled)
        and np.median([len(text.split()) for text in filled]) <= _VALUE_WORDS
    ):
        spellings = {text.lower(): text for text in sorted(set(filled), reverse=True)}
        return ColumnCells([spellings.get(text.lower(), _BLANK) for text in texts], are_values=True)
    return ColumnCells(texts)


def _ranges(texts: list[str]) -> dict[str, str]:
    """The range that each number falls in, such as "3 to 7". It is empty unless nearly all the texts are numbers."""
    numbers = pd.to_numeric(pd.Series(texts).str.replace(",", "."), errors="coerce")
    if (numbers := numbers[np.isfinite(numbers)].sort_values(kind="stable")).size < 0.9 * len(texts):
        return {}
    ranges: dict[str, str] = {}
    for _, part in numbers.groupby((numbers.rank(method="min") - 1) * _RANGES // len(numbers)):
        own = [texts[place] for place in part.index]
        ranges |= dict.fromkeys(own, own[0] if own[0] == own[-1] else f"{own[0]} to {own[-1]}")
    return ranges
