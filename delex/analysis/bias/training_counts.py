"""What a model's training data says about each entity of a typed pair."""

from collections.abc import Iterable
from typing import NamedTuple

from delex.masking.detection.mentions import ARTICLES
from delex.masking.masked import MaskedPair
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.counts import Counts
from delex.terms.extraction import entity_terms


class Seen(NamedTuple):
    """An entity, and the labels of the training pairs that name it."""

    entity: str
    pairs: dict[str, int]  # by label; empty for an entity that was never seen


def seen_in(counts: Counts, named: MaskedPair) -> list[Seen]:
    """The training counts of each entity in a pair that is masked under OA-NER."""
    return look_up(
        counts, [term.text for term in (*entity_terms(named.claim), *entity_terms(named.evidence))]
    )


def look_up(counts: Counts, entities: Iterable[str]) -> list[Seen]:
    """The training counts of these entities.

    Each once, in any letter case and with or without its article. It counts on either side of a pair.
    """
    names: dict[str, str] = {}
    for name in entities:
        names.setdefault(" ".join(name.lower().split()), name)
    rows = counts.entities([form for key in names for form in _forms(key)], "both")
    found = dict(zip(rows["term"].str.lower(), counts.by_label(rows).tolist(), strict=True))
    commonest = (max((found.get(form, []) for form in _forms(key)), key=sum) for key in names)
    return [
        Seen(name, dict(zip(counts.totals, pairs, strict=False)))
        for name, pairs in zip(names.values(), commonest, strict=True)
    ]


def lean_sentence(counts: Counts, seen: Seen) -> str:
    """The label that is most over-represented among the entity's pairs, beside its share of all pairs."""
    if not (total := sum(seen.pairs.values())):
        return f"No pair of {counts.corpus} names “{seen.entity}”. Try it as an encyclopedia would write it."
    if total < MIN_CLAIMS:
        return f"“{seen.entity}” is in too few pairs to tell whether it leans to a label: {total}."
    label = max(seen.pairs, key=lambda label: seen.pairs[label] / total - counts.prior[label])
    return (
        f"Of the {total:,} pairs that name “{seen.entity}”, {seen.pairs[label] / total:.0%} are “{label}”, "
        f"against {counts.prior[label]:.0%} of all pairs."
    )


def _forms(name: str) -> list[str]:
    """Entities are counted without the article that opens them."""
    first, _, rest = name.partition(" ")
    return [name, rest] if first in ARTICLES and rest else [name]
