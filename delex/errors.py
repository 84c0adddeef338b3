"""The one exception that users are meant to see."""


class DelexError(Exception):
    """Bad input or a missing resource. The message names the cause and the remedy."""
