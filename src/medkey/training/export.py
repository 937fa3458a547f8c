"""Turning a PyTorch network into ONNX, and into plain weights from which training can go on."""

import io
import warnings
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from medkey.arrays import Floats


def to_onnx(network: nn.Module, example: Mapping[str, Tensor], axis: int = 0) -> bytes:
    """The network for inference, with inputs named as in `example` and any size along `axis`."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.filterwarnings("ignore", "Converting a tensor to a Python")  # constant ones
        warnings.filterwarnings("ignore", "Exporting a model to ONNX with a batch_size")  # it is 1
        # The newer exporter needs onnxscript, and writes the source files' paths into the network.
        torch.onnx.export(
            network.eval(),
            tuple(example.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=["output"],
            dynamic_axes={name: {axis: "rows"} for name in example},
            opset_version=17,
            dynamo=False,
        )
    return buffer.getvalue()


def to_weights(network: nn.Module) -> Floats:
    """All of a network's parameters and buffers, end to end."""
    return np.concatenate([part.numpy().ravel() for part in network.state_dict().values()])


def load_weights(network: nn.Module, weights: Floats) -> None:
    """The reverse of `to_weights`."""
    state = network.state_dict()
    parts = torch.split(torch.tensor(weights), [part.numel() for part in state.values()])
    network.load_state_dict(
        {name: part.view_as(state[name]) for name, part in zip(state, parts, strict=True)}
    )
