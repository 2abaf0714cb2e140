class BoardError(Exception):
    """Its message is one line: the cause, then the remedy."""
