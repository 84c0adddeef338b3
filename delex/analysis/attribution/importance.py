"""How much each token mattered to a model, by attention, integrated gradients or occlusion."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from delex.corpora.labels import NO_LABEL
from delex.errors import DelexError
from delex.masking.words import Word
from delex.nli.calls import Job
from delex.nli.inputs import ModelInput
from delex.nli.interface import Method, NLIModel, Prediction, Probabilities, label_matrix

METHOD_TITLES: dict[Method, str] = {
    "attention": "Attention",
    "integrated-gradients": "Integrated gradients",
    "occlusion": "Occlusion",
}

MAX_WORDS = 512  # each costs a pass through the model
TOLERANCE = 0.02  # by how much integrated gradients may miss the change in probability
_STEPS, _SLOW_STEPS, _STEPS_A_STRETCH, _MOST_STRETCHES = 24, 8, 4, 32
_POSITIONS_AT_ONCE, _SLOW_POSITIONS_AT_ONCE = 2048, 256  # a transformer keeps half a megabyte for each

Scores = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Importance:
    """A score for each word that a model read, by one method."""

    read: ModelInput
    prediction: Prediction
    target: str
    scores: Scores  # for each of `read.all_words`
    error: float = 0  # for integrated gradients: their sum, minus the change in probability

    @property
    def has_converged(self) -> bool:
        return abs(self.error) <= TOLERANCE

    @property
    def sides(self) -> list[Scores]:
        return np.split(self.scores, [len(self.read.words[0])])

    def top(self, count: int = 3) -> list[str]:
        """The highest-scoring different words, punctuation aside. A word that scores 0 did not matter."""
        words, distinct = self.read.all_words, dict[tuple[str, bool], Word]()
        for word in (words[index] for index in np.argsort(-self.scores, kind="stable") if self.scores[index]):
            if any(map(str.isalnum, word.text)):
                distinct.setdefault((word.text.casefold(), word.span is None), word)
        return [word.text for word in distinct.values()][:count]

    def record(self) -> dict[str, Any]:
        """What `delex explain` prints. `words` are what a token stands for in the original."""
        texts = {"claim": self.read.masked.claim.original, "evidence": self.read.masked.evidence.original}
        tokens = [
            {"side": side, "text": word.text, "score": score, "words": texts[side][word.start : word.end]}
            for side, words, scores in zip(texts, self.read.words, self.sides, strict=True)
            for word, score in zip(words, scores.tolist(), strict=True)
        ]
        return {
            "target": self.target,
            "prediction": self.prediction.label,
            "converged": self.has_converged,
            "tokens": tokens,
        }


class _Stretch(NamedTuple):
    """A part of the path from the baseline (0) to the pair (1), with its integrated gradients."""

    start: float
    end: float
    scores: Scores  # by position
    error: float


def explain(model: NLIModel, read: ModelInput, method: Method, target: str | None = None) -> Importance:
    """Score each word's importance to a model's verdict.

    `target` is the label to explain, in any scheme's words. It defaults to the predicted one.
    """
    if method not in model.methods:
        raise DelexError(f"{model.name} does not offer {method}. Use {' or '.join(model.methods)}.")
    if method == "attention":
        outputs, received, _ = model.attention(read)
        prediction = model.prediction(outputs)
        return Importance(read, prediction, model.label_like(target or prediction.label), received)
    if len(read.all_words) > MAX_WORDS:
        raise DelexError(
            f"Explaining {model.name} is limited to {MAX_WORDS} tokens, and this pair has {len(read.all_words):,}. Shorten it."
        )
    with Job(most_passes(read)):
        prediction = model.verdict(read)
        target = model.label_like(target or prediction.label)
        if not read.all_words or NO_LABEL in (prediction.label, target):
            return Importance(read, prediction, target, np.zeros(len(read.all_words), np.float32))
        if method == "occlusion":
            return Importance(read, prediction, target, _occlusion(model, read, prediction, target))
    return Importance(
        read, prediction, target, *_integrated_gradients(model, read, model.labels.index(target))
    )


def most_passes(read: ModelInput) -> int:
    """How many texts occlusion asks a model about: the pair, and the pair without each word."""
    return len(read.all_words) + 1


def after_deletions(model: NLIModel, reads: Sequence[ModelInput], whole: Prediction) -> Probabilities:
    """The probabilities, (reads, labels), of a pair with words deleted.

    A reply that names no label shows nothing about any label, so it counts as no change from the `whole` pair's.
    """
    outputs = model.predict_proba(reads)
    shares = model.by_label(outputs)
    shares[model.names_no_label(outputs)] = list(whole.probabilities.values())
    return shares


def _occlusion(model: NLIModel, read: ModelInput, whole: Prediction, target: str) -> Scores:
    from captum.attr import Occlusion  # takes a second to import, and the home page never needs it

    def forward(kept: Tensor) -> Tensor:
        return torch.from_numpy(after_deletions(model, [read.keeping(row) for row in kept.tolist()], whole))

    present = torch.ones(1, len(read.all_words))
    scores = Occlusion(forward).attribute(
        present, (1,), baselines=0, target=model.labels.index(target), perturbations_per_eval=64
    )
    return np.asarray(scores[0].numpy())


def _integrated_gradients(model: NLIModel, read: ModelInput, target: int) -> tuple[Scores, float]:
    """A transformer changes its answer in a few sharp steps along the path. So where the whole path misses,
    its stretches are integrated one by one, and the one that misses most is halved until the sum is near.

    Captum's plain method sets no hooks on the model, so visitors can share one.
    """
    from captum.attr import IntegratedGradients

    embedded, sums = model.embedded(read), torch.from_numpy(label_matrix(model.outputs))
    method = IntegratedGradients(lambda *inputs: embedded.forward(*inputs) @ sums)
    positions = _SLOW_POSITIONS_AT_ONCE if model.pairs_a_second else _POSITIONS_AT_ONCE

    @cache
    def point(share: float) -> tuple[Tensor, ...]:
        return tuple(map(partial(torch.lerp, weight=share), embedded.baselines, embedded.inputs))

    @cache
    @torch.no_grad()
    def probability(share: float) -> float:
        return float((embedded.forward(*point(share)) @ sums)[0, target])

    def stretch(start: float, end: float, steps: int = _STEPS_A_STRETCH) -> _Stretch:
        at_once = max(1, positions // len(embedded.owners))
        found = method.attribute(point(end), point(start), target, n_steps=steps, internal_batch_size=at_once)
        scores = torch.cat([each[0].sum(-1) for each in found]).detach().numpy()
        return _Stretch(start, end, scores, float(scores.sum()) - probability(end) + probability(start))

    stretches = [stretch(0, 1, _SLOW_STEPS if model.pairs_a_second else _STEPS)]
    while sum(abs(each.error) for each in stretches) > TOLERANCE and len(stretches) < _MOST_STRETCHES:
        stretches.sort(key=lambda each: abs(each.error))
        start, end, *_ = stretches.pop()
        stretches += stretch(start, (start + end) / 2), stretch((start + end) / 2, end)
    by_position = np.sum([each.scores for each in stretches], 0)
    by_word = np.bincount(np.add(embedded.owners, 1), by_position, len(read.all_words) + 1)[1:]
    return by_word.astype(np.float32), sum(each.error for each in stretches)
