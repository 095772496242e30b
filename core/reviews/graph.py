"""GPT-2 as an int8 ONNX graph, written node by node so that every step is one fused kernel.

The graph reads any number of tokens into one cache of keys and values, which it updates in place. `mask` says
which of the cache each token may see, so one pass serves a prompt, or one step of many rival sentences.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from core.reviews.engine import CHOICES, GRAPH

Floats = NDArray[np.float32]

_BLOCK = 128  # weights that share one scale
_TONE_DEPTH = 2 / 3  # of the layers; the last ones trade what was said for what comes next


def smooth(weights: dict[str, Floats], norm: str, matrix: str, seen: Floats) -> None:
    """Move a LayerNorm's outlying channels into the matrix after it, leaving the function as it was.

    A few of GPT-2's channels are a hundred times the rest, which 8 bits cannot hold. This is SmoothQuant
    with alpha 0.5, after centring. `seen` is the norm's output on sample text.
    """
    centre = seen.mean(0)
    reach = np.abs(seen - centre).max(0).clip(1e-5)
    scale = np.sqrt(reach / np.abs(weights[f"{matrix}.weight"]).max(1).clip(1e-5))
    weights[f"{matrix}.bias"] = weights[f"{matrix}.bias"] + centre @ weights[f"{matrix}.weight"]
    weights[f"{matrix}.weight"] = weights[f"{matrix}.weight"] * scale[:, None]
    weights[f"{norm}.bias"] = (weights[f"{norm}.bias"] - centre) / scale
    weights[f"{norm}.weight"] = weights[f"{norm}.weight"] / scale


def write_graph(weights: Mapping[str, Floats], layers: int, heads: int, epsilon: float, into: Path) -> None:
    """`weights` has transformers' names, and `head.weight` (width × vocabulary) and `head.bias` besides."""
    graph = _Graph(weights, epsilon)
    width = weights["wte.weight"].shape[1]
    words = graph.add("Gather", graph.constant(weights["wte.weight"].astype(np.float16)), "tokens")
    residual = graph.add("Gather", graph.constant(weights["wpe.weight"]), "positions")
    change = graph.add("Cast", words, to=TensorProto.FLOAT)
    for layer in range(layers):
        normed, residual = graph.add_and_norm(change, residual, f"h.{layer}.ln_1")
        if layer == int(layers * _TONE_DEPTH):
            graph.add("Identity", residual, outputs=["states"])
        keys, values = f"cache{2 * layer}", f"cache{2 * layer + 1}"
        attended = graph.fused(
            "GroupQueryAttention",
            *(graph.linear(normed, f"h.{layer}.attn.c_attn"), "", "", keys, values),
            *("last", "total", "", "", "", "mask"),
            outputs=[f"attended{layer}", f"new_{keys}", f"new_{values}"],
            num_heads=heads,
            kv_num_heads=heads,
        )
        change = graph.linear(attended, f"h.{layer}.attn.c_proj")
        normed, residual = graph.add_and_norm(change, residual, f"h.{layer}.ln_2")
        inner = graph.fused("FastGelu", graph.linear(normed, f"h.{layer}.mlp.c_fc"))
        change = graph.linear(inner, f"h.{layer}.mlp.c_proj")
    normed, _ = graph.add_and_norm(change, residual, "ln_f")
    logits = graph.linear(graph.add("Gather", normed, "rows", axis=1), "head", outputs=["logits"])
    graph.add("TopK", logits, graph.constant(np.array([CHOICES])), outputs=["scores", "choices"])

    value = helper.make_tensor_value_info
    floats, ints, longs = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64
    caches = [f"cache{index}" for index in range(2 * layers)]
    cache_shape: list[int | str] = [1, heads, "room", width // heads]
    inputs = [
        value("tokens", longs, [1, "new"]),
        value("positions", longs, [1, "new"]),
        value("mask", floats, [1, 1, "new", "filled"]),
        value("last", ints, [1]),
        value("total", ints, []),
        value("rows", longs, ["asked"]),
        *(value(cache, floats, cache_shape) for cache in caches),
    ]
    outputs = [
        *(value(name, floats, None) for name in ("logits", "scores", "states")),
        value("choices", longs, None),
        *(value(f"new_{cache}", floats, cache_shape) for cache in caches),
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "gpt2", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    # Kept outside the graph, the embeddings are mapped and only the rows in use take memory.
    onnx.save_model(model, into / GRAPH, save_as_external_data=True, location="model.data")


class _Graph:
    def __init__(self, weights: Mapping[str, Floats], epsilon: float) -> None:
        self._weights = weights
        self._epsilon = epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def add(self, kind: str, *inputs: str, outputs: list[str] | None = None, **attributes: Any) -> str:
        outputs = outputs or [f"value{len(self.nodes)}"]
        self.nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs[0]

    def fused(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.add(kind, *inputs, domain="com.microsoft", **attributes)

    def add_and_norm(self, change: str, residual: str, name: str) -> tuple[str, str]:
        """The normalised sum, and the sum."""
        gain, bias = (self.constant(self._weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        outputs = [f"{name}.normed", "", "", f"{name}.sum"]
        self.fused(
            "SkipLayerNormalization", change, residual, gain, bias, outputs=outputs, epsilon=self._epsilon
        )
        return outputs[0], outputs[3]

    def linear(self, source: str, name: str, **attributes: Any) -> str:
        """Inputs are quantised by the block too, so no token's result depends on the others in a pass."""
        matrix = self._weights[f"{name}.weight"]
        depth, width = matrix.shape
        block = math.gcd(depth, _BLOCK)
        blocks = np.ascontiguousarray(matrix.T).reshape(width, -1, block)
        scales = np.abs(blocks).max(2).clip(1e-12) / np.float32(127)
        stored = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        return self.fused(
            "MatMulNBits",
            *(source, self.constant(stored), self.constant(scales), "", ""),
            self.constant(self._weights[f"{name}.bias"]),
            K=depth,
            N=width,
            bits=8,
            block_size=block,
            accuracy_level=4,  # int8 arithmetic
            **attributes,
        )
