"""Compute the shipped figures that run models on FEVER dev: importance, name swaps, ablation and causes of errors."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save
from scipy.stats import spearmanr

from delex import paths
from delex.corpora.catalogue import TEACHING
from delex.corpora.corpus import SLOW_SAMPLE_ROWS
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair, texts_of
from delex.corpora.splits import groups_of
from delex.language.bulk import Work, each_pair
from delex.masking.policy import PRESETS, PSEUDONYMS
from delex.nli.attribution.importance import Importance, explain
from delex.nli.families.lora_encoder import AdapterModel, input_digest
from delex.nli.interface import Method
from delex.nli.loading import load_model
from delex.nli.persistence import PREDICTIONS, read_card
from delex.nli.pretrained.adapter_input import input_texts
from delex.scoring.evaluation import gain
from delex.shipped.recipes import ENCODER, RECIPES
from delex.statistics import mean
from delex.studies.ablation.reliance import ablate
from delex.studies.errors.cause_finder import CHANGES, find_causes
from delex.studies.importance.faithfulness import deletion_curves, mean_fall
from delex.studies.swaps.swap_test import flip_rates
from rebuild.experiments.pseudonym_study import OUR_MODELS
from rebuild.experiments.runs import corpus_named
from rebuild.experiments.settings import SAMPLED_ROWS

MODELS = ("da-fever-lex", "da-fever-oaner")
ENCODERS = tuple(f"{ENCODER}-fever-{masking}" for masking in PRESETS)
FAMILIES = (*(f"da-fever-{masking}" for masking in PRESETS), *ENCODERS)
PSEUDONYMIZED = OUR_MODELS[PSEUDONYMS.name]
ABLATED = (ENCODERS[0], *MODELS)
_PROMPTED, _ABLATED_ROWS = "lm:google/flan-t5-base", 400
_OPENED = ("fever:dev", "fever:test", "fnc1:test")  # the public corpora that pages lead to


def faithfulness(names: Sequence[str], pairs: int, work: Work) -> dict[str, Any]:
    corpus = corpus_named("fever:dev").sample(pairs)
    texts, groups = texts_of(corpus.pairs), groups_of(corpus.pairs)
    figures: dict[str, Any] = {"corpus": corpus.title, "models": {}}
    for model in map(load_model, names):
        falls, agreements, unconverged = defaultdict(list), defaultdict(list), 0
        for pair in each_pair(texts, work, f"Deleting tokens for {model.name}"):
            found = {method: explain(model, model.tokenize(pair), method) for method in model.methods}
            unconverged += not found["integrated-gradients"].has_converged
            for method, curve in deletion_curves(model, found).items():
                falls[method].append(mean_fall(curve))
            for methods, rho in rank_agreement(found).items():
                agreements[" and ".join(methods)].append(rho)
        figures["models"][model.name] = {
            "falls": {method: mean(values, groups)[:3] for method, values in falls.items()},
            "agreement": {methods: float(np.mean(values)) for methods, values in agreements.items()},
            "unconverged": unconverged,
        }
    return figures


def rank_agreement(by_method: Mapping[Method, Importance]) -> dict[tuple[Method, Method], float]:
    """Spearman's rank correlation between each two importance methods.

    One that scores all tokens alike has no ranks.
    """
    ranked = [method for method, each in by_method.items() if len(set(each.scores)) > 1]
    return {
        (a, b): float(spearmanr(by_method[a].scores, by_method[b].scores).statistic)
        for a, b in combinations(ranked, 2)
    }


def swaps(names: Sequence[str], rows: int, work: Work) -> dict[str, Any]:
    """Measure these models' flip rates for swapped people, with their controls, on `rows` rows of FEVER dev.

    A sample is of rows, since whole groups would be too few for rare flips.
    """
    corpus = corpus_named("fever:dev").sample(rows)
    models = [load_model(RECIPES[name].folder if name in RECIPES else name) for name in names]
    found = flip_rates(corpus, models, "person", (), work)
    return {
        "corpus": corpus.title,
        "rates": [rate.record() for rate in found.rates],
        "differences": [each.record() for each in found.differences],
        "skipped": dict(found.swapped.skipped),
    }


def without_evidence(work: Work) -> dict[str, Any]:
    """Measure what our models and a prompted one can tell of a FEVER dev sample's claims, given unrelated evidence."""
    corpus, names = corpus_named("fever:dev").sample(_ABLATED_ROWS), (*ABLATED, _PROMPTED)
    found = ablate(corpus, list(map(load_model, names)), work).models
    measures = "own", "real", "wording", "names", "decided"
    return {
        "corpus": corpus.title,
        "models": {
            name: {"claims": each.claims} | {measure: getattr(each, measure)[:3] for measure in measures}
            for name, each in zip(names, found, strict=True)
        },
    }


def causes(work: Work) -> dict[str, Any]:
    """Find why the encoder under OA-NER breaks and fixes pairs of a FEVER dev sample, beside the unmasked one."""
    finder = find_causes(
        list(map(load_model, ENCODERS[:2])), corpus_named("fever:dev").sample(SAMPLED_ROWS), work
    )
    rows, found = list(finder.changes), finder.diagnoses.values()
    unmasked, masked = finder.board.evaluations
    return {
        "corpus": finder.board.corpus.title,
        "rows": len(finder.board.corpus),
        "gain": gain(unmasked, masked, "accuracy")[:3],
        "counts": {change: finder.counts(rows, change) for change in CHANGES},
        "passes_a_case": round(sum(each.passes for each in found) / len(rows), 1),
    }


def store_predictions(folder: Path, pairs: Sequence[Pair], work: Work) -> None:
    """Keep an adapter's answers for these pairs in its folder, so that nobody waits for them."""
    model = AdapterModel(read_card(folder), folder)
    digests = np.array(list(map(input_digest, input_texts(model.card.encoder, pairs, work))), np.uint64)
    with paths.staged(folder / PREDICTIONS) as draft:
        draft.write_bytes(save({"digests": digests, "outputs": model.probabilities(pairs, work)}))


def opening_predictions(work: Work) -> dict[str, int]:
    """Store each encoder model's answers for the samples that pages open on, and return the samples' sizes."""
    samples = {name: load_corpus(name).sample(SLOW_SAMPLE_ROWS) for name in (TEACHING, *_OPENED)}
    for name in ENCODERS:
        store_predictions(
            RECIPES[name].folder, [pair for each in samples.values() for pair in each.pairs], work
        )
    return {name: len(sample) for name, sample in samples.items()}
