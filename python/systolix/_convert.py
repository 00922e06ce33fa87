"""From Python's values to those of the C++ library, and back."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Array = NDArray[Any]
FilePath = str | os.PathLike[str]
Settings = Mapping[str, int | float | str | bool]
Inputs = Array | Sequence[ArrayLike] | Mapping[str, ArrayLike]


def options_for(target: FilePath | None, settings: Settings | None) -> _core.Options:
    options = _core.Options()
    options.target = os.fspath(target or "")
    options.overrides = [f"{key}={value}" for key, value in (settings or {}).items()]
    return options


def to_values(ports: Sequence[_core.Tensor], inputs: Inputs) -> list[_core.Value]:
    def native(given: ArrayLike) -> Array:
        array = np.asarray(given)
        return array.astype(array.dtype.newbyteorder("="), order="C", copy=False)

    if isinstance(inputs, Mapping):
        return _core.values_of(ports, [], {name: native(x) for name, x in inputs.items()})
    arrays = inputs if isinstance(inputs, Sequence) else [inputs]
    return _core.values_of(ports, [native(x) for x in arrays], {})


def to_array(value: _core.Value) -> Array:
    return np.frombuffer(value.copy(), value.type).reshape(value.shape)
