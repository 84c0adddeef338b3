"""The layers of DeBERTa v3 as nodes of an ONNX graph, for one text at a time, in float32.

They run several times as fast as in PyTorch, mainly because the projections of the relative positions, which no text
changes, are made once. Nothing here needs PyTorch, so a worker that only annotates stays small.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.language.encoder.graph_builder import GraphBuilder

Array = NDArray[Any]

TABLE = "deberta.embeddings.word_embeddings.weight"
QUERY, KEY, VALUE = (f"attention.self.{each}_proj" for each in ("query", "key", "value"))
LORA_SCALE = 2  # alpha over rank, for every adapter that we train


class WrittenLayer(NamedTuple):
    """The names that one layer's results have in a graph."""

    hidden: str  # (pieces, width)
    attention: str  # (heads, pieces, pieces)


class DebertaLayers:
    """The first `count` layers of an encoder, from its Hugging Face config and its weights."""

    def __init__(self, config: Any, weights: Mapping[str, Array], count: int) -> None:
        self._config, self._weights = config, weights
        self.names = [f"deberta.encoder.layer.{number}." for number in range(count)]
        table = weights["deberta.encoder.rel_embeddings.weight"]
        scale, shift = self._parameters("deberta.encoder.LayerNorm")
        spread = np.sqrt(table.var(1, keepdims=True) + config.layer_norm_eps)
        self._positions = (table - table.mean(1, keepdims=True)) / spread * scale + shift
        self._rows = _position_rows(config)

    def inputs_for(self, embeddings: Array) -> dict[str, Array]:
        """The graph's inputs for one text, whose embeddings have the shape (pieces, width).

        The others say which rows of the position table the text can reach, and which one each two pieces use.
        """
        places = np.arange(len(embeddings))
        rows = self._rows[places[:, None] - places]  # a negative distance counts from the end
        first, heads = rows.min(), self._config.num_attention_heads
        return {
            "embeddings": embeddings,
            "first_row": np.array([first]),
            "end_row": np.array([rows.max() + 1]),
            "rows": np.tile(rows - first, (heads, 1, 1)),
            "rows_transposed": np.tile(rows.T - first, (heads, 1, 1)),
        }

    def projected_positions(self, name: str, change: Array | float = 0) -> Array:
        """The position table through the named projection, as (heads, positions, size).

        `change` is what an adapter adds to that projection's weight.
        """
        weight, bias = self._parameters(name)
        table = self._positions @ (weight + change).T + bias
        by_head = table.reshape(len(table), self._config.num_attention_heads, -1)
        return np.ascontiguousarray(by_head.swapaxes(0, 1))

    def write(
        self, graph: GraphBuilder, adapted: tuple[str, ...] = (), ends_in_first_piece: bool = False
    ) -> list[WrittenLayer]:
        """Add the layers to a graph. The steps are those of He et al. 2021, section 3.1.

        Args:
            adapted: The projections whose LoRA weights are inputs of the graph, so that adapters can share it. With
                the query among them, so is each layer's `position_queries`.
            ends_in_first_piece: Whether the last layer is computed for the first piece alone, as a classifier needs.
        """
        config, op, constant = self._config, graph.op, graph.constant
        heads = config.num_attention_heads
        size = config.hidden_size // heads
        first_row, end_row, rows, rows_transposed = (
            graph.input(name, np.int64) for name in ("first_row", "end_row", "rows", "rows_transposed")
        )

        def dense(states: str, name: str) -> str:
            result = op("Gemm", states, *map(graph.weight, self._parameters(name)), transB=1)
            if name.endswith(adapted):
                down, up = (graph.input(f"{name}.lora_{half}.weight") for half in "AB")
                low = op("Gemm", states, down, transB=1, alpha=float(LORA_SCALE))
                result = op("Gemm", low, up, result, transB=1)
            return result

        def normalized(states: str, name: str) -> str:
            scale, shift = map(graph.weight, self._parameters(f"{name}.LayerNorm"))
            return op("LayerNormalization", states, scale, shift, epsilon=config.layer_norm_eps)

        def by_head(states: str) -> str:  # (heads, pieces, size)
            return op("Transpose", op("Reshape", states, constant([-1, heads, size])), perm=[1, 0, 2])

        def products(left: str, right: str) -> str:
            return op("MatMul", left, op("Transpose", right, perm=[0, 2, 1]))

        def with_positions(states: str, table: str, places: str) -> str:
            reached = op("Slice", table, first_row, end_row, constant([1]))
            return op("GatherElements", products(states, reached), places, axis=2)

        def first_piece(states: str) -> str:
            return op("Slice", states, constant([0]), constant([1]), constant([0]))

        hidden, written = normalized(graph.input("embeddings"), "deberta.embeddings"), []
        for layer in self.names:
            queries, keys, values = (by_head(dense(hidden, layer + each)) for each in (QUERY, KEY, VALUE))
            position_queries = (
                graph.input(f"{layer}position_queries")
                if QUERY in adapted
                else graph.weight(self.projected_positions(layer + QUERY))
            )
            to_positions = with_positions(queries, graph.weight(self.projected_positions(layer + KEY)), rows)
            from_positions = with_positions(keys, position_queries, rows_transposed)
            scores = op(
                "Sum", products(queries, keys), to_positions, op("Transpose", from_positions, perm=[0, 2, 1])
            )
            attention = op("Softmax", op("Mul", scores, constant(np.float32((3 * size) ** -0.5))))
            context = op("Transpose", op("MatMul", attention, values), perm=[1, 0, 2])
            context = op("Reshape", context, constant([-1, config.hidden_size]))
            if ends_in_first_piece and layer == self.names[-1]:
                context, hidden = first_piece(context), first_piece(hidden)
            attended = op("Add", dense(context, f"{layer}attention.output.dense"), hidden)
            hidden = normalized(attended, f"{layer}attention.output")
            wide = op("Gelu", dense(hidden, f"{layer}intermediate.dense"))
            hidden = normalized(op("Add", dense(wide, f"{layer}output.dense"), hidden), f"{layer}output")
            written.append(WrittenLayer(hidden, attention))
        return written

    def _parameters(self, name: str) -> tuple[Array, Array]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _position_rows(config: Any) -> NDArray[np.int64]:
    """The row of the position table for each distance from 0 up, and then for each from the lowest to -1.

    Near distances have a row each, and far ones share rows on a logarithmic scale.
    """
    longest, span = config.max_position_embeddings, config.position_buckets
    farthest = config.max_relative_positions if config.max_relative_positions > 0 else longest
    distances, near = np.arange(longest, dtype=np.float32), span // 2
    ratios = np.log(np.maximum(distances, near) / near) / np.log(np.float32((farthest - 1) / near))
    buckets = np.where(distances <= near, distances, np.ceil(ratios * (near - 1)) + near).astype(np.int64)
    return np.asarray((np.concatenate([buckets, -buckets[:0:-1]]) + span).clip(0, 2 * span - 1))
