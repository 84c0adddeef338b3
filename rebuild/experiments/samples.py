"""The samples of public corpora that the shipped encoders are trained and tested on."""

import numpy as np

from delex.corpora.corpus import Corpus
from delex.corpora.splits import groups_of

_SAMPLED_GROUPS = 100


def balanced(corpus: Corpus, per_label: int) -> Corpus:
    """Return a sample with at most `per_label` rows of each label. A larger sample holds a smaller one.

    It draws by place, since it gives the shipped encoders their training rows.
    """
    order = np.random.default_rng(0).permutation(len(corpus))
    labels = np.array([str(pair.label) for pair in corpus.pairs])[order]
    chosen = np.concatenate([order[labels == label][:per_label] for label in corpus.labels])
    return corpus.part(np.sort(chosen), f"{corpus.name}, {per_label:,} rows of each label")


def sample_by_group(corpus: Corpus, size: int) -> Corpus:
    """A sample of one of the catalogue's test sets that keeps groups together, for the shipped predictions.

    At most `size` rows, as whole groups drawn with a seed. Groups so large that fewer than a hundred
    would fit, such as FNC-1's stories, are first thinned alike.
    """
    if size >= len(corpus):
        return corpus
    random, groups = np.random.default_rng(0), groups_of(corpus.pairs)
    rate = size * (groups.max() + 1) / (min(_SAMPLED_GROUPS, groups.max() + 1) * len(corpus))
    thinned = np.flatnonzero(random.random(len(corpus)) < rate)
    ranks = random.permutation(groups.max() + 1)[groups[thinned]]
    is_kept = np.bincount(ranks).cumsum()[ranks] <= size
    return corpus.part(thinned[is_kept], f"{corpus.name}, sample by group")
