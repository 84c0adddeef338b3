"""The shipped figures on importance methods and name swaps, from FEVER dev."""

from collections import defaultdict
from typing import Any

import numpy as np

from delex.analysis.faithfulness import deletion_curves, mean_fall, rank_agreement
from delex.analysis.importance import explain
from delex.analysis.resampling import mean_by_group
from delex.analysis.stand_ins import STAND_INS
from delex.analysis.swaps import flip_rates
from delex.corpora.pairs import texts_of
from delex.corpora.splits import groups_of
from delex.experiments.runs import corpus_named
from delex.language.bulk import Work, each_pair
from delex.nli.folders import load_folder

MODELS = ("da-fever-lex", "da-fever-oaner")
_FAITHFULNESS_PAIRS = 500


def faithfulness(work: Work) -> dict[str, Any]:
    corpus = corpus_named("fever:dev").sample(_FAITHFULNESS_PAIRS)
    texts, groups = texts_of(corpus.pairs), groups_of(corpus.pairs)
    figures: dict[str, Any] = {"corpus": corpus.title, "models": {}}
    for model in map(load_folder, MODELS):
        falls, agreements, unconverged = defaultdict(list), defaultdict(list), 0
        for seed, pair in enumerate(each_pair(texts, work, f"Deleting tokens for {model.name}")):
            found = {method: explain(model, model.read(pair), method) for method in model.methods}
            unconverged += not found["integrated-gradients"].has_converged
            for method, curve in deletion_curves(model, found, seed).items():
                falls[method].append(mean_fall(curve))
            for methods, rho in rank_agreement(found).items():
                agreements[" and ".join(methods)].append(rho)
        figures["models"][model.name] = {
            "falls": {method: mean_by_group(values, groups) for method, values in falls.items()},
            "agreement": {methods: float(np.mean(values)) for methods, values in agreements.items()},
            "unconverged": unconverged,
        }
    return figures


def swaps(work: Work) -> dict[str, Any]:
    corpus = corpus_named("fever:dev")
    rates = flip_rates(corpus.pairs, list(map(load_folder, MODELS)), "person", STAND_INS["person"], work)
    return {"corpus": corpus.title, "rates": [rate._asdict() for rate in rates]}
