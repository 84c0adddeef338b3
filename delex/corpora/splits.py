"""Groups of pairs that share a text, and splits that keep them together.

The catalogue's corpora are split by place, in their published order, because the shipped models were trained on and
held out from exactly those rows. Any other corpus is split by its pairs, whatever their order.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from delex.corpora.catalogue import NAMES
from delex.corpora.corpus import Corpus, whole_name
from delex.corpora.draws import group_ranks, random_order
from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.pairs import Pair

SHARES = {"train": 0.8, "dev": 0.1, "test": 0.1}
BETWEEN = "between splits"  # pairs whose claim and evidence fell into different splits

_SPELLINGS = {
    "training": "train",
    **dict.fromkeys(("validation", "valid", "val", "development", "trial"), "dev"),
    "testing": "test",
}


def groups_of(pairs: Sequence[Pair]) -> NDArray[np.intp]:
    """Number each pair's group from 0. A group is the unit to split by, and to measure uncertainty over.

    Pairs that share a claim or evidence are one group. An `unrelated` pair joins two stories at
    random, so it links nothing and goes with its claim. Where one group would hold most pairs,
    the side that repeats more makes the groups alone. Pairs with the same `group` are never parted.
    """
    claims, evidence = numbered(p.claim for p in pairs), numbered(p.evidence for p in pairs)
    return groups_sharing(pairs, claims, evidence, sorted((claims, evidence), key=np.max))


def groups_sharing(
    pairs: Sequence[Pair],
    first: NDArray[np.intp],
    second: NDArray[np.intp],
    alone: Sequence[NDArray[np.intp]],
) -> NDArray[np.intp]:
    """The groups of `groups_of`, from any numbering of the two texts.

    An `unrelated` pair goes with its text in `first`. `alone` has the two numberings in the order in which they are
    tried by themselves, where one group would hold most pairs.
    """
    unrelated = {
        label for label in {p.label for p in pairs} if label and meaning_of(label) is Meaning.UNRELATED
    }
    linking = np.array([pair.label not in unrelated for pair in pairs])
    groups = _joined(first, second, linking)
    if np.bincount(groups).max() > len(pairs) / 2:
        groups = alone[0] if np.bincount(alone[0]).max() <= len(pairs) / 2 else alone[1]
    if (has_group := np.array([pair.group is not None for pair in pairs])).any():
        given = np.unique([pair.group or "" for pair in pairs], return_inverse=True)[1]
        groups = np.unique(groups, return_inverse=True)[1]
        joined = _joined(groups, given, has_group)
        is_giant = np.bincount(joined).max() > len(pairs) / 2
        groups = np.where(has_group, given, groups + len(pairs)) if is_giant else joined
    return np.unique(groups, return_inverse=True)[1]


def _joined(
    first: NDArray[np.intp], second: NDArray[np.intp], linking: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """The groups of `first`, merged wherever `linking` rows share a group of `second`."""
    edges = first[linking], second[linking] + len(first)
    from scipy.sparse.csgraph import connected_components  # slow to import, and Compare never needs it

    graph = coo_array((np.ones(linking.sum()), edges), shape=(2 * len(first),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][first])


def seeded_splits(corpus: Corpus, shares: dict[str, float] = SHARES, seed: int = 0) -> dict[str, Corpus]:
    """Split a corpus by group, with a seed.

    No claim and no evidence occurs in two splits. Pairs that would break this are BETWEEN.
    """
    pairs, groups = corpus.pairs, groups_of(corpus.pairs)
    if _is_in_catalogue(corpus):
        ranks = np.random.default_rng(seed).permutation(groups.max() + 1).argsort()[groups]
        order = np.arange(len(pairs))
    else:
        ranks, order = group_ranks(pairs, groups, seed), random_order(pairs, seed)
    sizes = np.bincount(ranks)
    middles = (sizes.cumsum() - sizes / 2) / len(pairs)
    bounds = np.cumsum(list(shares.values()))[:-1]
    names = np.array(list(shares))[bounds.searchsorted(middles)][ranks].tolist()

    home: dict[tuple[bool, str], str] = {}
    for index in sorted(order.tolist(), key=lambda i: meaning_of(pairs[i].label or "") is Meaning.UNRELATED):
        texts = (True, _plain(pairs[index].claim)), (False, _plain(pairs[index].evidence))
        if {home.setdefault(text, names[index]) for text in texts} != {names[index]}:
            names[index] = BETWEEN
    return _parts(corpus, names, f" (seed {seed})", order=[*shares, BETWEEN])


def training_rows(corpus: Corpus, size: int | None) -> Corpus:
    """The rows that a training takes: all, or a sample of `size`."""
    if not size or size >= len(corpus):
        return corpus
    if not _is_in_catalogue(corpus):
        return corpus.sample(size)
    return corpus.as_sample(np.sort(np.random.default_rng(0).choice(len(corpus), size, replace=False)))


def _is_in_catalogue(corpus: Corpus) -> bool:
    return whole_name(corpus.name) in NAMES


def own_splits(corpus: Corpus) -> dict[str, Corpus]:
    """The parts that the file's split column names. Empty if it has no such column."""
    if not corpus.columns.split:
        return {}
    names = [name.strip().lower() or "no split" for name in corpus.column(corpus.columns.split)]
    names = [_SPELLINGS.get(name, name) for name in names]
    return _parts(corpus, names, "", order=list(dict.fromkeys(names)))


def _parts(corpus: Corpus, names: list[str], note: str, order: list[str]) -> dict[str, Corpus]:
    indices = defaultdict(list)
    for index, name in enumerate(names):
        indices[name].append(index)
    return {
        name: corpus.part(indices[name], f"{corpus.name}, {name}{note}") for name in order if indices[name]
    }


def numbered(texts: Iterable[str]) -> NDArray[np.intp]:
    """Number the texts from 0, giving every repeat of a text the same number."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(_plain(text), len(numbers)) for text in texts])


def _plain(text: str) -> str:
    return text.strip().casefold()
