"""A Hugging Face network with its tokenizer, run on texts. No code of the model's own is ever run."""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from delex.errors import DelexError
from delex.language.bulk import Texts
from delex.language.token_classifier import quieten_transformers
from delex.nli import hub
from delex.nli.interface import Probabilities
from delex.nli.pieces import PairTokenizer
from delex.progress import Progress, silent

_TIMED = 50  # pairs
_PIECES_AT_ONCE = 768  # larger batches are no faster on a CPU, and keep other visitors waiting
_OVERSHOOT = 0.5  # how far outside 0 to 1 a regression may stray, if it was fitted to scores within them


class Transformer:
    """A loaded network that several models and threads can share. It runs on a GPU where there is one.

    `adapter` names the LoRA adapter to run with. Switching it changes the network, hence the lock.
    """

    def __init__(self, source: str, revision: str | None = None) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer  # slow to import

        quieten_transformers()
        self.source = source = hub.located(source)
        with hub.loading(source):
            network, report = AutoModelForSequenceClassification.from_pretrained(
                source,
                revision=revision,
                trust_remote_code=False,
                dtype=torch.float32,
                attn_implementation="eager",  # the others keep no attention weights
                output_loading_info=True,
            )
            tokenizer = AutoTokenizer.from_pretrained(source, revision=revision, trust_remote_code=False)
        if len(tokenizer) <= 2 * len(tokenizer.all_special_ids):  # made up, with no words in it
            raise DelexError(f"{source} has no tokenizer files. Save its tokenizer into the same folder.")
        torch.set_flush_denormal(True)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network: Any = network.eval().requires_grad_(False).to(self.device)
        self.config, self.tokenizer = network.config, PairTokenizer(tokenizer, network)
        self.untrained: list[str] = sorted(report["missing_keys"])
        self.pairs_a_second = 10.0  # until a batch has been timed
        self.lock = threading.RLock()
        for module in network.modules():
            if hasattr(module, "pos_ebd_size") and module.relative_attention:  # DeBERTa, from its version 2
                module.register_forward_pre_hook(_narrow_positions, with_kwargs=True)

    def run(self, adapter: str | None, inputs: Mapping[str, Tensor], **options: bool) -> Any:
        with self.lock:
            if adapter and self.network.active_adapter != adapter:
                self.network.set_adapter(adapter, inference_mode=True)
            return self.network(**{name: each.to(self.device) for name, each in inputs.items()}, **options)

    def shares(self, logits: Tensor) -> Tensor:
        """The probabilities for (pairs, logits). A single score gives two: itself, and 1 less it.

        As in Hugging Face's pipelines, that score goes through a sigmoid unless the network is a regression.
        """
        if (logits := logits.float().cpu()).shape[-1] > 1:
            return logits.softmax(-1)
        score = logits if self.config.problem_type == "regression" else logits.sigmoid()
        if len(beyond := score[(score - 0.5).abs() > 0.5 + _OVERSHOOT]):
            raise DelexError(
                f"{self.source} gave the score {beyond[0].item():.2f}, and only scores from 0 to 1 can be read as "
                "probabilities. Rescale them in a function, and wrap that in delex.Classifier."
            )
        return torch.cat([score, 1 - score], -1).clamp(0, 1)

    @torch.no_grad()
    def attention(
        self, adapter: str | None, texts: Texts
    ) -> tuple[Probabilities, NDArray[np.float32] | None]:
        """One pair's probabilities, and its attention, (pieces, pieces), averaged over layers and heads."""
        output = self.run(adapter, self.tokenizer.batch([texts]), output_attentions=True)
        shares = self.shares(output.logits)[0].numpy()
        if not (layers := output.get("attentions") or output.get("encoder_attentions")):
            return shares, None
        if "global_attentions" in output:
            layers = [_unbanded(layer, output.global_attentions[0].shape[-1]) for layer in layers]
        if len({layer.shape[-2:] for layer in layers}) > 1:  # some layers pool their pieces
            return shares, None
        return shares, torch.stack([layer.mean((0, 1)) for layer in layers]).mean(0).cpu().numpy()

    @torch.no_grad()
    def probabilities(
        self, texts: Sequence[Texts], adapter: str | None, progress: Progress = silent, is_batch: bool = False
    ) -> Probabilities:
        """(pairs, outputs). Equal pairs are run once, and pairs of like length together.

        Only a batch job runs in bfloat16: explanations rest on differences too small for it.
        """
        distinct = list(dict.fromkeys(texts))
        lengths = self.tokenizer.lengths(distinct)
        found, start = dict[Texts, Probabilities](), time.perf_counter()
        for places in _batches(lengths, may_pad=len(set(lengths)) > 1 and self._ignores_padding):
            batch = [distinct[place] for place in places]
            with half_precision(self.device) if is_batch else nullcontext():
                logits = self.run(adapter, self.tokenizer.batch(batch)).logits
            found.update(zip(batch, self.shares(logits).numpy(), strict=True))
            progress("Predicting", len(found), len(distinct))
        if is_batch and len(distinct) >= _TIMED:
            self.pairs_a_second = len(distinct) / (time.perf_counter() - start)
        return np.array([found[pair] for pair in texts])

    @cached_property
    def _ignores_padding(self) -> bool:
        """Whether a pair gets the same answer beside a longer one. FNet's and ConvBERT's do not."""
        short, long = ("It is good.", "It was bad."), ("It is good.", "It was bad, and then it was not.")
        alone, padded = (
            self.run(None, self.tokenizer.batch(each)).logits[0] for each in ([short], [short, long])
        )
        return torch.allclose(alone, padded, rtol=1e-4, atol=1e-5)


@contextmanager
def half_precision(device: torch.device) -> Iterator[None]:
    """bfloat16, on a CPU that has it."""
    has_it = device.type == "cpu" and has_bfloat16()
    with torch.autocast("cpu", torch.bfloat16, enabled=has_it):
        yield


def has_bfloat16() -> bool:
    """Whether the CPU computes in bfloat16 itself. Older releases of PyTorch tell only in private."""
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _batches(lengths: Sequence[int], may_pad: bool) -> Iterator[list[int]]:
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = (len(batch) + 1) * lengths[place] > _PIECES_AT_ONCE
        if batch and (is_full or not (may_pad or lengths[place] == lengths[batch[0]])):
            yield batch
            batch = []
        batch.append(place)
    yield batch


def _unbanded(layer: Tensor, global_pieces: int) -> Tensor:
    """Longformer gives each piece's attention to a window around it. This is the same as (..., pieces, pieces).

    Its global attention, which comes first, is that of a special token, and is left out.
    """
    band, length = layer[..., global_pieces:], layer.shape[-2]
    places, width = torch.arange(length, device=layer.device), band.shape[-1]
    columns = places - places[:, None] + width // 2
    inside = columns.clamp(0, width - 1)
    return band.gather(-1, inside.expand(*band.shape[:-1], length)) * (inside == columns)


def _narrow_positions(
    attention: nn.Module, args: tuple[Tensor, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Tensor, ...], dict[str, Any]]:
    """DeBERTa scores every piece against all 512 relative positions, in every layer. Passing only those
    that so short a text can have gives the same result, up to three times as fast."""
    table = kwargs["rel_embeddings"]
    middle = len(table) // 2
    reach = min(args[0].shape[1], middle)
    attention.pos_ebd_size = reach  # type: ignore[assignment]
    return args, kwargs | {"rel_embeddings": table[middle - reach : middle + reach]}
