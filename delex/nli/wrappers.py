"""Models that are another model with one thing changed: `NAME@pseudonyms` and `NAME#0=supports,1=refutes`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from delex.corpora.io.columns import listed
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import Policy
from delex.nli.identity import Identity, Meanings
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, Attention, Embedded, NLIModel, Probabilities
from delex.nli.names import meant
from delex.progress import Progress
from delex.terms.counts import Counts


class WrappedModel(NLIModel):
    """A model that passes every call on to another model, and so has all its abilities.

    A subclass replaces what it changes.
    """

    def __init__(self, model: NLIModel, identity: Identity) -> None:
        self._model, self.identity = model, identity
        self.outputs, self.policy, self.card = model.outputs, model.policy, model.card
        self.methods, self.aggregation, self.baseline = model.methods, model.aggregation, model.baseline

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        return self._model.tokenize(pair, masked)

    def forward(self, inputs: Sequence[ModelInput]) -> Probabilities:
        return self._model.forward(inputs)

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        return self._model.forward_corpus(pairs, work)

    def forward_each(self, inputs: Iterable[ModelInput], progress: Progress) -> Answers:
        return self._model.forward_each(inputs, progress)

    def attention(self, tokenized: ModelInput) -> Attention:
        return self._model.attention(tokenized)

    def embedded(self, tokenized: ModelInput) -> Embedded:
        return self._model.embedded(tokenized)

    def trained_on(self, pairs: Sequence[Pair]) -> int:
        return self._model.trained_on(pairs)

    @property
    def training_counts(self) -> Counts | None:
        return self._model.training_counts

    @property
    def pairs_a_second(self) -> float | None:
        return self._model.pairs_a_second

    @property
    def warning(self) -> str:
        return self._model.warning


class RelabelledModel(WrappedModel):
    """A model whose outputs are shown and scored as the labels that its user gave them."""

    def __init__(self, model: NLIModel, meanings: Meanings) -> None:
        super().__init__(model, replace(model.identity, meanings=meanings))
        names = {*model.labels, *(label.removeprefix("label_") for label in model.labels)}
        if strange := [output for output, _ in meanings if output not in names]:
            raise DelexError(
                f"{model.name} has no output named {listed(strange)}. Its outputs are: {listed(model.labels)}."
            )
        self.outputs = {}
        for name, old in model.outputs.items():
            new = meant(old, meanings)
            self.outputs[name if new == old else f"{name} as {new}"] = (
                new  # the name alone has the old meaning
            )
        if len(self.labels) < 2:
            raise DelexError(f"That gives all the outputs of {model.name} one meaning. Give at least two.")

    @property
    def training_counts(self) -> None:
        """None, because the wrapped model's counts are under its old labels."""


class PseudonymizedModel(WrappedModel):
    """Any model that reads unmasked text, given each pair with pseudonyms for its names.

    Pseudonyms are words like any other, so the model needs no training. It keeps its abilities, and each word
    that it reads keeps its offsets in the original text.
    """

    def __init__(self, model: NLIModel, policy: Policy) -> None:
        if not model.runs:
            raise DelexError(
                f"{model.name} is a file of predictions, so it cannot be given pseudonyms. Mask the corpus with "
                "pseudonyms, and run the model that made the file on that."
            )
        if not model.policy.masks_nothing:
            raise DelexError(
                f"{model.name} already reads text under the masking {model.policy.name}. Pseudonyms go in front of "
                f"a model that reads unmasked text, as in deberta-fever-lex@{policy.name}."
            )
        super().__init__(model, identity_behind(model.identity, policy))
        self.policy = policy
        self.card = model.card and replace(model.card, scores={})  # those were measured without pseudonyms

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        return self._model.tokenize(pair, masked or mask_pair(pair, self.policy))

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        """Predict pairs by way of `tokenize`, since the wrapped model's own quicker way would mask nothing."""
        return NLIModel.forward_corpus(self, pairs, work)


def identity_behind(identity: Identity, policy: Policy) -> Identity:
    """The identity that a model has with this policy's pseudonyms in front of it."""
    return replace(identity, id=f"{identity.id}@{policy.name}", masking=policy.name, alias="")
