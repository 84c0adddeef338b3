"""A Hugging Face network with its tokenizer, run on texts. No code of the model's own is ever run."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from delex.errors import DelexError
from delex.language.bulk import Texts
from delex.language.token_classifier import quieten_transformers
from delex.nli.interface import Probabilities
from delex.nli.pretrained import hub
from delex.nli.pretrained.deberta_graph import CompiledModel, DebertaGraph, is_deberta_v3
from delex.nli.pretrained.pieces import PairTokenizer
from delex.progress import Progress, silent

T = TypeVar("T", bound=Hashable)

_TIMED = 50  # pairs
_PIECES_AT_ONCE = 768  # larger batches are no faster on a CPU, and keep other visitors waiting
_PAIRS_AT_ONCE = 16  # on the graph, between two reports of progress
_SHORT_ENOUGH = 1024  # pieces; the attention weights of a longer pair take gigabytes
_OVERSHOOT = 0.5  # how far outside 0 to 1 a regression may stray, if it was fitted to scores within them
# Two pairs on which a network is tried out.
_SHORT, _LONG = ("It is good.", "It was bad."), ("It is good.", "It was bad, and then it was not.")


class LoadedNetwork:
    """The base of a Hugging Face classifier and a language model, which several models and threads can share.

    It runs on a GPU where there is one.
    """

    pairs_a_second: float  # a guess, until enough pairs have been timed

    def __init__(self, source: str, revision: str | None = None) -> None:
        from transformers import AutoConfig, AutoTokenizer  # slow to import

        quieten_transformers()
        self.source = hub.located(source)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        with hub.loading(self.source):
            self.config = AutoConfig.from_pretrained(self.source, revision=revision, trust_remote_code=False)
            tokenizer = AutoTokenizer.from_pretrained(self.source, revision=revision, trust_remote_code=False)
        if len(tokenizer) <= 2 * len(tokenizer.all_special_ids):  # made up, with no words in it
            raise DelexError(f"{source} has no tokenizer files. Save its tokenizer into the same folder.")
        with suppress(AttributeError):  # some keep the words that they have met, and visitors share this one
            tokenizer.backend_tokenizer.model._resize_cache(0)
        self._tokenizer: Any = tokenizer

    def predicted(
        self,
        inputs: Sequence[T],
        split: Callable[[list[T]], Iterable[list[T]]],
        run: Callable[[list[T]], Tensor],
        progress: Progress,
        is_timed: bool = True,
    ) -> Probabilities:
        """Return a row of probabilities for each input. Equal inputs are run once.

        `split` divides the distinct inputs into batches, and `run` gives one batch's probabilities.
        """
        distinct, start, rows = list(dict.fromkeys(inputs)), time.perf_counter(), dict[T, Probabilities]()
        for batch in split(distinct):
            rows.update(zip(batch, run(batch).numpy(), strict=True))
            progress("Predicting", len(rows), len(distinct))
        if is_timed and len(distinct) >= _TIMED:
            self.pairs_a_second = len(distinct) / (time.perf_counter() - start)
        return np.array([rows[given] for given in inputs])


class Transformer(LoadedNetwork):
    """A network that classifies pairs of texts.

    On a CPU, a DeBERTa v3 also has a `graph`, which predicts faster. Its `network` then waits until it is needed.
    `adapter` names the LoRA adapter to run the network with. Switching it changes the network, hence the lock.
    """

    def __init__(self, source: str, revision: str | None = None, may_compile: bool = True) -> None:
        super().__init__(source, revision)
        torch.set_flush_denormal(True)
        self.lock = threading.RLock()
        self._network: Any = None
        self._untrained: list[str] = []
        with hub.loading(self.source):
            # What is loaded later must be of this same commit.
            self._revision = (
                revision if Path(self.source).is_dir() else hub.revision_of(self.source, revision)
            )
            can_compile = may_compile and self.device.type == "cpu" and is_deberta_v3(self.config)
            file = hub.weights_file(self.source, self._revision) if can_compile else None
            self.graph = DebertaGraph.of(self.config, file) if file else None
        positions = self.config.max_position_embeddings if self.graph else _positions(self.network)
        self.tokenizer = PairTokenizer(self._tokenizer, self.config.get_text_config(), positions)
        self.pairs_a_second = 15.0 if self.graph else 10.0

    @property
    def network(self) -> Any:
        """The network in PyTorch."""
        with self.lock:
            if self._network is None:
                self._load_network()
            return self._network

    @network.setter
    def network(self, network: Any) -> None:
        self._network = network

    @property
    def untrained(self) -> list[str]:
        """The names of the network's weights that its files lack."""
        _ = self.network
        return self._untrained

    def _load_network(self) -> None:
        from transformers import AutoModelForSequenceClassification

        with hub.loading(self.source):
            network, report = AutoModelForSequenceClassification.from_pretrained(
                self.source,
                config=self.config,
                revision=self._revision,
                trust_remote_code=False,
                dtype=torch.float32,
                attn_implementation="eager",  # the others keep no attention weights
                output_loading_info=True,
            )
        dense = {name for name, module in network.named_modules() if isinstance(module, nn.Linear)}
        for layer, _, part in (name.rpartition(".") for name in sorted(report["unexpected_keys"])):
            if layer in dense and part != "bias":
                raise DelexError(
                    f"The weights of {self.source} seem to be quantized, and its config.json does not say how, so "
                    f"{layer}.{part} would be ignored. Give the model as it was before it was quantized."
                )
        for module in network.modules():
            if hasattr(module, "pos_ebd_size") and module.relative_attention:  # DeBERTa, from its version 2
                module.register_forward_pre_hook(narrow_positions, with_kwargs=True)
        self.config, self._untrained = network.config, sorted(report["missing_keys"])
        self._network = network.eval().requires_grad_(False).to(self.device)

    def run(self, adapter: str | None, inputs: Mapping[str, Tensor], **options: bool) -> Any:
        with self.lock:
            if adapter and self.network.active_adapter != adapter:
                self.network.set_adapter(adapter, inference_mode=True)
            is_long = inputs["attention_mask"].shape[1] > _SHORT_ENOUGH
            with _without_attention_weights(self.network) if is_long else nullcontext():
                return self.network(
                    **{name: tensor.to(self.device) for name, tensor in inputs.items()}, **options
                )

    def shares(self, logits: Tensor) -> Tensor:
        """Turn logits of shape (pairs, logits) into probabilities. A single score gives two: itself, and 1 less it.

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
        if (length := self.tokenizer.lengths([texts])[0]) > _SHORT_ENOUGH:
            raise DelexError(
                f"Attention is limited to {_SHORT_ENOUGH:,} pieces of words, and this pair has {length:,}. Shorten it."
            )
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
        """Run the network in PyTorch, and return probabilities of shape (pairs, outputs).

        Only a batch job runs in bfloat16: explanations rest on differences too small for it.
        """

        def split(distinct: list[Texts]) -> Iterator[list[Texts]]:
            lengths = self.tokenizer.lengths(distinct)
            return batches(distinct, lengths, may_pad=len(set(lengths)) > 1 and self._ignores_padding)

        def run(batch: list[Texts]) -> Tensor:
            with self.half_precision() if is_batch else nullcontext():
                logits = self.run(adapter, self.tokenizer.batch(batch)).logits
            return self.shares(logits)

        return self.predicted(texts, split, run, progress, is_timed=is_batch)

    def compiled_probabilities(
        self, texts: Sequence[Texts], model: CompiledModel, progress: Progress = silent
    ) -> Probabilities:
        """Run a model on the ONNX graph, and return probabilities of shape (pairs, outputs).

        Each pair has its own pass, on as many threads as PyTorch's.
        """
        count = min(torch.get_num_threads(), len(set(texts)))

        def split(distinct: list[Texts]) -> list[list[Texts]]:
            return [distinct[at : at + _PAIRS_AT_ONCE] for at in range(0, len(distinct), _PAIRS_AT_ONCE)]

        def run(batch: list[Texts]) -> Tensor:
            passes = (threads.map if count > 1 else map)(model, self.tokenizer.encode(batch)["input_ids"])
            return self.shares(torch.from_numpy(np.array([logits for logits, _ in passes])))

        with ThreadPoolExecutor(count) as threads:
            return self.predicted(texts, split, run, progress)

    def compiled_attention(
        self, model: CompiledModel, texts: Texts
    ) -> tuple[Probabilities, NDArray[np.float32]]:
        """One pair's probabilities and attention, as `attention` gives them, for a model on the ONNX graph."""
        logits, attention = model(self.tokenizer.encode([texts])["input_ids"][0])
        return self.shares(torch.from_numpy(logits)).numpy(), attention

    @cached_property
    def _ignores_padding(self) -> bool:
        """Whether a pair gets the same answer beside a longer one. FNet's and ConvBERT's do not."""
        alone, padded = (
            self.run(None, self.tokenizer.batch(pairs)).logits[0] for pairs in ([_SHORT], [_SHORT, _LONG])
        )
        return torch.allclose(alone, padded, rtol=1e-4, atol=1e-5)

    def half_precision(self) -> torch.autocast:
        """Compute in bfloat16 within this block, if the device is a CPU that has it and the network can use it."""
        can = self.device.type == "cpu" and has_bfloat16() and self._runs_in_bfloat16
        return torch.autocast("cpu", torch.bfloat16, enabled=can)

    @cached_property
    def _runs_in_bfloat16(self) -> bool:
        """Whether the network's own code allows it. The first DeBERTa's masks with a number that overflows."""
        try:
            with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
                return bool(self.run(None, self.tokenizer.batch([_SHORT, _LONG])).logits.isfinite().all())
        except RuntimeError:
            return False


def has_bfloat16() -> bool:
    """Whether the CPU computes in bfloat16 itself. Older releases of PyTorch tell only in private."""
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return bool(torch.cpu._is_avx512_bf16_supported())


@contextmanager
def _without_attention_weights(network: Any) -> Iterator[None]:
    """Within this block, a network that can do so attends without holding a weight for every two pieces."""
    with suppress(ValueError):
        network.set_attn_implementation("sdpa")
    try:
        yield
    finally:
        network.set_attn_implementation("eager")


def _positions(network: Any) -> int | None:
    """How many pieces a network has positions for. RoBERTa and its kin number theirs from past the padding's."""
    for name, table in network.named_modules():
        if name.endswith("position_embeddings") and isinstance(table, nn.Embedding) and table.padding_idx:
            return table.num_embeddings - table.padding_idx - 1
    return getattr(network.config.get_text_config(), "max_position_embeddings", None)


def batches(inputs: Sequence[T], lengths: Sequence[int], may_pad: bool = True) -> Iterator[list[T]]:
    """Group inputs that have these lengths into batches of like length. Without padding, lengths must be equal."""
    batch, previous = list[T](), 0
    for given, length in sorted(zip(inputs, lengths, strict=True), key=lambda sized: sized[1]):
        is_full = (len(batch) + 1) * length > _PIECES_AT_ONCE
        if batch and (is_full or not (may_pad or length == previous)):
            yield batch
            batch = []
        batch.append(given)
        previous = length
    if batch:
        yield batch


def _unbanded(layer: Tensor, global_pieces: int) -> Tensor:
    """Expand Longformer's attention, which covers a window around each piece, to shape (..., pieces, pieces).

    Its global attention, which comes first, is that of a special token, and is left out.
    """
    band, length = layer[..., global_pieces:], layer.shape[-2]
    places, width = torch.arange(length, device=layer.device), band.shape[-1]
    columns = places - places[:, None] + width // 2
    inside = columns.clamp(0, width - 1)
    return band.gather(-1, inside.expand(*band.shape[:-1], length)) * (inside == columns)


def narrow_positions(
    attention: nn.Module, args: tuple[Tensor, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Tensor, ...], dict[str, Any]]:
    """A hook that passes a DeBERTa layer only the relative positions that it needs.

    DeBERTa scores every piece against all its relative positions, in every layer. Passing only those that so short a
    text can have gives the same result, up to three times as fast.
    """
    table = kwargs["rel_embeddings"]
    middle = len(table) // 2
    farthest = int(kwargs["relative_pos"].abs().max())  # a far one's row may lie past its distance
    reach = min(farthest + 1, middle)
    attention.pos_ebd_size = reach  # type: ignore[assignment]
    return args, kwargs | {"rel_embeddings": table[middle - reach : middle + reach]}
