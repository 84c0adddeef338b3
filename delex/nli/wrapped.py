"""The base of the models that are another model with one thing changed."""

from collections.abc import Iterable, Sequence

from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.policy import Policy
from delex.nli.card import Card
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, Attention, Embedded, NLIModel, Probabilities
from delex.progress import Progress
from delex.terms.counts import Counts


class WrappedModel(NLIModel):
    """A model that passes every call on to another model, and so has all its abilities.

    A subclass gives its identity, and replaces what it changes.
    """

    def __init__(self, model: NLIModel) -> None:
        self._model = model
        vars(self).update(methods=model.methods, aggregation=model.aggregation, baseline=model.baseline)

    @property
    def policy(self) -> Policy:
        return self._model.policy

    @property
    def outputs(self) -> dict[str, str]:
        return self._model.outputs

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
    def card(self) -> Card | None:
        return self._model.card

    @property
    def training_counts(self) -> Counts | None:
        return self._model.training_counts

    @property
    def pairs_a_second(self) -> float | None:
        return self._model.pairs_a_second

    @property
    def warning(self) -> str:
        return self._model.warning
