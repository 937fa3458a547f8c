"""Running an exported network. This is the only place that imports onnxruntime."""

import os
from typing import Any

from numpy.typing import NDArray

from medkey.arrays import Floats

# onnxruntime's builds report to their maker, and store a device id, unless this is set first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

onnxruntime.disable_telemetry_events()


class Network:
    """An ONNX network with one output, run on the calling thread. Threads may share it.

    Args:
        few_shapes: Whether the inputs come in so few shapes that a memory plan is kept for each.
    """

    def __init__(self, content: bytes, few_shapes: bool = False) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = False  # it would keep the largest input's memory for good
        options.enable_mem_pattern = few_shapes
        self._session = onnxruntime.InferenceSession(
            content, options, providers=["CPUExecutionProvider"]
        )
        self._output = [self._session.get_outputs()[0].name]

    def __call__(self, **inputs: NDArray[Any]) -> Floats:
        """The output for these inputs."""
        output: Floats = self._session.run(self._output, inputs)[0]
        return output
