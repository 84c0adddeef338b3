"""The counts of terms in the training corpora, shipped so that no page needs their text."""

from functools import lru_cache
from pathlib import Path

from delex import paths
from delex.analysis.counts import Counts, count_terms, read_counts, write_counts
from delex.analysis.ledger import Shortcuts, shortcuts
from delex.analysis.terms import index_terms
from delex.corpora.corpus import Corpus, Row
from delex.experiments.figures import read_figures
from delex.experiments.recipes import CORPORA, RECIPES
from delex.experiments.runs import corpus_named
from delex.language.bulk import Work
from delex.nli.folders import NAMES
from delex.nli.judge import Judge
from delex.nli.model import Model
from delex.nli.training import Split


def write_bias(key: str, work: Work) -> Shortcuts:
    """`key` is one of CORPORA. Writes its counts, and returns the figures that go with them."""
    corpus = corpus_named(CORPORA[key].train)
    index = index_terms(corpus.pairs, work)
    write_counts(count_terms(corpus, index), _file(key))
    return shortcuts(corpus, index, work.progress)


def shipped_counts(key: str) -> Counts:
    return _read(_file(key), f"Rebuild them with: delex reproduce --again bias-{key}")


def shipped_shortcuts(key: str) -> Shortcuts:
    return dict(read_figures(f"bias-{key}"))


def training_counts(model: Judge) -> Counts | None:
    """At least those of the entities. None where its training data is unknown."""
    if not isinstance(model, Model):
        return None
    if model.name in RECIPES and model.card.data.name.startswith(CORPORA[RECIPES[model.name].corpus].train):
        return shipped_counts(RECIPES[model.name].corpus)
    file = model.folder / NAMES
    return _read(file, "Train the model again.", model.card.data.checksum) if file.exists() else None


def write_training_counts(model: Model, split: Split, work: Work) -> None:
    corpus = Corpus(split.name, [Row(pair, {}) for pair in split.pairs])
    write_counts(count_terms(corpus, index_terms(corpus.pairs, work)).only_entities(), model.folder / NAMES)


def _file(key: str) -> Path:
    return paths.SHIPPED / "results" / f"bias-{key}.parquet"


@lru_cache(maxsize=8)
def _read(file: Path, remedy: str, _version: str = "") -> Counts:
    return read_counts(file, remedy)
