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
from delex.nli.names import SCORE_OUTPUTS, split_masking
from delex.nli.pretrained import hub
from delex.nli.pretrained.transformer import Transformer
from delex.nli.pretrained.transformer_model import TransformerModel

logger = logging.getLogger(__name__)


class HuggingFaceModel(TransformerModel):
    """An NLI classifier from Hugging Face, as it was published."""

    def __init__(self, source: str, policy: Policy) -> None:
        self.policy, self.transformer = policy, Transformer(source)
        graph, config, located = self.transformer.graph, self.transformer.config, self.transformer.source
        name, revision = f"{Path(located).name}-{policy.name}", hub.revision_of(located)
        self.identity = Identity(name, "hf", "Hugging Face classifier", "", policy.name, located, revision)
        self.compiled = graph.compiled(config.num_labels) if graph else None
        if not self.compiled and self.transformer.untrained:
            raise DelexError(
                f"{source} has no trained classifier. If it is a language model, name it lm:{source}, to ask it with "
                f"a prompt. Otherwise give a model that was fine-tuned for NLI, or train an adapter on it with {setting('base')}."
            )
        labels = [config.id2label[index].lower() for index in range(config.num_labels)]
        if len(labels) == 1:
            labels = list(SCORE_OUTPUTS)
        elif len(set(labels)) < len(labels):
            labels = [f"label_{index}" for index in range(config.num_labels)]
        self.outputs = {label: label for label in labels}
        if self.warning:
            logger.warning(self.warning)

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
        stripped = [(pair.claim.strip(), pair.evidence.strip()) for pair in pairs]
        texts = masked_texts(stripped, self.policy, work)
        outputs = self.forward_texts(texts, work.progress, is_batch=True)
        return Answers(outputs, self.transformer.tokenizer.is_too_long(texts))


@lru_cache(maxsize=8)
def _load(name: str) -> HuggingFaceModel:
    source, policy = split_masking(name)
    return HuggingFaceModel(source, policy or LEX)


FAMILY = Family(prefix="hf:", from_name=_load)
