"""What the Data page says about a corpus that it has read."""

from delex.corpora.corpus import Corpus, corpus_title
from delex.corpora.io.columns import Columns
from delex.display.text import counted, joined, shortened


def summary(corpus: Corpus) -> str:
    """One sentence on how many pairs a corpus has, and which of its labels is the commonest."""
    said = f"We read {counted(len(corpus), 'pair')} from {corpus_title(corpus.name)}"
    counts = {label: count for label, count in corpus.label_counts.items() if label}
    if not counts:
        return f"{said}, and found no labels."
    most = max(counts.values())
    first, *tied = (f"“{shortened(label)}”" for label, count in counts.items() if count == most)
    if len(counts) == 1:
        return f"{said}, and the only label is {first}."
    if len(tied) + 1 == len(counts):
        return f"{said}, and each of the {len(counts):,} labels has {counted(most, 'pair')}."
    which = "one of the commonest" if tied else "the commonest"
    return f"{said}, and {which} of the {len(counts):,} labels is {first}, with {most / len(corpus):.0%} of the pairs."


def columns_sentence(columns: Columns) -> str:
    """Which column of the file each part of a pair was taken from."""
    (role, name), *others = ((role, name) for role, name in vars(columns).items() if name)
    parts = [
        f"The {role} comes from the column “{name}”",
        *(f"the {role} from “{name}”" for role, name in others),
    ]
    return f"{joined(parts)}."
