"""Writing a computation for ONNX Runtime as Python calls, and running it."""

import os
from itertools import count
from typing import Any

# Its builds report to their maker unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from monitor.encoder import onnx_format
from monitor.encoder.onnx_format import Attribute

_STANDARD, _OWN = "", "com.microsoft"
_numbers = count()


class Graph:
    """Values are known by their names. An input that is no name is a constant."""

    def __init__(self, **inputs: str) -> None:
        """Takes the type of each input, as numpy names it."""
        self._inputs = inputs
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []
        self._matrices: dict[str, onnxruntime.OrtValue] = {}

    def __call__(self, operator: str, *inputs: Any, **options: Attribute) -> str:
        """Adds a step, and names its result."""
        return self._step(_STANDARD, operator, inputs, options)[0]

    def fused(self, operator: str, *inputs: Any, **options: Attribute) -> str:
        """Adds a step that is ONNX Runtime's own."""
        return self._step(_OWN, operator, inputs, options)[0]

    def split(self, whole: str, parts: int, axis: int) -> list[str]:
        return self._step(_STANDARD, "Split", (whole,), {"axis": axis, "num_outputs": parts}, parts)

    def giving(self, outputs: list[str]) -> bytes:
        """In the form that another graph's step takes as an option."""
        return onnx_format.graph(self._nodes, self._constants, self._inputs, outputs)

    def session(self, outputs: list[str]) -> onnxruntime.InferenceSession:
        """It copies the constants. Its `run` computes on the caller's thread, and releases the GIL."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is already as it should run, and some of the fusions are slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # It would keep a plan for every shape.
        options.log_severity_level = 4  # Errors are raised.
        options.add_external_initializers(list(self._matrices), list(self._matrices.values()))
        model = onnx_format.model(self.giving(outputs), {_STANDARD: 21, _OWN: 1})
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"], enable_fallback=False)

    def _step(
        self,
        domain: str,
        operator: str,
        inputs: tuple[Any, ...],
        options: dict[str, Attribute],
        results: int = 1,
    ) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(np.asarray(each)) for each in inputs]
        outputs = [f"{operator} {next(_numbers)}" for _ in range(results)]
        self._nodes.append(onnx_format.node(domain, operator, names, outputs, options))
        return outputs

    def _constant(self, array: NDArray[Any]) -> str:
        """A matrix is handed over beside the graph, which saves copying it several times."""
        name = f"constant {next(_numbers)}"
        self._constants.append(onnx_format.tensor(name, array, external=array.ndim > 1))
        if array.ndim > 1:
            self._matrices[name] = onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(array))
        return name
