"""Compiles quantized TFLite models for an int8 systolic array, and runs them on it."""

from . import _core, lite, pynq
from .errors import Error, InternalError, MissingToolError, RunError, UserError
from .lite import Interpreter
from .model import Model, Program, Tensor, compile
from .reports import Estimate, Verification, estimate, verify
from .session import Session, run

__version__ = _core.version

__all__ = [
    "Error",
    "Estimate",
    "InternalError",
    "Interpreter",
    "MissingToolError",
    "Model",
    "Program",
    "RunError",
    "Session",
    "Tensor",
    "UserError",
    "Verification",
    "compile",
    "estimate",
    "lite",
    "pynq",
    "run",
    "verify",
]
