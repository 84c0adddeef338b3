"""Find the pairs that repeat a text, in its own words or nearly so. A repeat is no further evidence of a bias."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from delex.corpora.pairs import Pair
from delex.corpora.splits import groups_of, groups_sharing, numbered

_ALIKE = 0.65  # the cosine from which two claims are near-duplicates
_SHARED_WORDS = 5  # that they need too, unless one is shorter, since a name alone makes no two claims alike
_NEIGHBOURS = 10  # that a claim is compared with for each of its rare words, so that a large corpus is quick
_COMPARED_AT_ONCE = 200_000
_STOCK_WORDS, _STOCK_CLAIMS = 20, 5  # see `_is_stock`
_WORD, _LONG_WORD = re.compile(r"\w+"), re.compile(r"\w{4,}")


class Repeats(NamedTuple):
    """Three numbers for each pair: its group's, its claim's and its evidence's. Repeats of a text share a number."""

    groups: NDArray[np.intp]
    claims: NDArray[np.intp]
    evidence: NDArray[np.intp]


def exact_repeats(pairs: Sequence[Pair]) -> Repeats:
    return Repeats(groups_of(pairs), numbered(p.claim for p in pairs), numbered(p.evidence for p in pairs))


def near_repeats(
    pairs: Sequence[Pair], by_evidence: bool = False, claims: NDArray[np.intp] | None = None
) -> Repeats:
    """Number the pairs so that near-duplicate claims count as one, and stock evidence ties no pairs together.

    Near-duplicates also join their groups, unless that would chain much of the corpus together. Where groups cannot
    keep the repeats of both texts together, they keep the claim's, or with `by_evidence` the evidence's.
    `claims`, from an earlier result for these pairs, spares the slow search for near-duplicates.
    """
    claims = _near_duplicates([p.claim for p in pairs]) if claims is None else claims
    evidence = numbered(p.evidence for p in pairs)
    evidence = np.where(_is_stock(pairs, claims, evidence), len(pairs) + claims, evidence)
    evidence = np.unique(evidence, return_inverse=True)[1]

    def groups_with(claims: NDArray[np.intp]) -> NDArray[np.intp]:
        sides = (evidence, claims) if by_evidence else (claims, evidence)
        return groups_sharing(pairs, *sides, sides)

    exact, near = groups_with(numbered(p.claim for p in pairs)), groups_with(claims)
    parts_a_group = len(np.unique(exact * len(pairs) + near)) > exact.max() + 1
    is_chained = np.bincount(near).max() > max(len(pairs) / 5, np.bincount(exact).max())
    return Repeats(exact if parts_a_group or is_chained else near, claims, evidence)


def _near_duplicates(texts: Sequence[str]) -> NDArray[np.intp]:
    """Number the texts from 0, giving near-duplicates the same number. The order of the texts plays no part.

    Two texts are near-duplicates if they share most of their words, where a rare word weighs more (TF-IDF). So claims
    that only follow one template stay apart. A group is a text with its own near-duplicates, and never a chain of them.
    """
    bags = {text: frozenset(_WORD.findall(text.casefold()) or [text.strip()]) for text in set(texts)}
    uses = Counter(chain.from_iterable(set(bags.values())))
    ranks = {word: rank for rank, word in enumerate(sorted(uses, key=lambda word: (uses[word], word)))}
    rarest_first = {text: tuple(sorted(map(ranks.__getitem__, bag))) for text, bag in bags.items()}
    places = {words: place for place, words in enumerate(sorted(set(rarest_first.values())))}
    near = _near(list(places), np.array([uses[word] for word in ranks]))
    leaders = np.full(len(places), -1)
    for leader in np.argsort(-np.diff(near.indptr), kind="stable").tolist():
        if leaders[leader] < 0:
            others = near.indices[near.indptr[leader] : near.indptr[leader + 1]]
            leaders[[leader, *others[leaders[others] < 0]]] = leader
    return np.unique(leaders[[places[rarest_first[text]] for text in texts]], return_inverse=True)[1]


def _near(bags: Sequence[tuple[int, ...]], uses: NDArray[np.intp]) -> csr_array:
    """A square matrix that is true where two texts are near-duplicates.

    Args:
        bags: Each text's words as numbers, the rarest first.
        uses: How many texts have each word.
    """
    sizes, words = np.array(list(map(len, bags))), np.fromiter(chain.from_iterable(bags), np.intp)
    owners, squares = np.repeat(np.arange(len(bags)), sizes), np.log((len(bags) + 1) / uses[words]) ** 2
    squares /= np.bincount(owners, squares)[owners]
    vectors = csr_array((np.sqrt(squares), (owners, words)))
    # The rarest word that two near-duplicates share must leave enough weight, in both, to reach the cosine.
    is_rare = owners + 1 - (squares.cumsum() - squares) >= _ALIKE**2
    by_word = np.lexsort((owners[is_rare], words[is_rare]))
    owners, words = owners[is_rare][by_word], words[is_rare][by_word]
    candidates = [
        (owners[:-step] * len(bags) + owners[step:])[words[:-step] == words[step:]]
        for step in range(1, _NEIGHBOURS + 1)
    ]
    compared = np.sort(np.concatenate(candidates))
    first, second = np.divmod(compared[np.diff(compared, prepend=-1) > 0], len(bags))
    is_near = np.zeros(len(first), bool)
    for start in range(0, len(first), _COMPARED_AT_ONCE):
        part = slice(start, start + _COMPARED_AT_ONCE)
        shared = vectors[first[part]].multiply(vectors[second[part]])
        enough = np.minimum(sizes[first[part]], sizes[second[part]]).clip(max=_SHARED_WORDS)
        is_near[part] = (shared.sum(1) >= _ALIKE) & (np.diff(shared.indptr) >= enough)
    links = coo_array((is_near[is_near], (first[is_near], second[is_near])), shape=(len(bags),) * 2)
    return csr_array(links + links.T)


def _is_stock(
    pairs: Sequence[Pair], claims: NDArray[np.intp], evidence: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Whether each pair's whole evidence is a stock phrase, such as "No answer could be found."

    Such a text is short, stands with many more claims than evidence usually does, and shares no long word with most
    of them. Its pairs are about different things, and as one group they would hide the very leak that it is.
    """
    texts, firsts = np.unique(evidence * len(pairs) + claims, return_index=True)
    texts //= len(pairs)
    sizes = np.bincount(texts)
    usual = np.sort(sizes)[(len(sizes) - 1) // 2]
    is_stock = np.zeros(len(sizes), bool)
    for number in np.flatnonzero(sizes >= _STOCK_CLAIMS * usual):
        start = texts.searchsorted(number)
        own = [pairs[place] for place in firsts[start : start + sizes[number]]]
        if len(own[0].evidence.split()) <= _STOCK_WORDS:
            words = set(_LONG_WORD.findall(own[0].evidence.casefold()))
            apart = sum(words.isdisjoint(_LONG_WORD.findall(pair.claim.casefold())) for pair in own)
            is_stock[number] = 2 * apart > len(own)
    return is_stock[evidence]
