"""The order of a corpus's rows changes no sample, split or figure."""

import random
import zlib
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from delex import Classifier
from delex.corpora.corpus import Corpus, Row
from delex.corpora.draws import group_ranks
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.corpora.splits import groups_of, seeded_splits, training_rows
from delex.edits.name_swaps import TrainingSwaps
from delex.language.bulk import Work
from delex.report.audit import audit
from delex.scoring.evaluation import hard_subset, score_models
from delex.studies.ablation import wording as ablation_text
from delex.studies.ablation.reliance import ablate
from delex.studies.bias.ledger import shortcuts
from delex.studies.bias.sources import find_leaks
from delex.studies.bias.tables import sources_table
from delex.studies.errors.cause_finder import CauseFinder
from delex.studies.errors.model_errors import ModelErrors
from delex.studies.errors.paired_predictions import PairedPredictions
from delex.studies.impact.assessment import task_for
from delex.studies.probe.findings import run_probe
from delex.studies.probe.plan import plan_probe
from delex.studies.swaps.swap_test import flip_rates
from delex.terms.counts import count_terms
from delex.terms.extraction import index_terms
from rebuild.experiments.negations import Negations

WORK = Work()


def jumpy(name):
    """A model whose answer changes with any change to the text."""

    def judge(pairs):
        return [
            np.random.default_rng(zlib.crc32(f"{name}{each}".encode())).dirichlet([1] * 3) for each in pairs
        ]

    return Classifier(name, ["supports", "refutes", "not enough info"], judge)


MODELS = [jumpy("first"), jumpy("second")]


def corpus_of(pairs):
    return Corpus("made", [Row(pair, {}) for pair in pairs])


@pytest.fixture(scope="module")
def pairs():
    """The teaching pairs, with repeated pairs, claims with a second evidence, and pairs that join two stories."""
    own = load_corpus("teaching").labelled().pairs[:120]
    longer = [replace(pair, evidence=f"{pair.evidence} That is all.") for pair in own[::9]]
    joining = [Pair(a.claim, f"Text {n % 5}.", "unrelated") for n, a in enumerate(own[::6])]
    return [*own, *own[::10], *longer, *joining]


def bag(corpus, places=None):
    return Counter(corpus.pairs if places is None else (corpus.pairs[place] for place in places))


def probed(corpus):
    plan = plan_probe(corpus, MODELS[:1], WORK, terms=["the", "in"], most_pairs=8)
    effects = [each.effect for each in run_probe(plan, MODELS[:1], WORK).findings]
    return [edit.pair for edit in plan.edited.edits], [np.round(each[:3], 9).tolist() for each in effects]


def ablated(corpus):
    found = ablate(corpus, MODELS[:1], WORK)
    (each,) = found.models
    figures = [estimate[:3] for estimate in (each.own, each.real, each.wording, each.names, each.decided)]
    return np.round(figures, 9).tolist(), [claim.real for claim in each.recalled]


def swapped(corpus):
    found = flip_rates(corpus, MODELS[:1], "person", (), WORK)
    return Counter(edit.pair for edit in found.swapped.edited.edits), [
        np.round([*rate[2:6], *(rate.excess or ())], 9).tolist() for rate in found.rates
    ]


def biases(corpus):
    index = index_terms(corpus.pairs, WORK)
    leaks = sources_table(find_leaks(corpus, WORK)).to_csv()
    return count_terms(corpus, index).table.to_csv(float_format="%.4g"), shortcuts(corpus, index, WORK), leaks


def causes(corpus):
    finder = CauseFinder(score_models(MODELS, corpus, WORK), MODELS, WORK)
    return [finder.board.corpus.pairs[row] for row in finder.changes]


def shifted(corpus):
    found = ModelErrors(PairedPredictions.of(score_models(MODELS[:1], corpus, WORK), WORK), MODELS[0])
    return [corpus.pairs[row] for row in found.rows], found.shift.weights, found.shift.removed


def edits(perturbation):
    return lambda corpus: [(corpus.pairs[at], pair) for at, _, pair in perturbation.edits(corpus.pairs, WORK)]


STUDIES = {
    "sample": lambda corpus: bag(corpus.sample(40)),
    "splits": lambda corpus: {name: bag(part) for name, part in seeded_splits(corpus).items()},
    "training rows": lambda corpus: bag(training_rows(corpus, 40)),
    "training swaps": edits(TrainingSwaps(10, 10)),
    "negations": edits(Negations(6)),
    "ablation": ablated,
    "swaps": swapped,
    "probe": probed,
    "bias": biases,
    "hard subset": lambda corpus: bag(hard_subset(corpus).corpus),
    "impact": lambda corpus: [bag(corpus, held) for _, held in task_for(corpus).folds],
    "causes": causes,
    "errors": shifted,
}


@pytest.mark.parametrize("study", STUDIES)
def test_a_shuffled_corpus_gives_the_same(pairs, study):
    found = STUDIES[study](corpus_of(pairs))
    assert found
    assert STUDIES[study](corpus_of(random.Random(0).sample(pairs, len(pairs)))) == found


def test_a_report_swaps_and_ablates_the_rows_that_their_own_pages_do(pairs):
    whole = flip_rates(corpus_of(pairs[:40]), MODELS[:1], "person", (), WORK).swapped
    blank = whole.swaps[0].source
    corpus = corpus_of(replace(p, label=None) if at == blank else p for at, p in enumerate(pairs[:40]))
    records = {each.title: each.record for each in audit(corpus, MODELS[:1], WORK).sections}
    rates = flip_rates(corpus, MODELS[:1], "person", (), WORK).rates
    assert records["Name swaps"]["rows"][:2] == [{"type": "person", **rate.record()} for rate in rates]
    (alone,) = ablation_text.record(ablate(corpus, MODELS[:1], WORK))["models"]
    assert records["Without the evidence"]["models"][0].items() < alone.items()


def test_a_row_that_goes_takes_only_itself_from_a_sample_and_from_the_swaps(pairs):
    whole, fewer = corpus_of(pairs[1:]), corpus_of(pairs[2:])
    assert (bag(whole.sample(40)) - bag(fewer.sample(40))).total() <= 1
    assert swapped(fewer)[0] <= swapped(whole)[0]


def test_neither_copies_nor_large_groups_are_drawn_more_than_their_share():
    copies = corpus_of(Pair(f"Claim {n % 10}.", "Text.") for n in range(1000))
    assert all(10 <= count <= 32 for count in bag(copies.sample(200)).values())
    pairs = [Pair(f"Claim {n}.", f"Text {n // 20 if n < 2000 else n}.") for n in range(2100)]
    assert 80 < group_ranks(pairs, groups_of(pairs))[:2000].mean() < 120


def test_the_catalogue_keeps_the_rows_that_shipped_models_were_trained_on():
    """The numbers are those of release 0.1.0."""
    corpus = Corpus("fnc1:train", [Row(Pair(f"Claim {n}.", f"Text {n // 2}."), {}) for n in range(40)])
    assert seeded_splits(corpus, {"train": 0.8, "dev": 0.2})["dev"].ids == [
        "3",
        "4",
        "19",
        "20",
        "29",
        "30",
        "31",
        "32",
    ]
    assert training_rows(corpus, 5).ids == ["11", "13", "20", "24", "31"]
