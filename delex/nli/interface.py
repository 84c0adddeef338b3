"""The one interface of all models. Callers ask a model what it can do, and never for its class."""

import re
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, Self, cast, final

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from torch import Tensor

from delex.corpora.corpus import Corpus
from delex.corpora.io.prediction_reader import PredictionRow
from delex.corpora.labels import NO_LABEL, meaning_of
from delex.corpora.pairs import MAX_CHARACTERS, Pair, texts_of
from delex.errors import DelexError
from delex.language.annotation import annotate
from delex.language.bulk import Texts, Work, each_pair
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import Policy
from delex.nli.card import Card
from delex.nli.identity import Identity
from delex.nli.inputs import ModelInput, model_input
from delex.nli.prompting.calls import Job
from delex.progress import Progress
from delex.terms.counts import Counts

Probabilities = NDArray[np.float32]  # (pairs, outputs)
Method = Literal["attention", "integrated-gradients", "occlusion"]

METHODS: tuple[Method, ...] = ("attention", "integrated-gradients", "occlusion")
_BATCH = 128  # pairs
_COLUMN_PREFIX = re.compile(r"^(p|prob|probability|score)[_ ]")


@dataclass(frozen=True, slots=True)
class Prediction:
    """A model's probability for each label, on one pair."""

    probabilities: dict[str, float]

    @property
    def label(self) -> str:
        """The most probable label."""
        return max(self.probabilities, key=self.probabilities.__getitem__)


class Attention(NamedTuple):
    """A model's attention between the words of one pair."""

    outputs: Probabilities  # (outputs,), from the same pass
    received: NDArray[np.float32]  # (claim words + evidence words,); 1 is an even share
    alignment: NDArray[np.float32]  # (claim words, evidence words); a row sums to 1 at most


class Embedded(NamedTuple):
    """One pair at a model's embedding layer, where gradients can be taken."""

    inputs: tuple[Tensor, ...]  # each (1, length, width)
    baselines: tuple[Tensor, ...]
    forward: Callable[..., Tensor]  # from a batch of such inputs to (batch, outputs) probabilities
    owners: Sequence[int]  # for each position, through all inputs, its word; -1 for none


@dataclass(frozen=True, eq=False)
class Answers:
    """A model's answers to some pairs."""

    probabilities: Probabilities  # NaN only where a file of predictions gives none
    is_cut: NDArray[np.bool_] | None  # whether it read only a part of each pair; None where that is not known
    stated: NDArray[np.intp] | None = None  # the output that a file names, whatever its probabilities


class NLIModel(ABC):
    """A model that judges a claim against evidence. It is given raw text, and applies its own masking.

    A family must set `identity`, `outputs` and `policy`, and supply `forward`. The rest are abilities that it may add.
    Callers never use `forward` or `forward_corpus` themselves: `predict_proba` and `answer` check what those return.
    """

    identity: Identity  # what tells this model from others: its id, kind, masking, source and revision
    outputs: dict[str, str]  # the classes that it learnt, in order, each with the label that it is shown as
    policy: Policy  # the masking that it applies to every pair

    card: Card | None = None  # the record of its training, unless it was trained elsewhere
    runs = True  # a file of predictions does not, so it cannot answer a new pair
    methods: tuple[Method, ...] = ("occlusion",)  # the importance methods that it supports
    aggregation = ""  # how its attention becomes one figure for two words
    baseline = "a vector of zeros"  # the blank word that its integrated gradients start from

    @abstractmethod
    def forward(self, inputs: Sequence[ModelInput]) -> Probabilities:
        """Run the model on `inputs` from `tokenize`, and return probabilities of shape (pairs, outputs)."""

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        """Run the model on many `pairs`, and return its unchecked answers.

        `work` says where annotations are kept and who hears of progress. A family with a quicker way replaces this.
        """
        return self.forward_each(self._tokenized(pairs, work, "Predicting"), work.progress)

    def forward_each(self, inputs: Iterable[ModelInput], progress: Progress) -> Answers:
        """Run the model on any number of `inputs` from `tokenize`, a batch at a time, and return its answers.

        A family that must have them all before it starts replaces this, and tells `progress` of its own work.
        """
        parts, is_cut, waiting = [], list[bool](), iter(inputs)
        while batch := list(islice(waiting, _BATCH)):
            parts.append(self.predict_proba(batch))
            is_cut += (bool(tokenized.cuts) for tokenized in batch)
        return Answers(np.concatenate(parts), np.array(is_cut))

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        """Return the words that the model reads of an annotated `pair`.

        `masked` is the pair under the model's policy, if the caller has corrected that.
        """
        return model_input(pair, masked or mask_pair(pair, self.policy), MAX_CHARACTERS, MAX_CHARACTERS)

    def _tokenized(self, pairs: Sequence[Pair], work: Work, stage: str) -> Iterator[ModelInput]:
        return map(self.tokenize, each_pair(texts_of(pairs), work, stage, [self.policy.recognizer]))

    @property
    def name(self) -> str:
        """What the model is called in tables and messages."""
        return self.identity.name

    def renamed(self, name: str) -> Self:
        """Return the same model under another `name`.

        Asking again gives the same object, so results can be cached by it.
        """
        if name not in (known := vars(self).setdefault("_renamed", {self.name: self})):
            known.setdefault(name, copy(self)).identity = replace(self.identity, alias=name)
        return cast(Self, known[name])

    @final
    def predict_proba(self, inputs: Sequence[ModelInput]) -> Probabilities:
        """Return the checked probabilities, of shape (pairs, outputs), for `inputs` from `tokenize`."""
        return self.checked(self.forward(inputs), len(inputs))

    @final
    def answer(self, pairs: Sequence[Pair], work: Work) -> Answers:
        """Return the model's probabilities for `pairs`, in order, and which of them it read only in part.

        `work` says where annotations are kept and who hears of progress.
        """
        if not pairs:
            return Answers(np.zeros((0, len(self.outputs)), np.float32), np.zeros(0, bool))
        with Job(len(pairs)):
            answers = self.forward_corpus(pairs, work)
        return replace(answers, probabilities=self.checked(answers.probabilities, len(pairs)))

    def probabilities(self, pairs: Sequence[Pair], work: Work) -> Probabilities:
        """Return only the probabilities of `answer(pairs, work)`, of shape (pairs, outputs)."""
        return self.answer(pairs, work).probabilities

    def texts_read(self, pairs: Sequence[Pair], work: Work) -> list[Texts]:
        """Return each of `pairs` as the model is given it: masked, and cut to its length. `work` is as for `answer`."""
        if not self.runs:
            return texts_of(pairs)
        return [tokenized.texts() for tokenized in self._tokenized(pairs, work, "Masking pairs")]

    def can_answer(self, pairs: Sequence[Pair]) -> bool:
        """Whether `answer` works for `pairs`. A file of predictions has only those that it was made for."""
        return True

    def answer_rows(self, corpus: Corpus, work: Work) -> tuple[Corpus, Answers]:
        """Return the rows of `corpus` that the model can answer, and its answers to them.

        A model that runs can answer them all. `work` is as for `answer`.
        """
        return corpus, self.answer(corpus.pairs, work)

    def recorded(self, id_: str) -> PredictionRow | None:
        """Return what a file of predictions holds for the row with the id `id_`. Other models give None."""
        return None

    def checked(self, given: object, pairs: int) -> Probabilities:
        """Return `given`, the model's output for a number of `pairs`, as an array of shape (pairs, outputs).

        Anything but probabilities is refused.
        """
        return checked_probabilities(given, pairs, list(self.outputs), self.name)

    def attention(self, tokenized: ModelInput) -> Attention:
        """Return the attention between the words of a `tokenized` pair. Raises if the model has none."""
        raise DelexError(f"{self.name} gives no attention. Use occlusion.")

    def embedded(self, tokenized: ModelInput) -> Embedded:
        """Return a `tokenized` pair at the embedding layer, for gradients. Raises if the model gives none."""
        raise DelexError(f"{self.name} gives no gradients. Use occlusion.")

    @property
    def training_counts(self) -> Counts | None:
        """How many training pairs of each label hold each term, at least for entities. None if that is not known."""
        return None

    def trained_on(self, pairs: Sequence[Pair]) -> int:
        """Count how many of `pairs` the model is known to have been trained on."""
        return 0

    @property
    def pairs_a_second(self) -> float | None:
        """The model's speed on this machine, if it is so slow that pages should start on a small sample."""
        return None

    @property
    def warning(self) -> str:
        """What a reader must know before trusting the model's answers, or "" if there is nothing."""
        return ""

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that the model can give, in order. Several of its outputs may be shown as one label."""
        return tuple(dict.fromkeys(self.outputs.values()))

    def predict(self, claim: str, evidence: str) -> Prediction:
        """Judge one pair. The model applies its own masking.

        Args:
            claim: the statement to be checked.
            evidence: the text that it is checked against. It may be empty, to see the effect of the claim alone.

        Returns:
            The prediction, with its `label` and the `probabilities` of all labels.
        """
        pair = Pair(claim, evidence)
        if not claim.strip():
            raise DelexError(
                "The claim is empty, so there is nothing to judge. Give a claim and its evidence."
            )
        return self.verdict(self.tokenize(annotate(pair.claim, pair.evidence, [self.policy.recognizer])))

    def verdict(self, tokenized: ModelInput) -> Prediction:
        """Run the model on one `tokenized` pair, and return its prediction."""
        return self.prediction(self.predict_proba([tokenized])[0])

    def prediction(self, outputs: Probabilities) -> Prediction:
        """Turn one pair's probabilities for the model's `outputs` into a prediction over its labels."""
        shares = self.by_label(self.checked([outputs], 1))[0]
        return Prediction(dict(zip(self.labels, shares.tolist(), strict=True)))

    def by_label(self, outputs: Probabilities) -> Probabilities:
        """Sum the `outputs` that are shown as one label, from shape (..., outputs) to (..., labels)."""
        return outputs @ label_matrix(self.outputs)

    def names_no_label(self, outputs: Probabilities) -> NDArray[np.bool_]:
        """Mark each row of `outputs`, (pairs, outputs), that stands for a served model's reply with no label in it."""
        return np.asarray(outputs[:, [name == NO_LABEL for name in self.outputs]].sum(1) > 0)

    def label_like(self, label: str) -> str:
        """Return the model's own word for `label`, such as "entailment" for "supports". Raises if it has none."""
        meaning = meaning_of(label := label.strip().lower())
        alike = [own for own in self.labels if own == label or (meaning and meaning_of(own) is meaning)]
        if not alike:
            raise DelexError(
                f"{self.name} has no label like {label!r}. Choose one of: {', '.join(self.labels)}."
            )
        return alike[0]


@dataclass(frozen=True)
class Family:
    """How one kind of model is loaded. Each module of `nli/families` has one, named FAMILY."""

    networks: Sequence[str] = ()  # those that its cards name
    from_folder: Callable[[Card, Path], NLIModel] | None = None
    prefix: str = ""  # or, for a model with no card, what its name starts with, such as "hf:"
    from_name: Callable[[str], NLIModel] | None = None  # given the rest of that name


def label_matrix(outputs: Mapping[str, str]) -> NDArray[np.float32]:
    """The matrix, (outputs, labels), that sums the outputs which are shown as one label."""
    labels = dict.fromkeys(outputs.values())
    return np.array([[shown == label for label in labels] for shown in outputs.values()], np.float32)


def checked_probabilities(given: object, pairs: int, outputs: Sequence[str], name: str) -> Probabilities:
    """Check that a model returned probabilities, and return them as an array of shape (pairs, outputs).

    Args:
        given: an array, a tensor or lists, with a row for each pair and a column for each output. The columns
            of a DataFrame, or of a list of Series, are matched by name where they name the outputs.
        name: the model's, for the message.

    Raises:
        DelexError: unless each row holds probabilities that sum to 1.
    """
    if isinstance(given, list) and given and all(isinstance(row, pd.Series) for row in given):
        given = pd.DataFrame(given)
    if isinstance(given, pd.DataFrame):
        given = _in_order_of(outputs, given, name)
    try:
        if isinstance(given, list | Tensor):
            given = [row.tolist() if isinstance(row, Tensor) else row for row in given]
        array = np.asarray(given, np.float32)
    except (TypeError, ValueError, RuntimeError):
        fault = f"it returned {reprlib.repr(given)}"
    else:
        if array.shape != (pairs, len(outputs)):
            fault = f"for {pairs:,} pairs it returned an array of shape {array.shape}"
        elif not np.isfinite(array).all():
            raise DelexError(
                f"{name} returned values that are not numbers (NaN), so its answers mean nothing. Its weights may "
                "be damaged, or its training may have diverged. Copy or train it again, or use another model."
            )
        elif (is_bad := (array.min(1) < 0) | (abs(array.sum(1) - 1) > 0.01)).any():
            fault = f"it returned {array[is_bad][0].astype(float).round(3).tolist()}. If those are logits, apply softmax"
        else:
            return array
    raise DelexError(
        f"{name} must return, for each pair, {len(outputs)} probabilities that sum to 1, in the order "
        f"{', '.join(outputs)}. But {fault}."
    )


def _in_order_of(outputs: Sequence[str], frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """Put the columns of a model's DataFrame into the order of its outputs, unless their names do not say how."""

    def place_of(column: object) -> int | None:
        label = _COLUMN_PREFIX.sub("", column.lower()) if isinstance(column, str) else ""
        alike = [own for own in outputs if meaning_of(label) and meaning_of(own) is meaning_of(label)]
        if label in outputs:
            return outputs.index(label)
        return outputs.index(alike[0]) if len(alike) == 1 else None

    places = list(map(place_of, frame.columns))
    if set(places) == set(range(len(outputs))):
        return frame.iloc[:, np.argsort(np.array(places))]
    if any(place not in (None, at) for at, place in enumerate(places)):
        raise DelexError(
            f"{name} returned a DataFrame with the columns {', '.join(map(str, frame.columns))}, and its labels are "
            f"{', '.join(outputs)}. Give it one column for each label, named after that label."
        )
    return frame
