"""The shipped figures on pseudonyms: their cost in accuracy beside that of tags, for our encoder and for others."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from delex.corpora.corpus import Corpus
from delex.corpora.splits import groups_of
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.masking.policy import LEX, OANER, PRESETS, PSEUDONYMS
from delex.nli.loading import load_model
from delex.scoring.evaluation import Evaluation, evaluate
from delex.shipped.recipes import RECIPES
from delex.statistics import paired_difference
from rebuild.experiments import pseudonym_study as study
from rebuild.experiments.runs import corpus_named, sample_by_group, stored_evaluations

_CORPORA = study.FEVER, study.SYMMETRIC
_ByMasking = dict[str, Evaluation]  # all on the same rows


def pseudonym_accuracies(work: Work) -> list[dict[str, Any]]:
    """Each model's accuracy under each masking, as the fields of `Accuracy` records."""
    found = [
        *_compared(study.OURS, "dev", _ours_on_dev(work)),
        *_compared(study.OURS, "test", _ours_on_test(work)),
        *(each for name in study.PUBLISHED for each in _compared(name, "test", _published(name, work))),
    ]
    return [each._asdict() | {"gain": each.gain[:3]} for each in found]


def _ours_on_dev(work: Work) -> dict[str, _ByMasking]:
    """Our encoder's evaluations on the dev rows, which the pseudonyms were tuned on."""
    samples = {
        study.FEVER: corpus_named("fever:dev").sample(study.DEV_ROWS),
        study.SYMMETRIC: corpus_named("symmetric:dev"),
    }
    return _evaluated({m: study.OUR_MODELS[m] for m in (LEX.name, PSEUDONYMS.name)}, samples, work)


def _ours_on_test(work: Work) -> dict[str, _ByMasking]:
    """Our encoder's test evaluations. Only the model behind pseudonyms is run: the others' predictions are shipped."""
    stored = {masking: stored_evaluations(RECIPES[study.OUR_MODELS[masking]]) for masking in PRESETS}
    found = {}
    for corpus in _CORPORA:
        name = f"{corpus}:test"
        if not all(name in each for each in stored.values()):
            raise DelexError(
                f"The encoder's models have no predictions for this machine's {name}. "
                f"Run: delex data get {name}, and then: delex reproduce '{study.OURS}-*'"
            )
        hidden = evaluate(load_model(study.OUR_MODELS[PSEUDONYMS.name]), stored[LEX.name][name].corpus, work)
        found[corpus] = {masking: each[name] for masking, each in stored.items()} | {PSEUDONYMS.name: hidden}
    return found


def _published(name: str, work: Work) -> dict[str, _ByMasking]:
    """The evaluations of a Hugging Face model as it was published, which has seen neither tags nor pseudonyms."""
    samples = {c: sample_by_group(corpus_named(f"{c}:test"), study.PUBLISHED_ROWS) for c in _CORPORA}
    return _evaluated({p.name: f"{name}@{p.name}" for p in (LEX, OANER, PSEUDONYMS)}, samples, work)


def _evaluated(models: Mapping[str, str], corpora: Mapping[str, Corpus], work: Work) -> dict[str, _ByMasking]:
    return {
        corpus: {masking: evaluate(load_model(name), rows, work) for masking, name in models.items()}
        for corpus, rows in corpora.items()
    }


def _compared(model: str, split: str, by_corpus: Mapping[str, _ByMasking]) -> Iterator[study.Accuracy]:
    """Compare each masking with unmasked text, on each corpus and on their rows together."""
    parts = {corpus: [each] for corpus, each in by_corpus.items()} | {study.BOTH: list(by_corpus.values())}
    for corpus, together in parts.items():
        groups = groups_of([pair for each in together for pair in each[LEX.name].corpus.pairs])
        right = {m: np.concatenate([each[m].is_right for each in together]) for m in together[0]}
        for masking, is_right in right.items():
            gain = paired_difference(right[LEX.name], is_right, groups)
            yield study.Accuracy(model, masking, split, corpus, len(groups), float(is_right.mean()), gain)
