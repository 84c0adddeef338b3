"""Compute the shipped figures that need a corpus and no model: term counts, and Resource Impact."""

import json
from dataclasses import asdict
from typing import Any

from delex.language.bulk import Work
from delex.nli.persistence import counts_file
from delex.shipped.recipes import CORPORA
from delex.studies.bias.ledger import Shortcuts, shortcuts
from delex.studies.bias.sources import find_leaks
from delex.studies.impact.published import EXPERIMENTS, RTE5, Figures, repeat_experiment
from delex.terms.counts import count_terms, write_counts
from delex.terms.extraction import index_terms
from delex.terms.phrases import common_phrases
from rebuild.experiments.runs import corpus_named


def write_bias(key: str, work: Work) -> Shortcuts:
    """Write the term counts of one of CORPORA, and return the figures that go with them."""
    corpus = corpus_named(CORPORA[key].train)
    index = index_terms(corpus.pairs, work)
    write_counts(count_terms(corpus, index), counts_file(f"bias-{key}"))
    return shortcuts(corpus, index, work)


def write_phrases(key: str, work: Work) -> dict[str, int]:
    """Write the counts of the phrases in one corpus's claims, and return how many phrases there are."""
    counts = common_phrases(corpus_named(CORPORA[key].train))
    write_counts(counts, counts_file(f"phrases-{key}"))
    return {"phrases": len(counts.table)}


def source_figures(key: str, work: Work) -> dict[str, Any]:
    """What gives the label away in one of CORPORA, as the JSON that `Leaks.from_stored` reads."""
    leaks = find_leaks(corpus_named(CORPORA[key].train), work)
    sources = [
        (name, score, asdict(counts) | {"table": json.loads(counts.table.to_json(double_precision=15))})
        for name, score, counts in leaks.sources
    ]
    return {"title": leaks.title, "sources": sources, "rare_labels": leaks.rare_labels}


def open_figures(work: Work) -> Figures:
    return {title: repeat_experiment(title, work) for title in EXPERIMENTS if title != RTE5}
