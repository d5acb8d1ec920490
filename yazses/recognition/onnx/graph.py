"""Build an ONNX graph node by node. Values are passed by name, and an array becomes a constant."""

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, TensorProto, helper, numpy_helper

Tensor = NDArray[Any]

CONTRIB = "com.microsoft"
STEPS = 100
"""An activation is quantized to this many steps on each side of zero. Without VNNI, x86 adds two
byte products in 16 bits, which 127 steps overflow. With 100 that is too rare to cost accuracy.
Unsigned weights cannot overflow, but take half as long again."""


class Graph:
    def __init__(self) -> None:
        self._names = (f"v{number}" for number in count())
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(CONTRIB, 1)]
        self._model = helper.make_model(GraphProto(name="graph"), opset_imports=opsets)
        self._model.ir_version = 9
        self._graph = self._model.graph

    def input(self, name: str, *, integers: bool = False) -> str:
        kind = TensorProto.INT64 if integers else TensorProto.FLOAT
        self._graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, name: str, value: str) -> str:
        """Make the latest value an output by renaming it, as an `Identity` node would copy it."""
        [made] = (results := self._graph.node[-1].output)
        assert made == value
        results[0] = name
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return name

    def serialize(self) -> bytes:
        return bytes(self._model.SerializeToString())

    def op(self, kind: str, *inputs: str | Tensor, **attributes: Any) -> str:
        """A node is named for its result, as older runtimes fuse nameless nodes into twins."""
        result = next(self._names)
        names = [self._constant(x) if isinstance(x, np.ndarray) else x for x in inputs]
        self._graph.node.append(helper.make_node(kind, names, [result], result, **attributes))
        return result

    def split(self, x: str, parts: int, axis: int = 1) -> list[str]:
        results = [next(self._names) for _ in range(parts)]
        node = helper.make_node("Split", [x], results, results[0], axis=axis, num_outputs=parts)
        self._graph.node.append(node)
        return results

    def int8_product(self, x: str, matrix: str | Tensor, steps: Tensor) -> str:
        """Each row of `x` gets its own scale, as a few are 100 times larger than most."""
        peak = self.op("ReduceMax", self.op("Abs", x), np.array([1]))
        unit, middle = np.array(1 / STEPS, np.float32), np.array(STEPS + 1, np.uint8)
        quantized = self.op("QuantizeLinear", self.op("Div", x, peak), unit, middle)
        zero = np.array(0, np.int8)
        y = self.op(
            "MatMulIntegerToFloat", quantized, matrix, unit, steps, middle, zero, domain=CONTRIB
        )
        return self.op("Mul", y, peak)

    def int8_in_file(self, file: str, offset: int, shape: list[int]) -> str:
        """A constant that the runtime reads for itself, so that it is never in memory twice."""
        tensor = self._graph.initializer.add(name=next(self._names), dims=shape)
        tensor.data_type, tensor.data_location = TensorProto.INT8, TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=file)
        tensor.external_data.add(key="offset", value=str(offset))
        return str(tensor.name)

    def _constant(self, array: Tensor) -> str:
        name = next(self._names)
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
