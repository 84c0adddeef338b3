"""A Hugging Face NLI classifier, by name or folder. No code of the model's is ever run."""

import threading
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from delex.errors import DelexError
from delex.language.bulk import Texts
from delex.masking.policy import policy_named
from delex.nli.classifier import Classifier
from delex.nli.judge import Embedded, Probabilities
from delex.nli.words import ReadPair

_LONGEST = 512  # of the model's own tokens


class HuggingFaceClassifier(Classifier):
    methods = ("integrated-gradients", "occlusion")

    def __init__(self, source: str, masking: str) -> None:
        self._tokenizer, self._network = _load(source)
        self._lock = threading.Lock()  # a fast tokenizer serves one thread at a time
        config = self._network.config
        labels = [config.id2label[index] for index in range(config.num_labels)]
        if any(label.upper().startswith("LABEL_") for label in labels):
            raise DelexError(
                f"{source} does not name its labels. Name them under id2label in its config.json."
            )
        super().__init__(f"{Path(source).name}-{policy_named(masking).name}", labels, self._predict, masking)

    def embedded(self, read: ReadPair) -> Embedded:
        """The baseline has a zero vector for every piece of a word, and keeps the special tokens."""
        tokens = self._tokenize([read.texts()], return_offsets_mapping=True)
        ends = [list(accumulate(map(len, pieces))) for pieces in read.pieces()]
        owners = [
            -1
            if side is None
            else bisect_right(ends[1 - side], max(start, end - 1)) + (1 - side) * len(ends[0])
            for side, (start, end) in zip(
                tokens.sequence_ids(), tokens.pop("offset_mapping")[0].tolist(), strict=True
            )
        ]
        inputs = self._network.get_input_embeddings()(tokens.pop("input_ids"))

        def forward(embeddings: Tensor) -> Tensor:
            others = {name: value.expand(len(embeddings), -1) for name, value in tokens.items()}
            try:
                logits: Tensor = self._network(inputs_embeds=embeddings, **others).logits
            except (NotImplementedError, TypeError, ValueError) as error:  # BART needs the ids themselves
                raise DelexError(f"{self.name} gives no gradients ({error}). Use occlusion.") from error
            return logits.softmax(-1)

        return Embedded((inputs,), (inputs * (torch.tensor(owners) < 0)[:, None],), forward, owners)

    @torch.no_grad()
    def _predict(self, texts: list[Texts]) -> Probabilities:
        probabilities: Probabilities = self._network(**self._tokenize(texts)).logits.softmax(-1).numpy()
        return probabilities

    def _tokenize(self, texts: list[Texts], **options: bool) -> Any:
        claims, evidence = map(list, zip(*texts, strict=True))
        longest = min(self._tokenizer.model_max_length, _LONGEST)
        with self._lock:  # NLI models read the premise first
            return self._tokenizer(
                evidence,
                claims,
                padding=True,
                truncation=True,
                max_length=longest,
                return_tensors="pt",
                **options,
            )


def _load(source: str) -> tuple[Any, Any]:
    try:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
    except ImportError as error:
        raise DelexError(
            "Hugging Face models need more packages. Install them with: pip install transformers sentencepiece"
        ) from error
    try:
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        network, report = AutoModelForSequenceClassification.from_pretrained(
            source, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
        )
    except Exception as error:  # the hub, the files and the weights each fail in their own way
        cause = str(error).strip().partition("\n")[0]
        raise DelexError(
            f"Cannot load {source} ({cause}). Give the name or folder of an NLI classifier that needs no code of its own."
        ) from error
    if report["missing_keys"]:
        raise DelexError(f"{source} has no trained classifier. Give a model that was fine-tuned for NLI.")
    return tokenizer, network.eval().requires_grad_(False)
