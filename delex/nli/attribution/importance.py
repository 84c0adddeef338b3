"""How much each token mattered to a model, by attention, integrated gradients or occlusion."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from delex.corpora.labels import NO_LABEL
from delex.errors import DelexError
from delex.nli.attribution.integrated_gradients import TOLERANCE, TokenScores, integrated_gradients
from delex.nli.inputs import ModelInput
from delex.nli.interface import Method, NLIModel, Prediction, Probabilities
from delex.nli.prompting.calls import Job
from delex.progress import Progress, silent

METHOD_TITLES: dict[Method, str] = {
    "attention": "Attention",
    "integrated-gradients": "Integrated gradients",
    "occlusion": "Occlusion",
}

MAX_WORDS = 512  # each costs a pass through the model
NOTICEABLE = 0.02  # of a probability: a word that moves it by less does not matter
_DELETIONS_AT_ONCE = 16


@dataclass(frozen=True, eq=False)
class Importance:
    """A score for each word that a model read, by one method."""

    method: Method
    read: ModelInput
    prediction: Prediction
    target: str
    scores: TokenScores  # for each of `read.all_words`
    error: float = 0  # for integrated gradients: their sum, minus the change in probability
    gaining: Sequence[str] = ()  # for occlusion: the label that gains most when each word is deleted

    @property
    def has_converged(self) -> bool:
        return abs(self.error) <= TOLERANCE

    @property
    def is_flat(self) -> bool:
        """Whether no single word noticeably moves the probability. Attention does not measure that."""
        return self.method != "attention" and bool(np.all(np.abs(self.scores) < NOTICEABLE))

    @property
    def sides(self) -> list[TokenScores]:
        return np.split(self.scores, [len(self.read.words[0])])

    def ranked(self) -> list[int]:
        """The places of the words that noticeably count for the label, the highest score first, punctuation aside."""
        words, least = self.read.all_words, 0 if self.method == "attention" else NOTICEABLE
        return [
            place
            for place in np.argsort(-self.scores, kind="stable").tolist()
            if self.scores[place] > least and any(map(str.isalnum, words[place].text))
        ]

    def top(self, count: int = 3) -> list[str]:
        """The first few different words of `ranked`."""
        words, distinct = self.read.all_words, dict[tuple[str, bool], str]()
        for word in map(words.__getitem__, self.ranked()):
            distinct.setdefault((word.text.casefold(), word.span is None), word.text)
        return list(distinct.values())[:count]

    def gained_by(self, place: int) -> str | None:
        """The label that gains most when this word is deleted, if occlusion found a noticeable change."""
        return self.gaining[place] if self.gaining and abs(self.scores[place]) >= NOTICEABLE else None

    def record(self) -> dict[str, Any]:
        """The scores as the record that `delex explain` prints. `words` are what a token stands for in the original."""
        texts = {"claim": self.read.masked.claim.original, "evidence": self.read.masked.evidence.original}
        tokens = [
            {"side": side, "text": word.text, "score": score, "words": texts[side][word.start : word.end]}
            for side, words, scores in zip(texts, self.read.words, self.sides, strict=True)
            for word, score in zip(words, scores.tolist(), strict=True)
        ]
        if self.method == "occlusion":
            tokens = [token | {"gains": self.gained_by(place)} for place, token in enumerate(tokens)]
        return {
            "target": self.target,
            "prediction": self.prediction.label,
            "converged": self.has_converged,
            "flat": self.is_flat,
            "tokens": tokens,
        }


def usual_method(model: NLIModel) -> Method:
    """The method that explains a pair unless another is asked for: integrated gradients, or else occlusion."""
    return "integrated-gradients" if "integrated-gradients" in model.methods else "occlusion"


def explain(
    model: NLIModel, read: ModelInput, method: Method, target: str | None = None, progress: Progress = silent
) -> Importance:
    """Score each word's importance to a model's verdict.

    `target` is the label to explain, in any scheme's words. It defaults to the predicted one.
    `progress` hears of the work between passes, and may raise to stop it.
    """
    if method not in model.methods:
        raise DelexError(f"{model.name} does not offer {method}. Use {' or '.join(model.methods)}.")
    if method == "attention":
        outputs, received, _ = model.attention(read)
        prediction = model.prediction(outputs)
        return Importance(method, read, prediction, model.label_like(target or prediction.label), received)
    if len(read.all_words) > MAX_WORDS:
        raise DelexError(
            f"Explaining {model.name} is limited to {MAX_WORDS} tokens, and this pair has {len(read.all_words):,}. Shorten it."
        )
    with Job(most_passes(read)):
        prediction = model.verdict(read)
        target = model.label_like(target or prediction.label)
        if not read.all_words or NO_LABEL in (prediction.label, target):
            return Importance(method, read, prediction, target, np.zeros(len(read.all_words), np.float32))
        if method == "occlusion":
            return _occlusion(model, read, prediction, target, progress)
    scores, error = integrated_gradients(model, read, model.labels.index(target), progress)
    return Importance(method, read, prediction, target, scores, error)


def most_passes(read: ModelInput) -> int:
    """How many texts occlusion asks a model about: the pair, and the pair without each word."""
    return len(read.all_words) + 1


def after_deletions(model: NLIModel, reads: Sequence[ModelInput], whole: Prediction) -> Probabilities:
    """Run the model on copies of a pair with words deleted, and return probabilities of shape (reads, labels).

    A reply that names no label shows nothing about any label, so it counts as no change from the `whole` pair's.
    """
    outputs = model.predict_proba(reads)
    shares = model.by_label(outputs)
    shares[model.names_no_label(outputs)] = list(whole.probabilities.values())
    return shares


def _occlusion(
    model: NLIModel, read: ModelInput, whole: Prediction, target: str, progress: Progress
) -> Importance:
    words, after = len(read.all_words), list[Probabilities]()
    for first in range(0, words, _DELETIONS_AT_ONCE):
        progress("Deleting words", first, words)
        deleted = range(words)[first : first + _DELETIONS_AT_ONCE]
        after.append(after_deletions(model, [read.keeping(np.arange(words) != at) for at in deleted], whole))
    changes = np.concatenate(after) - np.array(list(whole.probabilities.values()), np.float32)
    gaining = [model.labels[place] for place in changes.argmax(1)]
    losses = 0 - changes[:, model.labels.index(target)]  # a minus sign alone would give "-0.0"
    return Importance("occlusion", read, whole, target, losses, 0, gaining)
