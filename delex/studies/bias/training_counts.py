"""What a model's training data says about each entity of a typed pair."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from delex.masking.detection.mentions import ARTICLES
from delex.terms.counts import Counts


class EntityCounts(NamedTuple):
    """An entity, and the labels of the training pairs that name it."""

    entity: str
    pairs: dict[str, int]  # by label; empty for an entity that was never seen


def labels_of(counts: Counts, names: Sequence[str]) -> list[dict[str, int]]:
    """For each of these names, which may repeat, its training pairs by label."""
    found = {_key(entity): pairs for entity, pairs in look_up(counts, names)}
    return [found[_key(name)] for name in names]


def look_up(counts: Counts, entities: Iterable[str]) -> list[EntityCounts]:
    """Look up how many training pairs of each label name each of these entities.

    Each once, in any letter case and with or without its article. It counts on either side of a pair.
    """
    names: dict[str, str] = {}
    for name in entities:
        names.setdefault(_key(name), name)
    rows = counts.entities([form for key in names for form in _forms(key)], "both")
    found = dict(zip(map(str.lower, rows["term"]), counts.by_label(rows).tolist(), strict=True))
    commonest = (max((found.get(form, []) for form in _forms(key)), key=sum) for key in names)
    return [
        EntityCounts(name, dict(zip(counts.totals, pairs, strict=False)))
        for name, pairs in zip(names.values(), commonest, strict=True)
    ]


def _key(name: str) -> str:
    return " ".join(name.lower().split())


def _forms(name: str) -> list[str]:
    """The forms under which a name may have been counted: as given, and without an opening article."""
    first, _, rest = name.partition(" ")
    return [name, rest] if first in ARTICLES and rest else [name]
