"""How many pairs of each label hold each term: all that the Bias page needs of a corpus.

If the longer claims lean to a label, so does every word that long claims tend to hold, though it says nothing itself.
So length is counted like a term, and each term is also compared with other claims of the same length.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import parquet
from scipy.sparse import csr_array

from delex import paths
from delex.corpora.corpus import Corpus, corpus_title
from delex.corpora.repeats import Repeats, near_repeats
from delex.errors import DelexError, refuse_newer
from delex.statistics import design_effects, leaning_labels, membership, quarters, within_strata
from delex.terms.extraction import SIDES, Side, TermIndex, lowered

FORMAT_VERSION = 2  # version 1 has nothing on the length of claims
EFFECTIVE_SIZE = "worth"  # the column of effective sample sizes, under the name that released files give it
_LEAST_STRATUM = 10  # pairs
_STRONG_LEAN = 0.25  # a share of pairs; see `_makes_the_length`


@dataclass(frozen=True, eq=False)
class Counts:
    """How many pairs of each label hold each term of a corpus.

    `table` has a row for each kind, side and term, with its `type`, its distinct `claims`, its effective
    sample size (the column `EFFECTIVE_SIZE`), and its pairs for each label, in columns "0", "1"…
    For a term of the claim, `length_share` and `length_p` are what `within_strata` gives for claims of its lengths.
    """

    corpus: str
    checksum: str
    totals: dict[str, int]  # pairs by label
    table: pd.DataFrame
    lengths: Sequence[Mapping[Any, Any]] = ()  # a row like the table's for each quarter by claim length

    @property
    def title(self) -> str:
        """Which pairs were counted, in words, such as "the 144,892 labelled pairs in FEVER train"."""
        pairs = sum(self.totals.values())
        return f"the {pairs:,} labelled {'pair' if pairs == 1 else 'pairs'} in {corpus_title(self.corpus)}"

    @property
    def prior(self) -> dict[str, float]:
        return {label: count / sum(self.totals.values()) for label, count in self.totals.items()}

    def by_label(self, rows: pd.DataFrame) -> NDArray[np.int64]:
        """The number of pairs with each label for these rows of the table, of shape (rows, labels)."""
        return np.asarray(rows[[str(place) for place in range(len(self.totals))]], np.int64)

    def rows(self, kinds: Sequence[str], side: Side) -> pd.DataFrame:
        places = [self._places.get((kind, side), np.zeros(0, int)) for kind in kinds]
        return self.table.iloc[np.concatenate(places)]

    def entities(self, names: Iterable[str], side: Side) -> pd.DataFrame:
        """The table's rows for those of these names that occur, in any letter case."""
        rows = self.rows(["entity"], side)
        return rows[lowered(rows["term"]).isin(list(map(str.lower, names)))]

    def has(self, kind: str, side: Side) -> bool:
        return (kind, side) in self._places

    def with_table(self, *tables: pd.DataFrame) -> "Counts":
        """Counts of the same corpus, with the rows of these tables in place of its own."""
        table = pd.concat(tables, ignore_index=True)
        return replace(self, table=table.astype(dict.fromkeys(["kind", "side"], "category")))

    @cached_property
    def _places(self) -> dict[tuple[str, str], NDArray[np.intp]]:
        return dict(self.table.groupby(["kind", "side"], observed=True).indices)


def count_terms(
    corpus: Corpus, index: TermIndex, sides: Sequence[Side] = SIDES, repeats: Repeats | None = None
) -> Counts:
    """Count each term's pairs by label.

    `index` is of `corpus`, every row of which is labelled. Pairs are counted, not mentions.
    `repeats` says which pairs are not independent. By default, near-duplicate claims count as one.
    """
    totals = {label: count for label, count in corpus.label_counts.items() if label}
    gold = pd.Categorical([pair.label for pair in corpus.pairs], list(totals)).codes
    is_label = (gold == np.arange(len(totals))[:, None]).astype(np.float64)  # (labels, pairs)
    groupings = repeats or near_repeats(corpus.pairs)
    lengths = np.array([len(pair.claim.split()) for pair in corpus.pairs], np.intp)
    strata = _length_strata(lengths)

    def counted(terms: pd.DataFrame, present: csr_array, side: Side, by_length: bool) -> pd.DataFrame:
        counts = is_label @ present
        inflation = np.max([design_effects(present, is_label, groups) for groups in groupings], 0)
        rows = terms.assign(
            side=side,
            claims=((membership(groupings.claims) @ present) > 0).sum(0).astype(np.int32),
            **{EFFECTIVE_SIZE: (counts.sum(0) / inflation).round(1).astype(np.float32)},
            **{str(place): column.astype(np.int32) for place, column in enumerate(counts)},
        )
        if not by_length:
            return rows
        share, p = within_strata(present, is_label, strata, inflation)
        is_cause = _makes_the_length(terms, present, is_label, lengths)
        share[is_cause] = p[is_cause] = np.nan
        return rows.assign(length_share=share.round(2).astype(np.float32), length_p=p.astype(np.float32))

    tables = []
    for side in sides:
        seen = np.flatnonzero(index.on(side).sum(0))
        present = index.on(side)[:, seen].astype(np.float64)
        tables.append(counted(index.terms.iloc[seen], present, side, side != "evidence"))
    table = pd.concat(tables).sort_values(["kind", "term"], kind="stable")
    by_quarter = counted(*_length_terms(lengths), "claim", by_length=False).to_dict("records")
    return Counts(corpus.name, corpus.checksum, totals, table, by_quarter).with_table(table)


def write_counts(counts: Counts, file: Path) -> None:
    about = {"format_version": FORMAT_VERSION, "corpus": counts.corpus, "checksum": counts.checksum}
    about |= {"totals": counts.totals, "lengths": counts.lengths}
    table = pa.Table.from_pandas(counts.table, preserve_index=False)
    table = table.replace_schema_metadata({"delex": json.dumps(about)})
    repeating = [name for name in table.column_names if name != "term"]
    with paths.staged(file) as draft:
        parquet.write_table(table, draft, compression="zstd", compression_level=15, use_dictionary=repeating)


def read_counts(file: Path, remedy: str) -> Counts:
    try:
        table = parquet.read_table(file)
        about = json.loads(table.schema.metadata[b"delex"])
        refuse_newer(file, about.pop("format_version"), FORMAT_VERSION)
        return Counts(**about, table=table.to_pandas())
    except (OSError, pa.ArrowException, KeyError, TypeError, ValueError) as error:
        raise DelexError(f"The counts in {file} are missing or damaged. {remedy}") from error


def _length_terms(lengths: NDArray[np.intp]) -> tuple[pd.DataFrame, csr_array]:
    """Each quarter of the claims by length as a term, such as "3 to 6 words", and which pairs are in which."""
    spans = quarters(lengths)
    texts = [
        f"{low} to {high} words" if low < high else "1 word" if high == 1 else f"{high} words"
        for low, high in spans
    ]
    terms = pd.DataFrame({"kind": "length", "term": texts, "type": ""})
    return terms, csr_array(np.eye(len(spans))[np.searchsorted([high for _, high in spans], lengths)])


def _length_strata(lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """Number the strata of claims by length, from 0.

    A length that few claims have shares its number with the next longer.
    """
    _, places, sizes = np.unique(lengths, return_inverse=True, return_counts=True)
    strata, stratum, filled = [], 0, 0
    for size in sizes:
        if filled >= _LEAST_STRATUM:
            stratum, filled = stratum + 1, 0
        strata.append(stratum)
        filled += size
    return np.array(strata)[places]


def _makes_the_length(
    terms: pd.DataFrame, present: csr_array, is_label: NDArray[np.float64], lengths: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Whether each term is itself why its claims have a telling length, so that length must not explain it away.

    That is so if claims as long as its own would be without it do not lean to its label at all, and have that label
    far less often than its own do. Such are "not" and "never" where each adds a word to claims that are otherwise alike.

    Args:
        terms: The terms, with their text in `term`.
        present: (pairs, terms), 1 where a pair holds a term.
        is_label: (labels, pairs), 1 where a pair has a label.
        lengths: The words in each pair's claim.
    """
    known, places, sizes = np.unique(lengths, return_inverse=True, return_counts=True)
    member, prior, pairs = membership(places), is_label.mean(1), present.sum(0)[:, None]
    held, by_length = (member @ present).T.tocsr(), (member @ is_label.T).T / sizes
    shares, words = (is_label @ present).T / pairs, terms["term"].str.count(" ").to_numpy() + 1
    without = np.zeros_like(shares)
    for count in np.unique(words):
        shorter = np.stack([np.interp(known - count, known, label_shares) for label_shares in by_length], 1)
        without[words == count] = held[np.flatnonzero(words == count)] @ shorter
    lean = np.arange(len(shares)), leaning_labels(shares, prior)
    return np.asarray((without / pairs)[lean] <= np.minimum(prior[lean[1]], shares[lean] - _STRONG_LEAN))
