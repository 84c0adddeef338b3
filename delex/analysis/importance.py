"""How much each token mattered to a model."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from delex.nli.encoding import Batch
from delex.nli.model import Model, Prediction
from delex.nli.words import ReadPair, Word

ATTENTION_DEFINITION = (
    "The attention that a token receives, averaged over the tokens of the other text, times the length "
    "of its own text. 1 is an even share, however long either text is."
)

Scores = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Importance:
    read: ReadPair
    prediction: Prediction
    scores: tuple[Scores, Scores]  # for each word of the claim, and of the evidence

    def top(self, count: int = 3) -> list[Word]:
        """The highest-scoring different words, punctuation aside."""
        words = [word for side in self.read.words for word in side]
        ranked = (words[index] for index in np.argsort(-np.concatenate(self.scores), kind="stable"))
        distinct: dict[tuple[str, bool], Word] = {}
        for word in ranked:
            if any(map(str.isalnum, word.text)):
                distinct.setdefault((word.text.casefold(), word.span is None), word)
        return list(distinct.values())[:count]


@torch.inference_mode()
def attention(model: Model, read: ReadPair) -> Importance:
    output = model.network(Batch.of([model.card.encoder.encode_words(*read.words)]))
    scores = _received(output.evidence_attention[0].numpy()), _received(output.claim_attention[0].numpy())
    return Importance(read, model.prediction(output.logits[0].softmax(-1).numpy()), scores)


def _received(given: Scores) -> Scores:
    """(givers, receivers), each led by the null token -> a score for each real receiver."""
    real = given[1:] if len(given) > 1 else given
    return np.asarray(real.mean(0)[1:] * given.shape[1], np.float32)
