"""What a model's training data says about each entity of a typed pair."""

from collections.abc import Iterable
from typing import NamedTuple

from delex.masking.masked import MaskedPair
from delex.terms.counts import Counts
from delex.terms.extraction import entity_terms


class Seen(NamedTuple):
    entity: str
    pairs: dict[str, int]  # by label; empty for an entity that was never seen


def seen_in(counts: Counts, named: MaskedPair) -> list[Seen]:
    """`named` is under OA-NER."""
    return look_up(
        counts, [term.text for term in (*entity_terms(named.claim), *entity_terms(named.evidence))]
    )


def look_up(counts: Counts, entities: Iterable[str]) -> list[Seen]:
    """Each once, in any letter case. An entity counts on either side of a training pair."""
    names: dict[str, str] = {}
    for name in entities:
        names.setdefault(name.lower(), name)
    rows = counts.entities(names, "both")
    found = dict(zip(rows["term"].str.lower(), counts.by_label(rows).tolist(), strict=True))
    return [
        Seen(name, dict(zip(counts.totals, found.get(key, []), strict=False))) for key, name in names.items()
    ]
