"""Compute the shipped figures that need a corpus and no model: term counts, and Resource Impact."""

from typing import Any

from delex.analysis.bias.ledger import Shortcuts, shortcuts
from delex.analysis.impact.assessment import assess, record, task_for, word_overlap
from delex.analysis.impact.content import contents
from delex.analysis.impact.resources import PAPER_RESOURCES, resources_named
from delex.experiments.runs import corpus_named
from delex.language.bulk import Work
from delex.masking.policy import LEX
from delex.nli.persistence import counts_file
from delex.results.published_impact import EXPERIMENTS, RTE5, Figures
from delex.results.recipes import CORPORA
from delex.terms.counts import count_terms, write_counts
from delex.terms.extraction import index_terms
from delex.terms.phrases import common_phrases


def write_bias(key: str, work: Work) -> Shortcuts:
    """Write the term counts of one of CORPORA, and return the figures that go with them."""
    corpus = corpus_named(CORPORA[key].train)
    index = index_terms(corpus.pairs, work)
    write_counts(count_terms(corpus, index), counts_file(f"bias-{key}"))
    return shortcuts(corpus, index, work.progress)


def write_phrases(key: str, work: Work) -> dict[str, int]:
    """Write the counts of the phrases in one corpus's claims, and return how many phrases there are."""
    counts = common_phrases(corpus_named(CORPORA[key].train), work)
    write_counts(counts, counts_file(f"phrases-{key}"))
    return {"phrases": len(counts.table)}


def open_figures(work: Work) -> Figures:
    return {title: run(title, work) for title in EXPERIMENTS if title != RTE5}


def run(title: str, work: Work) -> dict[str, Any]:
    train, test, language, *_ = EXPERIMENTS[title]
    task = task_for(corpus_named(train), test=corpus_named(test) if test else None)
    pairs = contents(task.corpus.pairs, language, LEX, work)
    rows = assess(task, pairs, resources_named(PAPER_RESOURCES, language), progress=work.progress)
    return record(rows) | {"title": task.title, "overlap": word_overlap(task, pairs)}
