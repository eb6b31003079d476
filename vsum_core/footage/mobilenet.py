"""MobileNetV3-Small (Howard et al., 2019) as an ONNX graph, from timm's weights and without torch."""

from pathlib import Path

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

INPUT_SIDE = 224
_BATCH_NORM_EPSILON = 1e-5
_STAGES = ((1, 2, "Relu"), (2, 2, "Relu"), (3, 2, "HardSwish"), (2, 1, "HardSwish"), (3, 2, "HardSwish"))


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: object) -> str:
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))  # type: ignore[arg-type]
        return output

    def convolve(self, x: str, name: str, norm: str | None = None, stride: int = 1) -> str:
        """A convolution, with its batch normalisation folded in."""
        kernel = self.weights[f"{name}.weight"]
        if norm:
            gain, shift, mean, variance = (
                self.weights[f"{norm}.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
            )
            scale = gain / np.sqrt(variance + _BATCH_NORM_EPSILON)
            kernel, bias = kernel * scale[:, None, None, None], shift - mean * scale
        else:
            bias = self.weights[f"{name}.bias"]
        for part, values in (("kernel", kernel), ("bias", bias)):
            self.constants.append(numpy_helper.from_array(values.astype(np.float32), f"{name}.{part}"))
        side, groups = kernel.shape[-1], len(kernel) if name.endswith("_dw") else 1
        shape = {
            "kernel_shape": [side] * 2,
            "pads": [side // 2] * 4,
            "strides": [stride] * 2,
            "group": groups,
        }
        return self.add("Conv", x, f"{name}.kernel", f"{name}.bias", **shape)

    def squeeze_and_excite(self, x: str, name: str) -> str:
        if f"{name}.conv_reduce.weight" not in self.weights:
            return x
        squeezed = self.add("Relu", self.convolve(self.add("GlobalAveragePool", x), f"{name}.conv_reduce"))
        gate = self.add("HardSigmoid", self.convolve(squeezed, f"{name}.conv_expand"), alpha=1 / 6, beta=0.5)
        # Without the Relu, which changes nothing, OpenCV takes HardSigmoid and Mul for a HardSwish.
        return self.add("Mul", x, self.add("Relu", gate))

    def block(self, x: str, name: str, stride: int, activation: str) -> str:
        if f"{name}.conv_pwl.weight" not in self.weights:  # the first block does not expand
            y = self.add(activation, self.convolve(x, f"{name}.conv_dw", f"{name}.bn1", stride))
            return self.convolve(self.squeeze_and_excite(y, f"{name}.se"), f"{name}.conv_pw", f"{name}.bn2")
        y = self.add(activation, self.convolve(x, f"{name}.conv_pw", f"{name}.bn1"))
        y = self.add(activation, self.convolve(y, f"{name}.conv_dw", f"{name}.bn2", stride))
        y = self.convolve(self.squeeze_and_excite(y, f"{name}.se"), f"{name}.conv_pwl", f"{name}.bn3")
        keeps_width = self.weights[f"{name}.conv_pw.weight"].shape[1] == len(
            self.weights[f"{name}.conv_pwl.weight"]
        )
        return self.add("Add", x, y) if stride == 1 and keeps_width else y


def onnx_graph(weights_file: Path) -> bytes:
    """Takes a normalised RGB picture, and gives the 1,024 numbers that feed the ImageNet classifier."""
    graph = _Graph(load_file(weights_file))
    x = graph.add("HardSwish", graph.convolve("picture", "conv_stem", "bn1", stride=2))
    for stage, (blocks, stride, activation) in enumerate(_STAGES):
        for block in range(blocks):
            x = graph.block(x, f"blocks.{stage}.{block}", stride if block == 0 else 1, activation)
    x = graph.add("HardSwish", graph.convolve(x, "blocks.5.0.conv", "blocks.5.0.bn1"))
    x = graph.add("HardSwish", graph.convolve(graph.add("GlobalAveragePool", x), "conv_head"))
    picture = helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, INPUT_SIDE, INPUT_SIDE])
    embedding = helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, 1024, 1, 1])
    body = helper.make_graph(graph.nodes, "embedding", [picture], [embedding], graph.constants)
    return helper.make_model(
        body, opset_imports=[helper.make_opsetid("", 14)], ir_version=8
    ).SerializeToString()
