"""The one error that users see."""


class VsumError(Exception):
    """A fault in the input or the machine. The message names the file and the cause."""
