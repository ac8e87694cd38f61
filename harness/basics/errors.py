"""The errors that users see. Each message names the cause and the fix."""


class SumgateError(Exception):
    """Base of every error that a front door shows without a traceback."""

    exit_code = 2


class InputError(SumgateError):
    """The usage, the suite or the data is wrong."""


class MeasurementError(SumgateError):
    """The run cannot go on: a dead server, a wrong key, a spent budget."""

    exit_code = 3


class CallError(MeasurementError):
    """One summary or score could not be obtained. The others go on."""


class InconclusiveWarning(UserWarning):
    """Nothing failed, but a drop beyond `max_drop` cannot be ruled out."""
