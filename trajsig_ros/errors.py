"""The one error that the user, rather than the programmer, can mend, and safe text to show."""


class InputError(ValueError):
    """A stroke, file, message or setting cannot be used. The text names the cause and the fix.

    Commands print it without a traceback, and nodes report it and carry on.
    """


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot act on a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
