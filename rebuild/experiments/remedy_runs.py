"""Train DA under each remedy, with three seeds, and measure what it buys and what it costs."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from delex import paths
from delex.corpora.corpus import Corpus
from delex.corpora.pairs import Pair
from delex.corpora.splits import groups_of
from delex.language.bulk import Work
from delex.masking.policy import LEX, OANER
from delex.nli.families.word_vectors import WordVectorModel, encode_pairs, output_probabilities
from delex.nli.interface import Answers, NLIModel, Probabilities
from delex.nli.loading import load_model
from delex.nli.networks.encoding import Encoded, InputFormat
from delex.scoring.evaluation import Evaluation
from delex.shipped.recipes import CORPORA
from delex.statistics import ratio
from delex.studies.swaps.swap_test import SwappedCorpus, SwapTest, swapped_corpus
from delex.training.configuration import training_for
from delex.training.remedies import REMEDIES, REWEIGHT, SWAPS
from delex.training.trainer import is_made_by, train
from rebuild.experiments.runs import corpus_named, sample_by_group
from rebuild.experiments.seeds import mean_over_seeds

ROWS, DEV_ROWS, SWAPPED_ROWS, SEEDS = 20_000, 2000, 4000, 3

# The comparison of remedies: each arm with its masking and its remedies, and what the arms are measured on.
BASELINE = "no remedy"
ARMS = {
    BASELINE: (LEX, ()),
    "masking": (OANER, ()),
    "swaps": (LEX, (SWAPS,)),
    "reweight": (LEX, (REWEIGHT,)),
    "all together": (OANER, REMEDIES),
}
REMEDY_TESTS = {"FEVER test": "fever:test", "FEVER Symmetric": "symmetric:test"}
BOTH_SIDES, HARMLESS, CLAIM_ONLY = "two-sided swaps", "harmless edits", "claim-only swaps"

HitsByGroup = NDArray[np.float64]  # (groups, 2): the hits, and the trials
Predict = Callable[[Sequence[Pair]], Probabilities]

logger = logging.getLogger(__name__)


def remedies(work: Work) -> dict[str, Any]:
    """Train and score DA under each remedy, and return the shipped figures named `remedies`.

    Finished models wait in DELEX_HOME, so that a killed run resumes.
    """
    fever = CORPORA["fever"]
    corpus, dev = corpus_named(fever.train), corpus_named(str(fever.dev)).sample(DEV_ROWS)
    tested = sample_by_group(corpus_named(fever.test), SWAPPED_ROWS)
    swapped = swapped_corpus(tested, "person", (), work)

    @cache
    def encoded(encoder: InputFormat, pairs: tuple[Pair, ...]) -> list[Encoded]:
        return encode_pairs(encoder, pairs, work)

    def measured(model: WordVectorModel) -> dict[str, HitsByGroup]:
        def predict(pairs: Sequence[Pair]) -> Probabilities:
            return output_probabilities(model.network, encoded(model.card.encoder, tuple(pairs)))

        right = {title: _right(model, predict, corpus_named(name)) for title, name in REMEDY_TESTS.items()}
        return right | _flips(model, predict, swapped)

    runs: dict[str, list[dict[str, HitsByGroup]]] = {}
    for title, (masking, remedy) in ARMS.items():
        settings = replace(fever.settings, masking=masking, remedy=remedy, rows=ROWS)
        for training in map(training_for(corpus, dev, settings, work).with_seed, range(SEEDS)):
            name = "-".join(["remedies", masking.name, *remedy, f"seed{training.schedule.seed}"])
            if not is_made_by(training, folder := paths.home() / "runs" / name):
                logger.info("Training %s.", name)
                command = "delex reproduce remedies"
                train(training, folder, command, work, lambda e, p, _: encoded(e, tuple(p)), keeps_old=False)
            runs.setdefault(title, []).append(measured(cast(WordVectorModel, load_model(folder))))
    sizes = {title: len(corpus_named(name)) for title, name in REMEDY_TESTS.items()}
    return {
        "training_rows": len(training.train.pairs),
        "pairs": sizes | {BOTH_SIDES: len({swap.source for swap in swapped.swaps})},
        "arms": {title: summary(each, runs[BASELINE]) for title, each in runs.items()},
    }


def summary(
    runs: Sequence[dict[str, HitsByGroup]], baseline: Sequence[dict[str, HitsByGroup]]
) -> dict[str, Any]:
    """Summarize each measure: each seed's value, their mean, and its change from the baseline, paired by seed."""
    found = {}
    for measure in runs[0]:
        own, base = (np.stack([run[measure] for run in each], 1) for each in (runs, baseline))
        sizes = own[..., 1].mean(1)
        change = mean_over_seeds(
            np.stack([base, own], 2), lambda totals: np.diff(ratio(totals))[..., 0], sizes
        )
        values: dict[str, Iterable[Any]] = {
            "seeds": ratio(own.sum(0)),
            "mean": mean_over_seeds(own, ratio, sizes)[:3],
            "change": change[:3],
        }
        found[measure] = {  # too few groups give no interval
            name: [None if x is None else round(float(x), 4) for x in each] for name, each in values.items()
        }
    return found


def _right(model: NLIModel, predict: Predict, corpus: Corpus) -> HitsByGroup:
    each = Evaluation.of(model, corpus, Answers(predict(corpus.pairs), None))
    return _by_group(each.is_right, np.ones(len(corpus), bool), groups_of(corpus.pairs))


def _flips(model: NLIModel, predict: Predict, swapped: SwappedCorpus) -> dict[str, HitsByGroup]:
    test = SwapTest(swapped, [swapped.edited.outcomes(model, Answers(predict(swapped.edited.pairs), None))])
    (table,), groups = test.tables, np.unique(swapped.groups, return_inverse=True)[1]
    flipped, control = table["flipped"].to_numpy(), table["control"].to_numpy()
    both, claim = (np.asarray(table["counted"] & (table["sides"] == sides)) for sides in ("both", "claim"))
    return {
        BOTH_SIDES: _by_group(flipped, both, groups),
        HARMLESS: _by_group(control, both, groups),
        CLAIM_ONLY: _by_group(flipped, claim, groups),
    }


def _by_group(hits: NDArray[Any], trials: NDArray[np.bool_], groups: NDArray[np.intp]) -> HitsByGroup:
    return np.stack([np.bincount(groups, hits * trials), np.bincount(groups, trials)], 1, dtype=float)
