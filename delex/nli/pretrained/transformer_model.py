"""What all models on a Hugging Face network share: attention and gradients, with pieces summed into words."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from delex.errors import DelexError
from delex.language.bulk import Texts
from delex.nli.inputs import Cut, ModelInput
from delex.nli.interface import METHODS, Attention, Embedded, NLIModel, Probabilities
from delex.nli.pretrained.deberta_graph import CompiledModel
from delex.nli.pretrained.transformer import Transformer, has_bfloat16
from delex.progress import Progress, silent


class TransformerModel(NLIModel):
    """A model that runs on a Hugging Face network."""

    transformer: Transformer
    compiled: CompiledModel | None  # this model on the network's ONNX graph, if there is one

    methods = METHODS
    baseline = "the model's own symbol for a hidden word"
    aggregation = (
        "The model splits rare words into pieces, and looks at the text many times in parallel. We average over those "
        "looks, and add the pieces of each word together. Attention within one text is left out."
    )

    @property
    def adapter(self) -> str | None:
        """The name of this model's LoRA adapter on the shared network, if it has one."""
        return None

    @property
    def pairs_a_second(self) -> float:
        return self.transformer.pairs_a_second

    def forward(self, inputs: Sequence[ModelInput]) -> Probabilities:
        return self.forward_texts([tokenized.texts() for tokenized in inputs])

    def forward_texts(
        self, texts: Sequence[Texts], progress: Progress = silent, is_batch: bool = False
    ) -> Probabilities:
        """Return probabilities of shape (pairs, outputs), computed in the fastest way.

        For a batch job on a CPU that has bfloat16, that is PyTorch.
        """
        if self.compiled and not (is_batch and has_bfloat16()):
            return self.transformer.compiled_probabilities(texts, self.compiled, progress)
        return self.transformer.probabilities(texts, self.adapter, progress, is_batch)

    def attention(self, tokenized: ModelInput) -> Attention:
        outputs, pieces = (
            self.transformer.compiled_attention(self.compiled, tokenized.texts())
            if self.compiled
            else self.transformer.attention(self.adapter, tokenized.texts())
        )
        if pieces is None:
            return super().attention(tokenized)
        words, owners = np.arange(len(tokenized.all_words)), self.transformer.tokenizer.owners(tokenized)
        member = np.equal.outer(words, owners).astype(np.float32)  # (words, pieces)
        between = _rows_to_one(member) @ pieces @ member.T
        split = len(tokenized.words[0])
        to_claim, to_evidence = _rows_to_one(between[split:, :split]), _rows_to_one(between[:split, split:])
        received = [given.sum(0) / max(len(given), 1) * given.shape[1] for given in (to_claim, to_evidence)]
        return Attention(outputs, np.concatenate(received), to_evidence)

    def embedded(self, tokenized: ModelInput) -> Embedded:
        """Return a pair at the embedding layer.

        The baseline keeps the special tokens. Zero vectors would not do for the rest: the network normalizes its input,
        so the whole change would fall at the start of the path.
        """
        transformer, tokenizer, adapter = self.transformer, self.transformer.tokenizer, self.adapter
        pieces, owners = tokenizer.batch([tokenized.texts()]), tokenizer.owners(tokenized)
        if pieces["input_ids"][0, -1] == tokenizer.padding:  # a decoder skips it only if it is given the ids
            pieces, owners = {name: tensor[:, :-1] for name, tensor in pieces.items()}, owners[:-1]
        ids = pieces.pop("input_ids")
        if transformer.config.model_type == "longformer":  # which works this out from the ids
            pieces["global_attention_mask"] = (torch.arange(len(owners)) == 0).long()[None]

        def embed(ids: Tensor) -> Tensor:
            vectors: Tensor = transformer.network.get_input_embeddings()(ids.to(transformer.device))
            return vectors.cpu()

        def forward(embeddings: Tensor) -> Tensor:
            others = {name: value.expand(len(embeddings), -1) for name, value in pieces.items()}
            try:
                logits = transformer.run(adapter, others | {"inputs_embeds": embeddings}).logits
            except (NotImplementedError, TypeError, ValueError) as error:  # BART needs the ids themselves
                raise DelexError(f"{self.name} gives no gradients ({error}). Use occlusion.") from error
            return transformer.shares(logits)

        blank = ids.masked_fill(torch.tensor(owners) >= 0, tokenizer.blank)
        return Embedded((embed(ids),), (embed(blank),), forward, owners)

    def fitted(self, whole: ModelInput) -> ModelInput:
        """Cut an input to the words that fit the network, with a record of each cut."""
        owners, split = self.transformer.tokenizer.owners(whole), len(whole.words[0])
        if len(owners) < self.transformer.tokenizer.longest:
            return whole
        claim = whole.words[0][: max((place + 1 for place in owners if place < split), default=0)]
        evidence = whole.words[1][: max(max(owners) + 1 - split, 0)]
        sides = zip(("claim", "evidence"), (claim, evidence), whole.words, strict=True)
        cuts = [Cut(side, len(read), len(words)) for side, read, words in sides if len(read) < len(words)]
        return ModelInput(whole.masked, (claim, evidence), (*whole.cuts, *cuts))


def _rows_to_one(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(weights / weights.sum(1, keepdims=True).clip(min=1e-12))
