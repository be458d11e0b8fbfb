"""Writing a computation for ONNX Runtime as Python calls, and running it."""

import os
from collections.abc import Sequence
from itertools import count
from typing import Any

# Its builds report to their maker unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper

FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64
_OWN_OPERATORS = "com.microsoft"
_numbers = count()


class Graph:
    """Values are known by their names. In place of a name, an array is a constant, and "" is left out."""

    def __init__(self, **inputs: int) -> None:
        """Takes the type of each input."""
        self._inputs = [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._weights: dict[str, onnxruntime.OrtValue] = {}

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a step, and names its result."""
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, results: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(np.asarray(each)) for each in inputs]
        outputs = [f"{operator} {next(_numbers)}" for _ in range(results)]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def fused(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a step that is ONNX Runtime's own."""
        return self(operator, *inputs, domain=_OWN_OPERATORS, **attributes)

    def giving(self, outputs: Sequence[str]) -> GraphProto:
        results = [helper.make_tensor_value_info(name, FLOAT, None) for name in outputs]
        return helper.make_graph(self._nodes, "graph", self._inputs, results, self._constants)

    def session(self, outputs: Sequence[str]) -> onnxruntime.InferenceSession:
        """Its `run` computes on the caller's thread without the GIL, and several threads may call it."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is already as it should run, and some of the fusions are slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # It would keep a plan for every shape.
        options.log_severity_level = 4  # Errors are raised.
        options.add_external_initializers(list(self._weights), list(self._weights.values()))
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(_OWN_OPERATORS, 1)]
        model = helper.make_model(self.giving(outputs), opset_imports=versions, ir_version=10)
        return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def _constant(self, array: NDArray[Any]) -> str:
        """A matrix is handed over beside the graph, which saves copying it three times."""
        name = f"constant {next(_numbers)}"
        if array.ndim < 2:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        stub = TensorProto(name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
        stub.external_data.add(key="location", value=name)
        self._constants.append(stub)
        self._weights[name] = onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(array))
        return name
