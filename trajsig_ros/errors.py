"""What the user is told: the one error that they can mend, notes, and safe text to show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

__all__ = ["InputError"]


Report = Callable[[str], None]  # takes a note on what was chosen or skipped


class InputError(ValueError):
    """A stroke, file, message or setting cannot be used. The text names the cause and the fix.

    Commands print it without a traceback, and nodes report it and carry on.
    """


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put the file or stroke that is being worked on before the text of an InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from error


def quietly(_text: str) -> None:
    """The report that goes nowhere."""


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot act on a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
