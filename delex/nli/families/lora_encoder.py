"""Models that are a LoRA adapter on a shared, frozen Hugging Face encoder."""

import hashlib
import threading
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from safetensors.numpy import load, save
from torch import Tensor

from delex import paths
from delex.corpora.pairs import Pair, texts_of
from delex.errors import DelexError
from delex.language.bulk import Texts, Work, map_pairs
from delex.language.encoder import pretrained
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.nli.card import ADAPTER, Card
from delex.nli.inputs import ModelInput, model_input
from delex.nli.interface import Answers, Family, Probabilities
from delex.nli.networks.encoding import InputFormat
from delex.nli.persistence import (
    CARD,
    PREDICTIONS,
    StoredModel,
    check_weights,
    damaged,
    read_card,
    read_weights,
)
from delex.nli.pretrained import hub
from delex.nli.pretrained.deberta_graph import CompiledModel
from delex.nli.pretrained.lora import attach, fit_head
from delex.nli.pretrained.sentences import nearest_sentences
from delex.nli.pretrained.tag_letters import with_letters
from delex.nli.pretrained.transformer import Transformer
from delex.nli.pretrained.transformer_model import TransformerModel

_LOADING = threading.Lock()
_BASES: WeakValueDictionary[tuple[str, str | None, int], Transformer] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class AdapterModel(StoredModel, TransformerModel):
    """A model that is a LoRA adapter on a pretrained encoder."""

    base: Transformer
    weights: Mapping[str, Tensor]
    on_graph: CompiledModel | None

    @property
    def transformer(self) -> Transformer:
        return self.base

    @property
    def adapter(self) -> str:
        """The name of this model's adapter on the shared network.

        It is put on the network when it is first needed there, which on the graph is only for gradients.
        """
        with self.base.lock:
            return self._attached

    @property
    def compiled(self) -> CompiledModel | None:
        return self.on_graph

    @cached_property
    def _attached(self) -> str:
        from peft import PeftModel, get_peft_model_state_dict, set_peft_model_state_dict  # slow to import

        assert self.card.adapter
        base, name = self.base, uuid.uuid4().hex
        if not isinstance(base.network, PeftModel):
            fit_head(base, list(self.outputs))
        try:
            attach(base, self.card.adapter, name)
        except ValueError as error:
            raise damaged(self.folder, f"its adapter does not fit {self.card.adapter.base}") from error
        base.network.requires_grad_(False)
        expected = get_peft_model_state_dict(base.network, adapter_name=name, save_embedding_layers=False)
        check_weights(self.folder, self.weights, expected)
        set_peft_model_state_dict(base.network, dict(self.weights), name)
        return name

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        return self.fitted(tokenize_nearest(self.card.encoder, pair, masked))

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        texts, is_cut = zip(*_inputs(self.card.encoder, pairs, work), strict=True)
        found = {each: self._stored[key] for each in texts if (key := _digest(each)) in self._stored}
        if missing := [each for each in texts if each not in found]:
            outputs = self.forward_texts(missing, work.progress, is_batch=True)
            found.update(zip(missing, outputs, strict=True))
        return Answers(
            np.array([found[each] for each in texts]),
            self.base.tokenizer.is_too_long(texts) | np.array(is_cut),
        )

    @cached_property
    def _stored(self) -> dict[int, Probabilities]:
        """The predictions that are stored in the model's folder.

        They are kept by a digest of the network's very input, so that a change to the masker cannot make one stale.
        """
        if not (self.folder / PREDICTIONS).exists():
            return {}
        stored = load((self.folder / PREDICTIONS).read_bytes())
        return dict(zip(stored["digests"].tolist(), stored["outputs"], strict=True))


def tokenize_nearest(
    encoder: InputFormat, pair: AnnotatedPair, masked: MaskedPair | None = None
) -> ModelInput:
    sentences = nearest_sentences(pair, encoder.evidence_tokens)
    masked = masked or mask_pair(pair, encoder.policy)
    return with_letters(model_input(pair, masked, encoder.claim_tokens, sentences))


def input_texts(encoder: InputFormat, pairs: Sequence[Pair], work: Work) -> list[Texts]:
    """The masked and shortened texts that the encoder is given for each pair."""
    return [texts for texts, _ in _inputs(encoder, pairs, work)]


def _inputs(encoder: InputFormat, pairs: Sequence[Pair], work: Work) -> list[tuple[Texts, bool]]:
    return map_pairs(partial(_input, encoder), texts_of(pairs), work, [encoder.policy.recognizer])


def _input(encoder: InputFormat, pair: AnnotatedPair) -> tuple[Texts, bool]:
    """The texts that the encoder is given, and whether they are only a part of the pair."""
    tokenized = tokenize_nearest(encoder, pair)
    return tokenized.texts(), bool(tokenized.cuts)


def store_predictions(folder: Path, pairs: Sequence[Pair], work: Work) -> None:
    """Keep a model's answers for these pairs in its folder, so that nobody waits for them."""
    model = _load(read_card(folder), folder)
    digests = np.array(list(map(_digest, input_texts(model.card.encoder, pairs, work))), np.uint64)
    with paths.staged(folder / PREDICTIONS) as draft:
        draft.write_bytes(save({"digests": digests, "outputs": model.probabilities(pairs, work)}))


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


def _digest(texts: Texts) -> int:
    return int.from_bytes(hashlib.sha256("\0".join(texts).encode()).digest()[:8])


def _load(card: Card, folder: Path) -> AdapterModel:
    if not card.adapter:
        raise damaged(folder, f"{CARD} does not describe its adapter")
    key, weights = (card.adapter.base, card.adapter.revision, len(card.outputs)), read_weights(folder)
    if any(len(each) != card.adapter.rank for name, each in weights.items() if ".lora_A." in name):
        raise damaged(folder, f"its adapter does not have the rank that {CARD} gives")
    with _LOADING:
        if (base := _BASES.get(key)) is None:
            base = _BASES[key] = load_base(card.adapter.base, card.adapter.revision)
    model = AdapterModel(
        card, folder, base, weights, base.graph.compiled(len(card.outputs), weights) if base.graph else None
    )
    if not model.compiled:
        _ = model.adapter  # so that weights which do not fit are refused now
    return model


FAMILY = Family([ADAPTER], _load)
