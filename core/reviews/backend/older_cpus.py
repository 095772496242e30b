"""Rewrite the exported graph for CPUs that have no kernel for its weights.

`MatMulNBits` needs AVX2, or Arm's dot-product instructions, which a Raspberry Pi 4 lacks. Without them ONNX
Runtime turns every weight back into a float on each pass. `DynamicQuantizeMatMul` has integer kernels for
every CPU, and takes one scale for each output instead of one for each block of weights.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.helper import make_graph, make_node
from onnx.numpy_helper import from_array, to_array

from core.arrays import Floats

_ROWS = 1024  # of a matrix, converted at once
_CONSTANTS: dict[str, NDArray[Any]] = {
    "zero_point": np.array(128, np.uint8),  # signed weights would overflow some x86 kernels
    "least_peak": np.array(1e-12, np.float32),  # so that a token of zeros is not divided by zero
}


def rewrite(graph_file: Path) -> tuple[bytes, dict[str, NDArray[Any]]]:
    """Return the new graph, and by name the matrices that take the place of the exported ones."""
    model = onnx.load(graph_file, load_external_data=False)
    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes, replaced = [], dict[str, NDArray[Any]]()
    for node in model.graph.node:
        if node.op_type == "MatMulNBits":
            _, weights, scales, *_ = node.input
            stored = (_mapped(constants[name], graph_file.parent) for name in (weights, scales))
            replaced[weights], output_scales = _scaled_by_output(*stored)
            constants[weights].dims[:] = replaced[weights].shape
            constants[scales] = from_array(output_scales, scales)
            nodes += _integer_product(node)
        else:
            nodes.append(node)
    constants |= {name: from_array(value, name) for name, value in _CONSTANTS.items()}
    model.graph.CopyFrom(
        make_graph(nodes, "gpt2", model.graph.input, model.graph.output, list(constants.values()))
    )
    return model.SerializeToString(), replaced


def _integer_product(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """Make the nodes that replace one `MatMulNBits`.

    The kernel quantises all tokens on one scale, and a text's first token dwarfs the rest. So each token is
    divided by its own largest value before the product, and multiplied by it afterwards.
    """
    (source, weights, scales, _, _, bias), [output] = node.input, node.output
    size, largest, peak, levelled, product, restored = (f"{output}.{step}" for step in range(6))
    return [
        make_node("Abs", [source], [size]),
        make_node("ReduceMax", [size], [largest], axes=[-1]),
        make_node("Max", [largest, "least_peak"], [peak]),
        make_node("Div", [source, peak], [levelled]),
        make_node(
            "DynamicQuantizeMatMul", [levelled, weights, scales, "zero_point"], [product], domain=node.domain
        ),
        make_node("Mul", [product, peak], [restored]),
        make_node("Add", [restored, bias], [output]),
    ]


def _scaled_by_output(blocks: NDArray[np.uint8], block_scales: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Turn outputs × blocks × weights into inputs × outputs, and a scale for each output."""
    block_scales = block_scales.reshape(len(blocks), -1, 1)
    scales = block_scales.max(axis=1, keepdims=True)
    matrix = np.empty((blocks[0].size, len(blocks)), np.uint8)
    for start in range(0, len(blocks), _ROWS):
        rows = slice(start, start + _ROWS)
        rescaled = np.rint((blocks[rows] - np.float32(128)) * (block_scales[rows] / scales[rows])) + 128
        matrix[:, rows] = rescaled.reshape(len(rescaled), -1).T
    return matrix, scales.ravel()


def _mapped(tensor: onnx.TensorProto, folder: Path) -> NDArray[Any]:
    if tensor.data_location != onnx.TensorProto.EXTERNAL:
        return to_array(tensor)
    where = onnx.external_data_helper.ExternalDataInfo(tensor)
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type)
    return np.memmap(folder / where.location, dtype, "r", where.offset or 0, tuple(tensor.dims))
