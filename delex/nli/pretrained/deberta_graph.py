"""A DeBERTa v3 classifier as a graph for ONNX Runtime.

What differs between models on one encoder (an adapter's low-rank weights, and the head) is an input of the graph,
so they all share one copy of the rest. A pass takes no lock. The graph is exported once, without weights, to `graphs`
in DELEX_HOME. PyTorch serves gradients, training, other architectures, a GPU, and batches on a CPU with bfloat16.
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

from delex.language.encoder.graph_builder import GraphBuilder
from delex.language.encoder.layers import LORA_SCALE, QUERY, TABLE, VALUE, Array, DebertaLayers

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
_ADAPTED = QUERY, VALUE, "intermediate.dense"
_HEAD = "pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias"
_FLOATS = torch.float16, torch.bfloat16, torch.float32, torch.float64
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
        self._config, self._weights, self._table = config, weights, weights[TABLE]
        shared = {name: tensor.float().numpy() for name, tensor in weights.items() if name != TABLE}
        self._layers = DebertaLayers(config, shared, config.num_hidden_layers)
        self.session = self._build()

    @classmethod
    def of(cls, config: Any, file: Path) -> "DebertaGraph | None":
        """The graph of the network in a safetensors file.

        None if its weights have other names than a classifier's, or are quantized.
        """
        with safe_open(file, "pt") as stored:  # mapped, so only the rows of the table that are used are read
            weights = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        if any(tensor.dtype not in _FLOATS for name, tensor in weights.items() if name.endswith(".weight")):
            return None
        with suppress(KeyError):
            return cls(config, weights)
        return None

    def compiled(self, outputs: int, adapter: Mapping[str, Tensor] | None = None) -> CompiledModel | None:
        """Prepare the encoder's own classifier for this graph, or an adapter's from weights as PEFT names them.

        None if the weights are not a whole model with so many outputs, or change layers that the graph shares.
        """
        given = {name.removeprefix(_PEFT_PREFIX): tensor.float() for name, tensor in (adapter or {}).items()}
        width = self._config.pooler_hidden_size
        shapes = dict(zip(_HEAD, [(width, width), (width,), (outputs, width), (outputs,)], strict=True))
        for name in (layer + part for layer in self._layers.names for part in _ADAPTED):
            after, before = self._weights[f"{name}.weight"].shape
            rank = len(given.get(f"{name}.lora_A.weight", [0]))
            shapes |= {f"{name}.lora_A.weight": (rank, before), f"{name}.lora_B.weight": (after, rank)}
        if adapter is None:
            given = {name: torch.zeros(shape) for name, shape in shapes.items() if name not in _HEAD}
        own = {name: self._weights[name].float() for name in _HEAD if name in self._weights} | given
        if {name: tensor.shape for name, tensor in own.items()} != shapes:
            return None
        inputs = {name: tensor.contiguous().numpy() for name, tensor in own.items()}
        for layer in self._layers.names:
            down, up = (inputs[f"{layer}{QUERY}.lora_{half}.weight"] for half in "AB")
            change = LORA_SCALE * up @ down
            inputs[f"{layer}position_queries"] = self._layers.projected_positions(layer + QUERY, change)
        return CompiledModel(self, inputs)

    def inputs_for(self, ids: Sequence[int]) -> dict[str, Array]:
        """The graph's inputs for one pair's pieces."""
        return self._layers.inputs_for(self._table[list(ids)].float().numpy())

    def _build(self) -> Any:
        graph = GraphBuilder()
        op, layers = graph.op, self._layers.write(graph, _ADAPTED, ends_in_first_piece=True)
        head = list(map(graph.input, _HEAD))
        logits = op(
            "Gemm", op("Gelu", op("Gemm", layers[-1].hidden, *head[:2], transB=1)), *head[2:], transB=1
        )
        attentions = [op("ReduceMean", layer.attention, graph.constant([0]), keepdims=0) for layer in layers]
        return graph.session(op("Reshape", logits, graph.constant([-1])), op("Mean", *attentions))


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
