"""A Hugging Face network with its tokenizer, run on texts. No code of the model's own is ever run."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from delex.errors import DelexError
from delex.language.bulk import Texts
from delex.language.token_classifier import quieten_transformers
from delex.nli.interface import Probabilities
from delex.progress import Progress, silent

_LONGEST = 512  # of the tokenizer's own pieces
_TIMED = 50  # pairs
_PIECES_AT_ONCE = 768  # larger batches are no faster on a CPU, and keep other visitors waiting


class Transformer:
    """A loaded network that several models and threads can share.

    `adapter` names the LoRA adapter to run with. Switching it changes the network, hence the lock.
    """

    def __init__(self, source: str, revision: str | None = None) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer  # slow to import

        quieten_transformers()
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(source, revision=revision, trust_remote_code=False)
            network, report = AutoModelForSequenceClassification.from_pretrained(
                source,
                revision=revision,
                trust_remote_code=False,
                dtype=torch.float32,
                attn_implementation="eager",  # the others keep no attention weights
                output_loading_info=True,
            )
        except Exception as error:  # the hub, the files and the weights each fail in their own way
            cause = str(error).strip().partition("\n")[0]
            raise DelexError(
                f"Cannot load {source} ({cause}). Give the name or folder of a model that needs no code of its own."
            ) from error
        if len(self.tokenizer) <= 2 * len(self.tokenizer.all_special_ids):  # made up, with no words in it
            raise DelexError(f"{source} has no tokenizer files. Save its tokenizer into the same folder.")
        torch.set_flush_denormal(True)
        self.network: Any = network.eval().requires_grad_(False)
        self.config = network.config
        self.revision: str | None = _hub_commit(source, revision)
        self.untrained: list[str] = sorted(report["missing_keys"])
        self.longest = min(
            self.tokenizer.model_max_length,
            getattr(self.config, "max_position_embeddings", _LONGEST),
            _LONGEST,
        )
        self.pairs_a_second = 10.0  # until a batch has been timed
        self.lock = threading.RLock()
        self.tokenizer.split_special_tokens = True  # "</s>" in a user's text is text
        with suppress(
            AttributeError
        ):  # some tokenizers keep the words that they have met, and visitors share this one
            self.tokenizer.backend_tokenizer.model._resize_cache(0)
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token or self.tokenizer.unk_token
        if self.config.pad_token_id is None:
            self.config.pad_token_id = self.tokenizer.pad_token_id
        for module in network.modules():
            if type(module).__name__ == "DisentangledSelfAttention" and module.relative_attention:
                module.register_forward_pre_hook(_narrow_positions, with_kwargs=True)

    def encode(self, texts: Sequence[Texts], spare: int = 0, **options: object) -> Any:
        """NLI models read the premise first. `spare` lets the result pass the network's length by so many pieces."""
        claims, evidence = map(list, zip(*texts, strict=True))
        with self.lock:  # a fast tokenizer serves one thread at a time
            return self.tokenizer(
                evidence, claims, truncation=True, max_length=self.longest + spare, **options
            )

    def is_too_long(self, texts: Sequence[Texts]) -> NDArray[np.bool_]:
        """Whether each pair has more pieces than the network reads."""
        return np.array([len(ids) > self.longest for ids in self.encode(texts, spare=1)["input_ids"]])

    def batch(self, texts: Sequence[Texts], **options: Any) -> Any:
        return self.encode(texts, padding=True, return_tensors="pt", **options)

    def run(self, adapter: str | None, **inputs: Tensor | bool) -> Any:
        with self.lock:
            if adapter and self.network.active_adapter != adapter:
                self.network.set_adapter(adapter, inference_mode=True)
            return self.network(**inputs)

    @torch.no_grad()
    def probabilities(
        self, texts: Sequence[Texts], adapter: str | None, progress: Progress = silent, is_batch: bool = False
    ) -> Probabilities:
        """(pairs, outputs). Equal pairs are run once, and pairs of like length together.

        Only a batch job runs in bfloat16: explanations rest on differences too small for it.
        """
        distinct = list(dict.fromkeys(texts))
        lengths = [len(ids) for ids in self.encode(distinct)["input_ids"]]
        device, found, start = self.network.device, dict[Texts, Probabilities](), time.perf_counter()
        for places in _batches(lengths):
            batch = [distinct[place] for place in places]
            with half_precision(device) if is_batch else nullcontext():
                logits = self.run(adapter, **self.batch(batch).to(device)).logits
            found.update(zip(batch, logits.float().softmax(-1).cpu().numpy(), strict=True))
            progress("Predicting", len(found), len(distinct))
        if is_batch and len(distinct) >= _TIMED:
            self.pairs_a_second = len(distinct) / (time.perf_counter() - start)
        return np.array([found[pair] for pair in texts])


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


def _hub_commit(source: str, revision: str | None) -> str | None:
    """The commit on the Hugging Face hub that a loaded model's files are from. None for a folder."""
    from huggingface_hub import try_to_load_from_cache

    file = None if Path(source).is_dir() else try_to_load_from_cache(source, "config.json", revision=revision)
    return Path(file).parent.name if isinstance(file, str) else None


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[place] > _PIECES_AT_ONCE:
            yield batch
            batch = []
        batch.append(place)
    yield batch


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
