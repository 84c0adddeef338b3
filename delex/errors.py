"""The one exception that users are meant to see."""


class DelexError(Exception):
    """Bad input or a missing resource. The message names the cause and the remedy."""


def refuse_newer(what: object, version: int, newest: int) -> None:
    """For anything stored with a version."""
    if version > newest:
        raise DelexError(f"{what} is from a newer Delex Explorer. Upgrade to open it.")
