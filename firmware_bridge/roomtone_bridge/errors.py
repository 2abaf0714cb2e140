class BoardError(Exception):
    """Its message is one line: the cause, then the remedy."""


class FirmwareError(BoardError):
    """The board has Roomtone's firmware, which has failed and says why."""
