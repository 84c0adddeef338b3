"""Pseudonyms in front of a model that reads unmasked text: `NAME@pseudonyms`."""

from collections.abc import Sequence
from dataclasses import replace

from delex.corpora.pairs import Pair, texts_of
from delex.errors import DelexError
from delex.language.bulk import Work, each_pair
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import Policy
from delex.nli.card import Card
from delex.nli.identity import Identity
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, NLIModel
from delex.nli.wrapped import WrappedModel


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
        super().__init__(model)
        self._policy = policy

    def identify(self) -> Identity:
        return identity_behind(self._model.identity, self._policy)

    @property
    def policy(self) -> Policy:
        return self._policy

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        return self._model.tokenize(pair, masked or mask_pair(pair, self._policy))

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        """Predict pairs in batches by the path of a single pair, since the wrapped model's own would mask nothing."""
        inputs = map(self.tokenize, each_pair(texts_of(pairs), work, "Predicting", [self._policy.recognizer]))
        return self.forward_each(inputs, work.progress)

    @property
    def card(self) -> Card | None:
        """The wrapped model's card without its scores, which were measured without pseudonyms."""
        return self._model.card and replace(self._model.card, scores={})


def identity_behind(identity: Identity, policy: Policy) -> Identity:
    """The identity that a model has with this policy's pseudonyms in front of it."""
    return replace(identity, id=f"{identity.id}@{policy.name}", masking=policy.name, alias="")
