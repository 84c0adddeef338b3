"""What all models on a Hugging Face network share: attention and gradients, with pieces summed into words."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from delex.errors import DelexError
from delex.nli.inputs import Cut, ModelInput
from delex.nli.interface import METHODS, Attention, Embedded, NLIModel, Probabilities
from delex.nli.transformer import Transformer


class TransformerModel(NLIModel):
    """A model that runs on a Hugging Face network."""

    methods = METHODS
    baseline = "the mask token for every piece of a word"
    aggregation = (
        "Attention is averaged over all layers and heads. A word receives the sum of what its pieces do, and "
        "gives the mean of what they give. What stays within one text, or goes to a special token, is left out."
    )

    @property
    @abstractmethod
    def transformer(self) -> Transformer: ...

    @property
    def adapter(self) -> str | None:
        """The name of its LoRA adapter on that network."""
        return None

    @property
    def pairs_a_second(self) -> float:
        return self.transformer.pairs_a_second

    def forward(self, inputs: Sequence[ModelInput]) -> Probabilities:
        return self.transformer.probabilities([each.texts() for each in inputs], self.adapter)

    @torch.no_grad()
    def attention(self, tokenized: ModelInput) -> Attention:
        pieces, owners = self.pieces(tokenized)
        output = self.transformer.run(self.adapter, **pieces, output_attentions=True)
        if not (layers := output.get("attentions") or output.get("encoder_attentions")):
            return super().attention(tokenized)
        member = np.equal.outer(np.arange(len(tokenized.all_words)), owners).astype(
            np.float32
        )  # (words, pieces)
        between = _rows_to_one(member) @ torch.stack(layers).mean((0, 1, 2)).numpy() @ member.T
        split = len(tokenized.words[0])
        to_claim, to_evidence = _rows_to_one(between[split:, :split]), _rows_to_one(between[:split, split:])
        received = [given.sum(0) / max(len(given), 1) * given.shape[1] for given in (to_claim, to_evidence)]
        return Attention(output.logits[0].softmax(-1).numpy(), np.concatenate(received), to_evidence)

    def embedded(self, tokenized: ModelInput) -> Embedded:
        """The baseline keeps the special tokens. Zero vectors would not do for the rest: the network
        normalizes its input, so the whole change would fall at the start of the path."""
        pieces, owners = self.pieces(tokenized)
        embed, ids, tokenizer = (
            self.transformer.network.get_input_embeddings(),
            pieces.pop("input_ids"),
            self.transformer.tokenizer,
        )
        blank = ids.masked_fill(torch.tensor(owners) >= 0, tokenizer.mask_token_id or tokenizer.pad_token_id)

        def forward(embeddings: Tensor) -> Tensor:
            others = {name: value.expand(len(embeddings), -1) for name, value in pieces.items()}
            try:
                logits: Tensor = self.transformer.run(self.adapter, inputs_embeds=embeddings, **others).logits
            except (NotImplementedError, TypeError, ValueError) as error:  # BART needs the ids themselves
                raise DelexError(f"{self.name} gives no gradients ({error}). Use occlusion.") from error
            return logits.softmax(-1)

        return Embedded((embed(ids),), (embed(blank),), forward, owners)

    def fitted(self, whole: ModelInput) -> ModelInput:
        """Only the words that fit the network, with a note of each cut."""
        owners, split = self.pieces(whole)[1], len(whole.words[0])
        if len(owners) < self.transformer.longest:
            return whole
        claim = whole.words[0][: max((place + 1 for place in owners if place < split), default=0)]
        evidence = whole.words[1][: max(max(owners) + 1 - split, 0)]
        sides = zip(("claim", "evidence"), (claim, evidence), whole.words, strict=True)
        cuts = [Cut(side, len(read), len(words)) for side, read, words in sides if len(read) < len(words)]
        return ModelInput(whole.masked, (claim, evidence), (*whole.cuts, *cuts))

    def pieces(self, tokenized: ModelInput) -> tuple[Any, list[int]]:
        """The network's input, and for each piece its place in `all_words`; -1 for a special token."""
        pieces = self.transformer.batch([tokenized.texts()], return_offsets_mapping=True)
        ends = [list(accumulate(map(len, words))) for words in tokenized.pieces()]
        offsets = pieces.pop("offset_mapping")[0].tolist()
        return pieces, [
            -1
            if side is None
            else bisect_right(ends[1 - side], max(start, end - 1)) + (1 - side) * len(ends[0])
            for side, (start, end) in zip(pieces.sequence_ids(), offsets, strict=True)
        ]


def _rows_to_one(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(weights / weights.sum(1, keepdims=True).clip(min=1e-12))
