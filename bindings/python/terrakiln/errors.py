"""The exceptions that terrakiln raises, and the warning that it gives."""


class Error(Exception):
    """Any failure of terrakiln's."""


class InputError(Error, ValueError):
    """Bad input, or a request that cannot be met.

    Attributes:
        cause: the kind of fault: "syntax", "unknown_name", "bad_value", "bad_file", "step_order", "does_not_fit",
            "over_limit" or "output"; later versions may add more
        step: the number of the recipe's step that is at fault, counted from 1, or None
        parameter: the name of the parameter or option that is at fault, or None
        column: the character of a formula that is at fault, counted from 1, or None
    """

    def __init__(
        self,
        message: str,
        cause: str = "bad_value",
        step: int | None = None,
        parameter: str | None = None,
        column: int | None = None,
    ) -> None:
        # An exception is pickled as its `args` and its attributes, so only the message need be among the `args`.
        super().__init__(message)
        self.cause = cause
        self.step = step
        self.parameter = parameter
        self.column = column


class MachineError(Error, RuntimeError):
    """No adapter, a lost device, no memory left, a full disk, or a fault of terrakiln's own."""


class TerrakilnWarning(UserWarning):
    """Something that the user should know about a run, or a file, that succeeded.

    Attributes:
        kind: "ignored", "no_effect", "adjusted", "file", "saturated", "flawed" or "driver" from a run, and "output" from
            writing a file; later versions may add more
        step: the number of the recipe's step that caused it, counted from 1, or None
        parameter: the name of the step's parameter that it is about, or None
    """

    def __init__(self, message: str, kind: str = "output", step: int | None = None, parameter: str | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.step = step
        self.parameter = parameter
