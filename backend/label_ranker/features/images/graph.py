"""Builds an ONNX graph from DINOv2's published weights, so that no deep learning library is needed.

The graph takes one image's patches, with values from 0 to 255, and their positions. It gives the
image's final tokens.
"""

from collections.abc import Mapping
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_RUNTIME = "com.microsoft"
# ImageNet's mean and deviation of each colour, which DINOv2 was trained with.
_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
_DEVIATION = 255 * np.array([0.229, 0.224, 0.225], np.float32)
# Weights are rounded to seven bits. With eight, sums overflow on processors that lack VNNI.
_LARGEST_WEIGHT = 63

Weights = Mapping[str, NDArray[np.float32]]


def build_graph(config: Mapping[str, Any], weights: Weights) -> bytes:
    """Give the ONNX model for DINOv2's `config.json` and weights, as bytes."""
    graph = _Graph(config, weights)
    tokens = graph.embed("patches", "positions")
    for layer in range(config["num_hidden_layers"]):
        tokens = graph.layer(tokens, f"encoder.layer.{layer}")
    return graph.serialized(["patches", "positions"], graph.norm(tokens, "layernorm"))


def patch_positions(weights: Weights, across: int) -> NDArray[np.float32]:
    """Give the positions for an image of so many patches across, so that one graph takes any size.

    The model was trained on a larger grid. This is torch's bicubic interpolation of it.
    """
    positions = weights["embeddings.position_embeddings"][0, 1:]
    trained = isqrt(len(positions))
    centres = (np.arange(across) + 0.5) * trained / across - 0.5
    taps = np.floor(centres).astype(int)[:, None] + np.arange(-1, 3)
    gap = abs(centres[:, None] - taps)
    near, far = (1.25 * gap - 2.25) * gap**2 + 1, -0.75 * (((gap - 5) * gap + 8) * gap - 4)
    mixing = np.zeros((across, trained), np.float32)
    places = np.arange(across)[:, None], taps.clip(0, trained - 1)
    np.add.at(mixing, places, np.where(gap <= 1, near, far))
    resized: NDArray[np.float32] = np.kron(mixing, mixing) @ positions
    return resized


class _Graph:
    """An ONNX graph being built. Methods add nodes, and give the name of their output."""

    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        self._config = config
        self._weights = weights
        self._model = helper.make_model(
            helper.make_graph([], "dinov2", [], []),
            ir_version=9,
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)],
        )

    def embed(self, patches: str, positions: str) -> str:
        kernel, bias = self._pair("embeddings.patch_embeddings.projection")
        matrix = kernel.transpose(2, 3, 1, 0).reshape(-1, len(bias))
        scaled = self._node("Div", self._node("Sub", patches, _MEAN), _DEVIATION)
        rows = self._node("Reshape", scaled, np.array([1, -1, len(matrix)]))
        offsets = self._node("Add", positions, bias)
        placed = self._node("Add", self._node("MatMul", rows, matrix), offsets)
        first_position = self._weights["embeddings.position_embeddings"][0, 0]
        first = self._weights["embeddings.cls_token"] + first_position
        return self._node("Concat", first, placed, axis=1)

    def layer(self, tokens: str, name: str) -> str:
        normed = self.norm(tokens, f"{name}.norm1")
        inputs = [
            self._linear(normed, f"{name}.attention.attention.{part}")
            for part in ("query", "key", "value")
        ]
        heads = self._config["num_attention_heads"]
        mixed = self._node("MultiHeadAttention", *inputs, num_heads=heads, domain=_RUNTIME)
        scale = self._weights[f"{name}.layer_scale1.lambda1"]
        change = self._linear(mixed, f"{name}.attention.output.dense", scale)
        tokens = self._node("Add", tokens, change)
        wide = self._linear(self.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        scale = self._weights[f"{name}.layer_scale2.lambda1"]
        change = self._linear(self._node("Gelu", wide), f"{name}.mlp.fc2", scale)
        return self._node("Add", tokens, change)

    def norm(self, tokens: str, name: str) -> str:
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", tokens, *self._pair(name), epsilon=epsilon)

    def serialized(self, sources: list[str], result: str) -> bytes:
        graph = self._model.graph
        for name in sources:
            graph.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]))
        graph.output.append(helper.make_tensor_value_info(result, TensorProto.FLOAT, None))
        return bytes(self._model.SerializeToString())

    def _linear(self, tokens: str, name: str, scale: NDArray[np.float32] | None = None) -> str:
        matrix, bias = self._pair(name)
        if scale is not None:
            matrix, bias = matrix * scale[:, None], bias * scale
        steps = np.maximum(abs(matrix).max(axis=1), np.float32(1e-12)) / _LARGEST_WEIGHT
        rounded = np.rint(matrix.T / steps).astype(np.int8)
        zeros = np.zeros(len(steps), np.int8)
        return self._node(
            "DynamicQuantizeMatMul", tokens, rounded, steps, zeros, bias, domain=_RUNTIME
        )

    def _pair(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        graph = self._model.graph
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"value{len(graph.node)}"
        graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(values, name))
        return name
