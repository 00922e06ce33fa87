"""From Python's values to those of the C++ library, and back."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .errors import UserError

Array = NDArray[Any]
FilePath = str | os.PathLike[str]
Settings = Mapping[str, int | float | str | bool]
Shapes = Sequence[int] | Sequence[Sequence[int]] | Mapping[Any, Sequence[int]]
Tensors = str | int | Sequence[str | int]
Rounding = Literal["double", "litert"]
Content = bytes | bytearray | memoryview
Inputs = Array | list[Array] | tuple[Array, ...] | Mapping[Any, ArrayLike]


def target_choice(target: FilePath | None, settings: Settings | None) -> _core.TargetChoice:
    return _core.TargetChoice(target or "", [f"{k}={v}" for k, v in (settings or {}).items()])


def import_options(
    shape: Shapes | None, cut_at: Tensors, rounding: Rounding | None
) -> _core.ImportOptions:
    named: list[tuple[str, Any]]
    if isinstance(shape, Mapping):
        named = [(_to_input_key(key), extents) for key, extents in shape.items()]
    elif shape is None or all(np.ndim(extents) for extents in shape):
        named = [("", extents) for extents in ([] if shape is None else shape)]
    else:
        named = [("", shape)]
    tensors = [cut_at] if isinstance(cut_at, str | int) else cut_at
    return _core.ImportOptions(
        [(name, _to_shape(extents)) for name, extents in named],
        list(map(str, tensors)),
        rounding or "double",
    )


def _to_input_key(key: object) -> str:
    """An integer is an index, even where some input has that number as its name."""
    return f"#{key}" if isinstance(key, int | np.integer) else str(key)


def _to_shape(extents: Iterable[Any]) -> list[int]:
    if not all(isinstance(extent, int | np.integer) and 0 < extent < 2**31 for extent in extents):
        raise UserError(f"`shape` needs positive whole numbers, not {extents}", "bad-shape")
    return list(map(int, extents))


def checked_integer(name: str, value: int, bits: int) -> int:
    if not 0 <= value < 2**bits:
        raise UserError(f"`{name}` must be from 0 to 2**{bits} - 1", "usage")
    return value


def path_of(source: object) -> FilePath:
    """Empty for a source that is no file."""
    return source if isinstance(source, str | os.PathLike) else ""


def to_feeds(ports: Sequence[_core.Tensor], inputs: Inputs) -> list[_core.Feed]:
    def native(given: ArrayLike) -> Array:
        array = np.asarray(given)
        return np.require(array, array.dtype.newbyteorder("="), ["C_CONTIGUOUS", "ALIGNED"])

    if isinstance(inputs, Mapping):
        keys = [int(key) if isinstance(key, int | np.integer) else str(key) for key in inputs]
        return _core.feeds_of(ports, keys, list(map(native, inputs.values())))
    arrays = inputs if isinstance(inputs, list | tuple) else [inputs]
    if len(ports) == 1 and len(arrays) > 1:
        raise UserError(
            "a list has an array for each input; numpy.stack joins samples", "bad-input"
        )
    return _core.feeds_of(ports, [None] * len(arrays), list(map(native, arrays)))


def to_sample(ports: Sequence[_core.Tensor], inputs: Inputs | None) -> list[_core.Value] | None:
    return None if inputs is None else _core.only_sample(to_feeds(ports, inputs))


def to_content(source: object) -> _core.Content:
    if not isinstance(source, Content):
        raise UserError(f"expected a path or bytes, not a {type(source).__name__}", "usage")
    return _core.Content(np.frombuffer(source, np.uint8))


def to_array(value: _core.Value) -> Array:
    return np.frombuffer(value.copy(), value.type).reshape(value.shape)
