"""MobileNetV3-Small (Howard et al., 2019) as an ONNX graph, from timm's weights and without torch."""

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

INPUT_SIDE = 224
_BATCH_NORM_EPSILON = 1e-5
_STAGES = ((1, 2, "Relu"), (2, 2, "Relu"), (3, 2, "HardSwish"), (2, 1, "HardSwish"), (3, 2, "HardSwish"))


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray], banded: bool) -> None:
        self.weights, self.banded = weights, banded
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.side = INPUT_SIDE  # of the latest feature map

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: object) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))  # type: ignore[arg-type]
        return output

    def constant(self, values: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def reshape(self, x: str, *shape: int) -> str:
        return self.add("Reshape", x, np.array(shape, np.int64))

    def folded(self, name: str, norm: str | None = None) -> tuple[np.ndarray, np.ndarray]:
        """A layer's kernel and bias, with its batch normalisation folded in."""
        kernel = self.weights[f"{name}.weight"]
        if not norm:
            return kernel, self.weights[f"{name}.bias"]
        gain, shift, mean, variance = (
            self.weights[f"{norm}.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
        )
        scale = gain / np.sqrt(variance + _BATCH_NORM_EPSILON)
        return kernel * scale[:, None, None, None], shift - mean * scale

    def convolve(self, x: str, name: str, norm: str | None = None, stride: int = 1) -> str:
        kernel, bias = self.folded(name, norm)
        size, groups = kernel.shape[-1], len(kernel) if name.endswith("_dw") else 1
        self.side //= stride
        if self.banded and size == 5:
            return self.convolve_rows(x, kernel, bias, stride)
        shape = {"kernel_shape": [size] * 2, "pads": [size // 2] * 4, "strides": [stride] * 2}
        return self.add("Conv", x, kernel, bias, group=groups, **shape)

    def convolve_rows(self, x: str, kernel: np.ndarray, bias: np.ndarray, stride: int) -> str:
        """A depthwise 5×5 convolution, with each row of the picture as a channel and a banded kernel."""
        channels, side, side_before = len(kernel), self.side, self.side * stride
        bands = np.zeros((channels, side, side_before + 4, 5), np.float32)
        for row in range(side):
            bands[:, row, row * stride : row * stride + 5] = kernel[:, 0]
        bands = bands[:, :, 2:-2].reshape(channels * side, side_before, 1, 5)
        rows = self.reshape(x, 1, channels * side_before, 1, side_before)
        shape = {"kernel_shape": [1, 5], "pads": [0, 2, 0, 2], "strides": [1, stride]}
        rows = self.add("Conv", rows, bands, bias.repeat(side), group=channels, **shape)
        return self.reshape(rows, 1, channels, side, side)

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


def onnx_graph(weights: dict[str, np.ndarray], *, banded: bool) -> bytes:
    """Takes a normalised RGB picture, and gives the 1,024 numbers that feed the ImageNet classifier.

    Both forms give the same numbers. The banded one is quicker in OpenCV 4, and the plain one in OpenCV 5.
    """
    graph = _Graph(weights, banded)
    x = graph.add("HardSwish", graph.convolve("picture", "conv_stem", "bn1", stride=2))
    for stage, (blocks, stride, activation) in enumerate(_STAGES):
        for block in range(blocks):
            x = graph.block(x, f"blocks.{stage}.{block}", stride if block == 0 else 1, activation)
    x = graph.add("HardSwish", graph.convolve(x, "blocks.5.0.conv", "blocks.5.0.bn1"))
    kernel, bias = graph.folded("conv_head")
    x = graph.reshape(graph.add("GlobalAveragePool", x), 1, kernel.shape[1])
    x = graph.add("HardSwish", graph.add("Gemm", x, kernel[:, :, 0, 0], bias, transB=1))
    picture = helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, INPUT_SIDE, INPUT_SIDE])
    embedding = helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, len(bias)])
    body = helper.make_graph(graph.nodes, "embedding", [picture], [embedding], graph.constants)
    return helper.make_model(
        body, opset_imports=[helper.make_opsetid("", 14)], ir_version=8
    ).SerializeToString()
