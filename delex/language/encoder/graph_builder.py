"""Write an ONNX graph step by step, and open it in ONNX Runtime."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex import paths

_CHECKSUM_BYTES = 32


class _Node(NamedTuple):
    kind: str
    inputs: tuple[str, ...]
    output: str
    attributes: dict[str, Any]


class GraphBuilder:
    """Collects the nodes of an ONNX graph. Each method returns the name of a value."""

    def __init__(self) -> None:
        self._nodes: list[_Node] = []
        self._inputs: dict[str, type] = {}
        self._constants: dict[str, NDArray[Any]] = {}
        self._weights: dict[str, NDArray[np.float32]] = {}

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(_Node(kind, inputs, name := f"{kind} {len(self._nodes)}", attributes))
        return name

    def input(self, name: str, kind: type = np.float32) -> str:
        self._inputs[name] = kind
        return name

    def constant(self, value: object) -> str:
        """A small value, such as a shape, that is part of the graph."""
        self._constants[name := f"constant {len(self._constants)}"] = np.asarray(value)
        return name

    def weight(self, value: NDArray[np.float32]) -> str:
        """A table that is handed to the runtime beside the graph, so that networks of one shape share a graph."""
        self._weights[name := f"weight {len(self._weights)}"] = value
        return name

    def session(self, *outputs: str) -> Any:
        """A session that runs each pass on its caller's thread alone, so that callers run side by side."""
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports its use to Microsoft, from its import on
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern = 1, False  # every pair has its own length
        options.log_severity_level = 3  # errors
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, self._weights.values()))
        options.add_external_initializers(list(self._weights), values)
        return onnxruntime.InferenceSession(self._cached(outputs), options, ["CPUExecutionProvider"])

    def _cached(self, outputs: tuple[str, ...]) -> bytes:
        """The exported graph. It is kept on disk after its checksum, since importing `onnx` takes most of a second."""
        constants = {name: (each.dtype, each.tolist()) for name, each in self._constants.items()}
        shapes = {name: each.shape for name, each in self._weights.items()}
        parts = paths.code_digest(Path(__file__)), self._nodes, self._inputs, constants, shapes, outputs
        file = paths.home() / "graphs" / hashlib.sha256(repr(parts).encode()).hexdigest()
        with suppress(OSError):
            stored = file.read_bytes()
            if hashlib.sha256(graph := stored[_CHECKSUM_BYTES:]).digest() == stored[:_CHECKSUM_BYTES]:
                return graph
        graph = self._exported(outputs)
        with (
            suppress(OSError),
            paths.staged(file) as draft,
        ):  # a folder that cannot be written only costs time
            draft.write_bytes(hashlib.sha256(graph).digest() + graph)
        return graph

    def _exported(self, outputs: tuple[str, ...]) -> bytes:
        from onnx import TensorProto, helper, numpy_helper

        def declared(name: str, kind: type) -> Any:
            return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None)

        weights = [
            TensorProto(
                name=name,
                data_type=TensorProto.FLOAT,
                dims=each.shape,
                data_location=TensorProto.EXTERNAL,
                external_data=[{"key": "location", "value": name}],
            )
            for name, each in self._weights.items()
        ]
        graph = helper.make_graph(
            [
                helper.make_node(each.kind, each.inputs, [each.output], **each.attributes)
                for each in self._nodes
            ],
            "network",
            [declared(name, kind) for name, kind in self._inputs.items()],
            [declared(name, np.float32) for name in outputs],
            [*weights, *(numpy_helper.from_array(each, name) for name, each in self._constants.items())],
        )
        model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 20)])
        return bytes(model.SerializeToString())
