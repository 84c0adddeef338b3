"""Any Hugging Face NLI classifier, by name or folder: `hf:NAME[@MASKING]`."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from delex.corpora.pairs import Pair
from delex.errors import DelexError, setting
from delex.language.bulk import Work
from delex.language.tokens import AnnotatedPair
from delex.masking.corpus_masking import masked_texts
from delex.masking.masked import MaskedPair
from delex.masking.policy import LEX, Policy
from delex.nli.identity import Identity
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, Family
from delex.nli.meanings import SCORE_OUTPUTS
from delex.nli.names import split_masking
from delex.nli.pretrained import hub
from delex.nli.pretrained.deberta_graph import CompiledModel
from delex.nli.pretrained.transformer import Transformer
from delex.nli.pretrained.transformer_model import TransformerModel

logger = logging.getLogger(__name__)


class HuggingFaceModel(TransformerModel):
    """An NLI classifier from Hugging Face, as it was published."""

    def __init__(self, source: str, policy: Policy) -> None:
        self._policy, self._transformer = policy, Transformer(source)
        self._revision = hub.revision_of(self.transformer.source)
        graph, config = self.transformer.graph, self.transformer.config
        self._compiled = graph.compiled(config.num_labels) if graph else None
        if not self._compiled and self.transformer.untrained:
            raise DelexError(
                f"{source} has no trained classifier. If it is a language model, name it lm:{source}, to ask it with "
                f"a prompt. Otherwise give a model that was fine-tuned for NLI, or train an adapter on it with {setting('base')}."
            )
        self._labels = [config.id2label[index].lower() for index in range(config.num_labels)]
        if len(self._labels) == 1:
            self._labels = list(SCORE_OUTPUTS)
        elif len(set(self._labels)) < len(self._labels):
            self._labels = [f"label_{index}" for index in range(config.num_labels)]
        if self.warning:
            logger.warning(self.warning)

    def identify(self) -> Identity:
        source, masking = self.transformer.source, self.policy.name
        name = f"{Path(source).name}-{masking}"
        return Identity(name, "hf", "Hugging Face classifier", "", masking, source, self._revision)

    @property
    def outputs(self) -> dict[str, str]:
        return {label: label for label in self._labels}

    @property
    def policy(self) -> Policy:
        return self._policy

    @property
    def transformer(self) -> Transformer:
        return self._transformer

    @property
    def compiled(self) -> CompiledModel | None:
        return self._compiled

    @property
    def warning(self) -> str:
        if self.policy.masks_nothing:
            return ""
        return (
            f"{self.name} is given masked text, and nothing shows that it was trained on any. If it was not, its "
            f"answers say little about masking. To fit it to tags, train an adapter on it with {setting('base')}."
        )

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        return self.fitted(super().tokenize(pair, masked))

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        texts = masked_texts(
            [(pair.claim.strip(), pair.evidence.strip()) for pair in pairs], self.policy, work
        )
        outputs = self.forward_texts(texts, work.progress, is_batch=True)
        return Answers(outputs, self.transformer.tokenizer.is_too_long(texts))


@lru_cache(maxsize=8)
def _load(name: str) -> HuggingFaceModel:
    source, policy = split_masking(name)
    return HuggingFaceModel(source, policy or LEX)


FAMILY = Family(prefix="hf:", from_name=_load)
