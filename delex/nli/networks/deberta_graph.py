"""DeBERTa v3 as a graph for ONNX Runtime: the network's forward pass on one pair, in float32.

It is several times as fast as the network in PyTorch, mainly because the projections of the relative positions,
which no text changes, are made once. What differs between models on one encoder (an adapter's low-rank weights,
and the head) is an input of the graph, so they all share one copy of the rest. A pass takes no lock.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from torch import Tensor
from torch.nn.functional import layer_norm, linear

from delex.nli.networks.graph_builder import GraphBuilder

Array = NDArray[Any]

_SETTINGS = {  # of DeBERTa v3 in all its sizes, each beside the value that a config has without it
    "relative_attention": (True, False),
    "share_att_key": (True, False),
    "position_biased_input": (False, True),
    "norm_rel_ebd": ("layer_norm", "none"),
    "conv_kernel_size": (0, 0),
    "type_vocab_size": (0, 0),
    "hidden_act": ("gelu", "gelu"),
    "pooler_hidden_act": ("gelu", "gelu"),
}
_TABLE = "deberta.embeddings.word_embeddings.weight"
_QUERY, _KEY, _VALUE = (f"attention.self.{each}_proj" for each in ("query", "key", "value"))
_ADAPTED = _QUERY, _VALUE, "intermediate.dense"
_HEAD = "pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias"
_FLOATS = torch.float16, torch.bfloat16, torch.float32, torch.float64
_LORA_SCALE = 2  # alpha over rank, as in `lora.attach`
_PEFT_PREFIX = "base_model.model."


class ForwardPass(NamedTuple):
    """The logits and attention from one pass of the network over one pair."""

    logits: NDArray[np.float32]  # (outputs,)
    attention: NDArray[np.float32]  # (pieces, pieces), averaged over layers and heads


@dataclass(frozen=True, eq=False)
class CompiledModel:
    """One model's own weights, with the shared graph that runs them."""

    graph: "DebertaGraph"
    own: Mapping[str, Array]  # the inputs that make the graph this model

    def __call__(self, ids: Sequence[int]) -> ForwardPass:
        """Run the model on one pair's pieces."""
        torch.set_flush_denormal(True)  # for this thread: some processors crawl on tiny attention weights
        return ForwardPass(*self.graph.session.run(None, {**self.own, **self.graph.inputs_for(ids)}))


class DebertaGraph:
    """An encoder's graph. It takes its weights from their file at each start, in under a second."""

    def __init__(self, config: Any, weights: Mapping[str, Tensor]) -> None:
        self._config, self._weights, self._table = config, weights, weights[_TABLE]
        self._layers = [f"deberta.encoder.layer.{number}." for number in range(config.num_hidden_layers)]
        self._positions = layer_norm(
            weights["deberta.encoder.rel_embeddings.weight"].float(),
            [config.hidden_size],
            *self._layer("deberta.encoder.LayerNorm"),
            config.layer_norm_eps,
        )
        self._rows = _position_rows(config)
        self.session = self._build()

    @classmethod
    def of(cls, config: Any, file: Path) -> "DebertaGraph | None":
        """The graph of the network in a safetensors file.

        None if its weights have other names than a classifier's, or are quantized.
        """
        with safe_open(file, "pt") as stored:  # mapped, so only the rows of the table that are used are read
            weights = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        if any(each.dtype not in _FLOATS for name, each in weights.items() if name.endswith(".weight")):
            return None
        with suppress(KeyError):
            return cls(config, weights)
        return None

    def compiled(self, outputs: int, adapter: Mapping[str, Tensor] | None = None) -> CompiledModel | None:
        """Prepare the encoder's own classifier for this graph, or an adapter's from weights as PEFT names them.

        None if the weights are not a whole model with so many outputs, or change layers that the graph shares.
        """
        given = {name.removeprefix(_PEFT_PREFIX): each.float() for name, each in (adapter or {}).items()}
        width = self._config.pooler_hidden_size
        shapes = dict(zip(_HEAD, [(width, width), (width,), (outputs, width), (outputs,)], strict=True))
        for name in (layer + part for layer in self._layers for part in _ADAPTED):
            after, before = self._weights[f"{name}.weight"].shape
            rank = len(given.get(f"{name}.lora_A.weight", [0]))
            shapes |= {f"{name}.lora_A.weight": (rank, before), f"{name}.lora_B.weight": (after, rank)}
        if adapter is None:
            given = {name: torch.zeros(shape) for name, shape in shapes.items() if name not in _HEAD}
        own = {name: self._weights[name].float() for name in _HEAD if name in self._weights} | given
        if {name: each.shape for name, each in own.items()} != shapes:
            return None
        for layer in self._layers:
            down, up = (own[f"{layer}{_QUERY}.lora_{half}.weight"] for half in "AB")
            change = _LORA_SCALE * linear(linear(self._positions, down), up)
            own[f"{layer}position_queries"] = self._by_head(self._projected(layer + _QUERY) + change)
        return CompiledModel(self, {name: each.contiguous().numpy() for name, each in own.items()})

    def inputs_for(self, ids: Sequence[int]) -> dict[str, Array]:
        """The graph's inputs for one pair.

        They are its embeddings, the rows of the position table that it can reach, and which one each two pieces use.
        """
        places = np.arange(len(ids))
        rows = self._rows[places[:, None] - places]  # a negative distance counts from the end
        first, heads = rows.min(), self._config.num_attention_heads
        return {
            "embeddings": self._table[list(ids)].float().numpy(),
            "first_row": np.array([first]),
            "end_row": np.array([rows.max() + 1]),
            "rows": np.tile(rows - first, (heads, 1, 1)),
            "rows_transposed": np.tile(rows.T - first, (heads, 1, 1)),
        }

    def _build(self) -> Any:
        """Build the ONNX graph and return its session.

        The steps are those of He et al. 2021, section 3.1. Hidden states are (pieces, width).
        """
        config, graph = self._config, GraphBuilder()
        op, constant, heads = graph.op, graph.constant, config.num_attention_heads
        size = config.hidden_size // heads
        first_row, end_row, rows, rows_transposed = (
            graph.input(name, np.int64) for name in ("first_row", "end_row", "rows", "rows_transposed")
        )

        def dense(states: str, name: str) -> str:
            weight, bias = (graph.weight(each.numpy()) for each in self._layer(name))
            result = op("Gemm", states, weight, bias, transB=1)
            if name.endswith(_ADAPTED):
                low = op(
                    "Gemm", states, graph.input(f"{name}.lora_A.weight"), transB=1, alpha=float(_LORA_SCALE)
                )
                result = op("Gemm", low, graph.input(f"{name}.lora_B.weight"), result, transB=1)
            return result

        def normalized(states: str, name: str) -> str:
            weight, bias = (graph.weight(each.numpy()) for each in self._layer(f"{name}.LayerNorm"))
            return op("LayerNormalization", states, weight, bias, epsilon=config.layer_norm_eps)

        def by_head(states: str) -> str:  # (heads, pieces, size)
            return op("Transpose", op("Reshape", states, constant([-1, heads, size])), perm=[1, 0, 2])

        def products(left: str, right: str) -> str:
            return op("MatMul", left, op("Transpose", right, perm=[0, 2, 1]))

        def with_positions(states: str, table: str, places: str) -> str:
            reached = op("Slice", table, first_row, end_row, constant([1]))
            return op("GatherElements", products(states, reached), places, axis=2)

        def first_piece(states: str) -> str:
            return op("Slice", states, constant([0]), constant([1]), constant([0]))

        hidden, attentions = normalized(graph.input("embeddings"), "deberta.embeddings"), []
        for layer in self._layers:
            queries, keys, values = (by_head(dense(hidden, layer + each)) for each in (_QUERY, _KEY, _VALUE))
            position_keys = graph.weight(self._by_head(self._projected(layer + _KEY)).contiguous().numpy())
            to_positions = with_positions(queries, position_keys, rows)
            from_positions = with_positions(keys, graph.input(f"{layer}position_queries"), rows_transposed)
            scores = op(
                "Sum", products(queries, keys), to_positions, op("Transpose", from_positions, perm=[0, 2, 1])
            )
            attention = op("Softmax", op("Mul", scores, constant(np.float32((3 * size) ** -0.5))))
            attentions.append(op("ReduceMean", attention, constant([0]), keepdims=0))
            context = op("Transpose", op("MatMul", attention, values), perm=[1, 0, 2])
            context = op("Reshape", context, constant([-1, config.hidden_size]))
            if layer == self._layers[-1]:  # the head reads nothing else
                context, hidden = first_piece(context), first_piece(hidden)
            attended = op("Add", dense(context, f"{layer}attention.output.dense"), hidden)
            hidden = normalized(attended, f"{layer}attention.output")
            wide = op("Gelu", dense(hidden, f"{layer}intermediate.dense"))
            hidden = normalized(op("Add", dense(wide, f"{layer}output.dense"), hidden), f"{layer}output")
        head = list(map(graph.input, _HEAD))
        logits = op("Gemm", op("Gelu", op("Gemm", hidden, *head[:2], transB=1)), *head[2:], transB=1)
        return graph.session(op("Reshape", logits, constant([-1])), op("Mean", *attentions))

    def _layer(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"].float(), self._weights[f"{name}.bias"].float()

    def _projected(self, name: str) -> Tensor:
        return linear(self._positions, *self._layer(name))

    def _by_head(self, table: Tensor) -> Tensor:
        """Split a table by attention head, from shape (positions, width) to (heads, positions, size)."""
        return table.reshape(len(table), self._config.num_attention_heads, -1).transpose(0, 1)


def is_deberta_v3(config: Any) -> bool:
    """Whether a Hugging Face config is of the network that the graph computes."""
    return bool(
        config.model_type == "deberta-v2"
        and all(getattr(config, name, unset) == ours for name, (ours, unset) in _SETTINGS.items())
        and not getattr(config, "quantization_config", None)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and getattr(config, "position_buckets", 0) > 0
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
    )


def _position_rows(config: Any) -> NDArray[np.int64]:
    """The row of the position table for each distance from 0 up, and then for each from the lowest to -1.

    Near distances have a row each, and far ones share rows on a logarithmic scale.
    """
    longest, span = config.max_position_embeddings, config.position_buckets
    farthest = config.max_relative_positions if config.max_relative_positions > 0 else longest
    distances, near = torch.arange(longest), span // 2
    far = torch.ceil(
        torch.log(distances / near) / torch.log(torch.tensor((farthest - 1) / near)) * (near - 1)
    )
    buckets = torch.where(distances <= near, distances, far + near).long()
    return np.asarray((torch.cat([buckets, -buckets[1:].flip(0)]) + span).clamp(0, 2 * span - 1).numpy())
