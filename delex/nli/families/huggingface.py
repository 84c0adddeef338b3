"""Any Hugging Face NLI classifier, by name or folder: `hf:NAME[@MASKING]`."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from delex import paths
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
from delex.nli.names import split_masking
from delex.nli.transformer import Transformer
from delex.nli.transformer_model import TransformerModel

logger = logging.getLogger(__name__)


class HuggingFaceModel(TransformerModel):
    """An NLI classifier from Hugging Face, as it was published."""

    def __init__(self, source: str, policy: Policy) -> None:
        self._source, self._policy, self._transformer = source, policy, Transformer(source)
        if self.transformer.untrained:
            raise DelexError(
                f"{source} has no trained classifier. Give a model that was fine-tuned for NLI, or fit one "
                f"by training an adapter on it with {setting('base')}."
            )
        config = self.transformer.config
        self._labels = [config.id2label[index].lower() for index in range(config.num_labels)]
        if any(label.startswith("label_") for label in self._labels) or len(set(self._labels)) < max(
            2, len(self._labels)
        ):
            raise DelexError(
                f"{source} does not name its labels. Name them under id2label in its config.json."
            )
        if self.warning:
            logger.warning(self.warning)

    def identify(self) -> Identity:
        folder, masking = Path(self._source), self.policy.name
        weights = (file for pattern in ("*.safetensors", "*.bin") for file in sorted(folder.glob(pattern)))
        revision = self.transformer.revision or paths.revision(*weights)
        return Identity(
            f"{folder.name}-{masking}", "hf", "Hugging Face classifier", "", masking, self._source, revision
        )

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
        outputs = self.transformer.probabilities(texts, None, work.progress, is_batch=True)
        return Answers(outputs, self.transformer.is_too_long(texts))


@lru_cache(maxsize=8)
def _load(name: str) -> HuggingFaceModel:
    source, policy = split_masking(name)
    return HuggingFaceModel(source, policy or LEX)


FAMILY = Family(prefix="hf:", from_name=_load)
