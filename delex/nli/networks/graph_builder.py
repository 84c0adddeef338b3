"""Write an ONNX graph step by step, and open it in ONNX Runtime."""

import os
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

Constant = NDArray[Any]


class GraphBuilder:
    """Collects the nodes of an ONNX graph. Each method returns the name of a value."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._constants: dict[str, Constant] = {}

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind} {len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(kind, inputs, [name], **attributes))
        return name

    def input(self, name: str, kind: type = np.float32) -> str:
        self._inputs.append(self._declared(name, kind))
        return name

    def constant(self, value: object) -> str:
        self._constants[name := f"constant {len(self._constants)}"] = np.asarray(value)
        return name

    def session(self, *outputs: str) -> Any:
        """A session that runs each pass on its caller's thread alone, so that callers run side by side."""
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports its use to Microsoft, from its import on
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern = 1, False  # every pair has its own length
        options.log_severity_level = 3  # errors
        # Constant are handed over as they are, and not copied through the graph's own bytes.
        weights = {name: each for name, each in self._constants.items() if each.ndim > 1}
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, weights.values()))
        options.add_external_initializers(list(weights), values)
        constants = [
            self._external_tensor(name, each) if name in weights else onnx.numpy_helper.from_array(each, name)
            for name, each in self._constants.items()
        ]
        results = [self._declared(name, np.float32) for name in outputs]
        graph = onnx.helper.make_graph(self._nodes, "network", self._inputs, results, constants)
        model = onnx.helper.make_model(graph, ir_version=9, opset_imports=[onnx.helper.make_opsetid("", 20)])
        return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def _declared(self, name: str, kind: type) -> Any:
        helper = onnx.helper
        return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None)

    def _external_tensor(self, name: str, weight: Constant) -> Any:
        tensor = onnx.TensorProto
        place = [{"key": "location", "value": name}]
        return tensor(
            name=name,
            data_type=tensor.FLOAT,
            dims=weight.shape,
            data_location=tensor.EXTERNAL,
            external_data=place,
        )
