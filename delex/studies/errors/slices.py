"""The properties of a pair that errors are sliced by, none of which depends on a model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.pairs import Pair, texts_of
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.detection.mentions import NEGATION, fold
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.terms.extraction import entity_terms, overlap

NO_TAG = "the claim has no tag"
NEGATIONS = ("in neither", "in the claim only", "in the evidence only", "in both")


class _Row(NamedTuple):
    overlap: str
    negation: str
    length: int  # tokens of both sides
    claim_entities: tuple[str, ...]
    mentioned: frozenset[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class SliceFeatures:
    """A table of each pair's properties, from which a `Slice` selects pairs."""

    table: pd.DataFrame  # overlap, negation, length and claim_entities, for each pair
    _mentions: dict[tuple[str, str], NDArray[np.intp]]

    def with_entity(self, name: str) -> NDArray[np.intp]:
        return self._mentions.get(("entity", " ".join(name.lower().split())), np.zeros(0, np.intp))

    def with_type(self, type_: str) -> NDArray[np.intp]:
        return self._mentions.get(("type", type_), np.zeros(0, np.intp))


def slice_features(pairs: Sequence[Pair], work: Work) -> SliceFeatures:
    rows = map_pairs(_row, texts_of(pairs), work)
    mentions = defaultdict(list)
    for index, row in enumerate(rows):
        for key in row.mentioned:
            mentions[key].append(index)
    table = pd.DataFrame([row[:-1] for row in rows], columns=_Row._fields[:-1])
    return SliceFeatures(
        table.astype({"overlap": "category", "negation": "category"}),
        {key: np.array(places) for key, places in mentions.items()},
    )


def _row(pair: AnnotatedPair) -> _Row:
    masked = mask_pair(pair, OANER)
    claim, evidence = list(entity_terms(masked.claim)), list(entity_terms(masked.evidence))
    negated = [any(fold(t.text) in NEGATION for t in text.tokens) for text in (pair.claim, pair.evidence)]
    return _Row(
        overlap(masked) or NO_TAG,
        NEGATIONS[negated[0] + 2 * negated[1]],
        len(pair.claim.tokens) + len(pair.evidence.tokens),
        tuple(term.text for term in claim),
        frozenset(key for term in (*claim, *evidence) for key in (term.key, ("type", term.type))),
    )
