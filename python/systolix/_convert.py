"""From Python's values to those of the C++ library, and back."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .errors import UserError

Array = NDArray[Any]
FilePath = str | os.PathLike[str]
Settings = Mapping[str, int | float | str | bool]
Content = bytes | bytearray | memoryview
Inputs = Array | list[Array] | tuple[Array, ...] | Mapping[Any, ArrayLike]


def options_for(target: FilePath | None, settings: Settings | None) -> _core.Options:
    options = _core.Options()
    options.target = os.fspath(target or "")
    options.overrides = [f"{key}={value}" for key, value in (settings or {}).items()]
    return options


def to_feeds(ports: Sequence[_core.Tensor], inputs: Inputs) -> list[_core.Feed]:
    def native(given: ArrayLike) -> Array:
        array = np.asarray(given)
        return array.astype(array.dtype.newbyteorder("="), order="C", copy=False)

    if isinstance(inputs, Mapping):
        keys = [int(key) if isinstance(key, int | np.integer) else str(key) for key in inputs]
        return _core.feeds_of(ports, keys, list(map(native, inputs.values())))
    arrays = inputs if isinstance(inputs, list | tuple) else [inputs]
    if len(ports) == 1 and len(arrays) > 1:
        raise UserError(
            "a list has an array for each input; numpy.stack joins samples", "bad-input"
        )
    return _core.feeds_of(ports, [None] * len(arrays), list(map(native, arrays)))


def to_content(source: object) -> _core.Content:
    if not isinstance(source, Content):
        raise UserError(
            f"expected a model, a path or bytes, not a {type(source).__name__}", "usage"
        )
    return _core.Content(bytes(source))


def to_array(value: _core.Value) -> Array:
    return np.frombuffer(value.copy(), value.type).reshape(value.shape)
