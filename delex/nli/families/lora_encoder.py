"""Models that are a LoRA adapter on a shared, frozen Hugging Face encoder."""

import hashlib
import threading
import uuid
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from safetensors.numpy import load

from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.language.bulk import Texts, Work
from delex.language.encoder import pretrained
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.nli.card import ADAPTER, Card
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, Family, Probabilities
from delex.nli.persistence import (
    CARD,
    PREDICTIONS,
    StoredModel,
    check_weights,
    damaged,
    read_weights,
)
from delex.nli.pretrained import hub
from delex.nli.pretrained.adapter_input import texts_with_cuts, tokenize_nearest
from delex.nli.pretrained.lora import attach, fit_head
from delex.nli.pretrained.transformer import Transformer
from delex.nli.pretrained.transformer_model import TransformerModel

_LOADING = threading.Lock()
_BASES: WeakValueDictionary[tuple[str, str | None, int], Transformer] = WeakValueDictionary()


class AdapterModel(StoredModel, TransformerModel):
    """A model that is a LoRA adapter on a pretrained encoder."""

    def __init__(self, card: Card, folder: Path) -> None:
        if not (adapter := card.adapter):
            raise damaged(folder, f"{CARD} does not describe its adapter")
        self._weights = weights = read_weights(folder)
        if any(len(tensor) != adapter.rank for name, tensor in weights.items() if ".lora_A." in name):
            raise damaged(folder, f"its adapter does not have the rank that {CARD} gives")
        super().__init__(card, folder)
        with _LOADING:
            key = adapter.base, adapter.revision, len(card.outputs)
            self.transformer = _BASES[key] = _BASES.get(key) or load_base(adapter.base, adapter.revision)
        graph = self.transformer.graph
        self.compiled = graph.compiled(len(card.outputs), weights) if graph else None
        if not self.compiled:
            _ = self.adapter  # so that weights which do not fit are refused now

    @property
    def adapter(self) -> str:
        """The name of this model's adapter on the shared network.

        It is put on the network when it is first needed there, which on the graph is only for gradients.
        """
        with self.transformer.lock:
            return self._attached

    @cached_property
    def _attached(self) -> str:
        from peft import PeftModel, get_peft_model_state_dict, set_peft_model_state_dict  # slow to import

        assert self.card.adapter
        base, name = self.transformer, uuid.uuid4().hex
        if not isinstance(base.network, PeftModel):
            fit_head(base, list(self.outputs))
        try:
            attach(base, self.card.adapter, name)
        except ValueError as error:
            raise damaged(self.folder, f"its adapter does not fit {self.card.adapter.base}") from error
        base.network.requires_grad_(False)
        expected = get_peft_model_state_dict(base.network, adapter_name=name, save_embedding_layers=False)
        check_weights(self.folder, self._weights, expected)
        set_peft_model_state_dict(base.network, dict(self._weights), name)
        return name

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        return self.fitted(tokenize_nearest(self.card.encoder, pair, masked))

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        texts, is_cut = zip(*texts_with_cuts(self.card.encoder, pairs, work), strict=True)
        known = {pair: self._stored[key] for pair in texts if (key := input_digest(pair)) in self._stored}
        if missing := [pair for pair in texts if pair not in known]:
            outputs = self.forward_texts(missing, work.progress, is_batch=True)
            known.update(zip(missing, outputs, strict=True))
        is_too_long = self.transformer.tokenizer.is_too_long(texts)
        return Answers(np.array([known[pair] for pair in texts]), is_too_long | np.array(is_cut))

    @cached_property
    def _stored(self) -> dict[int, Probabilities]:
        """The predictions that are stored in the model's folder.

        They are kept by a digest of the network's very input, so that a change to the masker cannot make one stale.
        """
        if not (self.folder / PREDICTIONS).exists():
            return {}
        stored = load((self.folder / PREDICTIONS).read_bytes())
        return dict(zip(stored["digests"].tolist(), stored["outputs"], strict=True))


def load_base(source: str, revision: str | None, may_compile: bool = True) -> Transformer:
    """An adapter's encoder, at the revision that it was trained on. None takes the encoder as it is now."""
    if (source, revision) == (pretrained.BASE, pretrained.REVISION):
        return Transformer(str(pretrained.base_folder()), None, may_compile)
    if revision and Path(source).is_dir() and hub.revision_of(source) != revision:
        raise DelexError(
            f"The weights in {source} have changed since this adapter was trained on them. Put the old ones "
            "back, or train the adapter again."
        )
    return Transformer(source, revision, may_compile)


def input_digest(texts: Texts) -> int:
    """The key of a stored prediction for these `input_texts`."""
    return int.from_bytes(hashlib.sha256("\0".join(texts).encode()).digest()[:8])


FAMILY = Family([ADAPTER], AdapterModel)
