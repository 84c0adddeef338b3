"""What a model's training data says about each entity of a typed pair."""

from collections.abc import Iterable
from typing import NamedTuple

from delex.masking.detection.mentions import ARTICLES
from delex.masking.masked import MaskedPair
from delex.terms.counts import Counts
from delex.terms.extraction import entity_terms


class EntityCounts(NamedTuple):
    """An entity, and the labels of the training pairs that name it."""

    entity: str
    pairs: dict[str, int]  # by label; empty for an entity that was never seen


def seen_in(counts: Counts, named: MaskedPair) -> list[EntityCounts]:
    """The training counts of each entity in a pair that is masked under OA-NER."""
    return look_up(
        counts, [term.text for term in (*entity_terms(named.claim), *entity_terms(named.evidence))]
    )


def look_up(counts: Counts, entities: Iterable[str]) -> list[EntityCounts]:
    """Look up how many training pairs of each label name each of these entities.

    Each once, in any letter case and with or without its article. It counts on either side of a pair.
    """
    names: dict[str, str] = {}
    for name in entities:
        names.setdefault(" ".join(name.lower().split()), name)
    rows = counts.entities([form for key in names for form in _forms(key)], "both")
    found = dict(zip(map(str.lower, rows["term"]), counts.by_label(rows).tolist(), strict=True))
    commonest = (max((found.get(form, []) for form in _forms(key)), key=sum) for key in names)
    return [
        EntityCounts(name, dict(zip(counts.totals, pairs, strict=False)))
        for name, pairs in zip(names.values(), commonest, strict=True)
    ]


def _forms(name: str) -> list[str]:
    """The forms under which a name may have been counted: as given, and without an opening article."""
    first, _, rest = name.partition(" ")
    return [name, rest] if first in ARTICLES and rest else [name]
