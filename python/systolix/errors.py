"""Every failure is one of four exceptions, which tell whose fault it is."""


class Error(Exception):
    """`code` is a stable name for the cause, such as "unsupported-operator"."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class UserError(Error, ValueError):
    """Bad input or usage."""


class RunError(Error, RuntimeError):
    """A run gave a wrong result or hung."""


class MissingToolError(Error):
    """A program that Systolix calls, such as Verilator, is not installed."""


class InternalError(Error):
    """A bug in Systolix."""
