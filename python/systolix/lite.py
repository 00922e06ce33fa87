"""An interpreter with the calls of TFLite's, so that an evaluation script changes one import.

Its results equal those of TensorFlow 2.19's reference kernels, `OpResolverType.BUILTIN_REF`.
"""

import enum
import operator
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._convert import (
    Array,
    FilePath,
    Rounding,
    Settings,
    import_options,
    target_choice,
    to_array,
    to_content,
    to_feeds,
)
from .errors import RunError, UserError
from .session import Engine

Details = dict[str, Any]


class OpResolverType(enum.Enum):
    """Accepted for TFLite's sake. Each gives the reference kernels' results."""

    AUTO = 0
    BUILTIN = 1
    BUILTIN_REF = 2
    BUILTIN_WITHOUT_DEFAULT_DELEGATES = 3


def load_delegate(library: object, options: object = None) -> NoReturn:
    raise UserError("Systolix takes no delegates; choose an `engine`", "usage")


experimental = SimpleNamespace(OpResolverType=OpResolverType, load_delegate=load_delegate)


class Interpreter:
    """Runs a model's first subgraph. The arguments after `*` are Systolix's own."""

    def __init__(
        self,
        model_path: FilePath | None = None,
        model_content: bytes | None = None,
        experimental_delegates: Sequence[object] | None = None,
        num_threads: int | None = None,
        experimental_op_resolver_type: object = OpResolverType.AUTO,
        experimental_preserve_all_tensors: bool = False,
        experimental_disable_delegate_clustering: bool = False,
        experimental_default_delegate_latest_features: bool = False,
        experimental_compress_quantization_zero_points: bool = False,
        experimental_disable_delegate_node_fusion: bool = False,
        experimental_force_delegate_node_profiling: bool = False,
        *,
        engine: Engine | None = None,
        target: FilePath | None = None,
        settings: Settings | None = None,
        rounding: Rounding = "double",
    ) -> None:
        if experimental_delegates:
            load_delegate(experimental_delegates)
        if model_path is not None and model_content is None:
            self._content = _core.read_model(model_path)
        elif model_content is not None and model_path is None:
            self._content = to_content(model_content)
        else:
            raise UserError("give either `model_path` or `model_content`", "usage")
        default: Engine = "isa" if target or settings else "reference"
        self._engine = _core.EngineChoice(engine or default, "", 0)
        self._target = target_choice(target, settings)
        self._target.check()
        self._rounding = rounding
        self._keeps_tensors = experimental_preserve_all_tensors
        self.experimental_compress_quantization_zero_points = (
            experimental_compress_quantization_zero_points
        )

        self._subgraphs = _core.describe(self._content)
        self._tensors = self._subgraphs[0].tensors
        self._inputs = [port.tensor for port in self._subgraphs[0].inputs]
        self._outputs = [port.tensor for port in self._subgraphs[0].outputs]
        self._input_shapes = {index: self._tensors[index].shape for index in self._inputs}
        self._buffers: dict[int, Array] = {}  # of the inputs and outputs, once they are allocated
        self._last: _core.Execution | None = None

    @property
    def cycles(self) -> int:
        """Of the last `invoke`: the estimate's on "isa", and 0 on the reference."""
        return self._last.cycles if self._last else 0

    def num_subgraphs(self) -> int:
        return len(self._subgraphs)

    def allocate_tensors(self) -> None:
        """Reads the model with the inputs' shapes, and compiles it if the engine needs that."""
        if self._buffers:
            return
        shapes = dict(enumerate(self._input_shapes[index] for index in self._inputs))
        self._graph = _core.import_model(self._content, import_options(shapes, (), self._rounding))
        if self._engine.name == "reference":
            self._session = _core.reference_session(self._graph, self._keeps_tensors)
        else:
            program = _core.compile(self._graph, self._target)
            self._session = _core.program_session(program, self._engine, self._keeps_tensors)
        self._ports = self._session.inputs
        self._tensors = _core.describe(self._content, self._graph)[0].tensors
        for index in self._inputs + self._outputs:
            self._buffers[index] = np.zeros(self._tensors[index].shape, self._tensors[index].type)

    def resize_tensor_input(
        self, input_index: int, tensor_size: Sequence[int] | Array, strict: bool = False
    ) -> None:
        """With `strict`, only the axes that the model leaves open may change."""
        if input_index not in self._input_shapes:
            raise UserError(f"tensor {input_index} is no input; those are {self._inputs}", "usage")
        shape = [operator.index(extent) for extent in tensor_size]
        allowed = self._details(input_index)["shape_signature"].tolist()
        fits = len(shape) == len(allowed) and all(
            limit in (-1, extent) for extent, limit in zip(shape, allowed, strict=True)
        )
        if strict and not fits:
            raise RunError(f"input {input_index} takes {allowed}, not {shape}", "bad-shape")
        if shape != self._input_shapes[input_index]:
            self._input_shapes[input_index] = shape
            self._buffers = {}
            self._last = None

    def get_input_details(self) -> list[Details]:
        return [self._details(index) for index in self._inputs]

    def get_output_details(self) -> list[Details]:
        return [self._details(index) for index in self._outputs]

    def get_tensor_details(self, subgraph_index: int = 0) -> list[Details]:
        if not 0 <= subgraph_index < self.num_subgraphs():
            raise UserError(f"the model has no subgraph {subgraph_index}", "usage")
        if subgraph_index == 0:
            return [self._details(index) for index in range(len(self._tensors))]
        tensors = self._subgraphs[subgraph_index].tensors
        return [_details_of(tensor, index, tensor.shape) for index, tensor in enumerate(tensors)]

    def _get_ops_details(self) -> list[Details]:
        """Private in LiteRT too, but the only way that it has to list a model's operators."""

        def types(indices: list[int]) -> list[Any]:
            return [_dtype_of(self._tensors[index]) for index in indices if index != -1]

        return [
            {
                "index": index,
                "op_name": op.name,
                "inputs": np.array(op.inputs, np.int32),
                "outputs": np.array(op.outputs, np.int32),
                "operand_types": types(op.inputs),
                "result_types": types(op.outputs),
            }
            for index, op in enumerate(self._subgraphs[0].operators)
        ]

    def set_tensor(self, tensor_index: int, value: ArrayLike) -> None:
        """Copies an input, which must have its tensor's type and shape."""
        if tensor_index not in self._input_shapes:
            raise UserError(f"tensor {tensor_index} is no input; those are {self._inputs}", "usage")
        buffer = self._buffer(tensor_index)
        array = np.asarray(value)
        if (array.dtype.name, array.shape) != (buffer.dtype.name, buffer.shape):
            raise UserError(
                f"input {tensor_index} has type {buffer.dtype} and shape {buffer.shape}, "
                f"not {array.dtype} and {array.shape}",
                "bad-input",
            )
        buffer[...] = array

    def get_tensor(self, tensor_index: int, subgraph_index: int = 0) -> Array:
        """A copy of an input, an output, a constant or, if all are preserved, any other tensor."""
        if subgraph_index != 0:
            raise UserError("Systolix runs only the first subgraph", "usage")
        return self._buffer(tensor_index).copy()

    def tensor(self, tensor_index: int) -> Callable[[], Array]:
        """A function that gives the tensor's own buffer."""
        return lambda: self._buffer(tensor_index)

    def invoke(self) -> None:
        if not self._buffers:
            raise RunError("call allocate_tensors() before invoke()", "usage")
        # Copies, since a tensor that is kept may share its bytes with an input.
        inputs = dict(enumerate(self._buffers[index].copy() for index in self._inputs))
        self._last = self._session.run(to_feeds(self._ports, inputs))
        for index, value in zip(self._outputs, self._last.outputs, strict=True):
            self._buffers[index][...] = to_array(value)

    def reset_all_variables(self) -> None:
        """Does nothing, since a model with state is refused."""

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        return {
            subgraph.signature_key: {
                "inputs": list(_by_name(subgraph.inputs)),
                "outputs": list(_by_name(subgraph.outputs)),
            }
            for subgraph in self._subgraphs
            if subgraph.signature_key
        }

    def get_signature_runner(self, signature_key: str | None = None) -> "SignatureRunner":
        keys = list(self.get_signature_list())
        if signature_key is None and len(keys) == 1:
            signature_key = keys[0]
        if signature_key not in keys:
            raise UserError(f"name one of the model's signatures, which are {keys}", "usage")
        first = self._subgraphs[0]
        if signature_key != first.signature_key:
            raise UserError(
                f"Systolix runs only the first subgraph; convert '{signature_key}' by itself",
                "unsupported-signature",
            )
        return SignatureRunner(self, _by_name(first.inputs), _by_name(first.outputs))

    def _buffer(self, index: int) -> Array:
        if not self._buffers:
            raise UserError("call allocate_tensors() first", "usage")
        if index in self._buffers:
            return self._buffers[index]
        if not 0 <= index < len(self._tensors):
            raise UserError(f"the model has no tensor {index}", "usage")
        value = self._graph.constant(index) or (self._last and self._last.tensor(index))
        if not value:
            raise UserError(
                f"tensor {index} has no value: that needs experimental_preserve_all_tensors and "
                "invoke(), and on any engine but the reference it may be fused away",
                "usage",
            )
        return to_array(value)

    def _details(self, index: int) -> Details:
        tensor = self._tensors[index]
        return _details_of(tensor, index, self._input_shapes.get(index, tensor.shape))


def _dtype_of(tensor: _core.TensorDescription) -> Any:
    return np.sctypeDict.get(tensor.type, np.object_)


def _details_of(tensor: _core.TensorDescription, index: int, shape: Sequence[int]) -> Details:
    scales, zero_points = tensor.quantization.scales, tensor.quantization.zero_points
    return {
        "name": tensor.name,
        "index": index,
        "shape": np.array(shape, np.int32),
        "shape_signature": np.array(tensor.signature or shape, np.int32),
        "dtype": _dtype_of(tensor),
        "quantization": (scales[0], zero_points[0]) if len(scales) == 1 else (0.0, 0),
        "quantization_parameters": {
            "scales": np.array(scales, np.float32),
            "zero_points": np.array(zero_points, np.int32),
            "quantized_dimension": tensor.quantization.axis,
        },
        "sparsity_parameters": {},
    }


def _by_name(ports: Sequence[_core.Port]) -> dict[str, int]:
    return dict(sorted((port.signature_name, port.tensor) for port in ports if port.signature_name))


class SignatureRunner:
    """From `Interpreter.get_signature_runner`. A call resizes the inputs to the arrays given."""

    def __init__(
        self, interpreter: Interpreter, inputs: dict[str, int], outputs: dict[str, int]
    ) -> None:
        self._interpreter = interpreter
        self._inputs = inputs
        self._outputs = outputs

    def __call__(self, /, **arrays: ArrayLike) -> dict[str, Array]:
        if arrays.keys() != self._inputs.keys():
            raise UserError(
                f"the signature takes {list(self._inputs)}, not {list(arrays)}", "bad-input"
            )
        for name, array in arrays.items():
            self._interpreter.resize_tensor_input(self._inputs[name], np.shape(array))
        self._interpreter.allocate_tensors()
        for name, array in arrays.items():
            self._interpreter.set_tensor(self._inputs[name], array)
        self._interpreter.invoke()
        return {name: self._interpreter.get_tensor(i) for name, i in self._outputs.items()}

    def get_input_details(self) -> dict[str, Details]:
        return {name: self._interpreter._details(i) for name, i in self._inputs.items()}

    def get_output_details(self) -> dict[str, Details]:
        return {name: self._interpreter._details(i) for name, i in self._outputs.items()}
