"""Compiles quantized TFLite models for an int8 systolic array, and runs them on it."""

from . import _core, lite, pynq
from .errors import Error, InternalError, MissingToolError, RunError, UserError
from .exploration import Exploration, explore
from .exports import export_c, export_rtl, export_testbench
from .lite import Interpreter
from .model import Model, Program, Tensor, compile
from .page import Page
from .reports import Estimate, Inspection, estimate, inspect, report
from .session import Session, run
from .verification import RandomVerification, Verification, verify, verify_random

__version__ = _core.version

__all__ = [
    "Error",
    "Estimate",
    "Exploration",
    "Inspection",
    "InternalError",
    "Interpreter",
    "MissingToolError",
    "Model",
    "Page",
    "Program",
    "RandomVerification",
    "RunError",
    "Session",
    "Tensor",
    "UserError",
    "Verification",
    "compile",
    "estimate",
    "explore",
    "export_c",
    "export_rtl",
    "export_testbench",
    "inspect",
    "lite",
    "pynq",
    "report",
    "run",
    "verify",
    "verify_random",
]
