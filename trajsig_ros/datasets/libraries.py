"""Find a library by the name that a command or a node was given."""

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.library import FILE_NAME, Example, Library, LibraryFile
from trajsig_ros.storage import user_folder
from trajsig_ros.trajectory.stroke import stroke_from

__all__ = ["open_library"]


BUILT_IN = ("starter", "digits", "signs")


def library_file(name: str | None) -> LibraryFile:
    """The file at a path, or with no name the user's own. It need not exist yet."""
    if name in BUILT_IN:
        raise InputError(
            f"the {name} library is read-only: `trajsig library copy PATH --library {name}` "
            "makes one that you can change"
        )
    return LibraryFile(name or user_folder() / FILE_NAME)


def existing_library_file(name: str | None) -> LibraryFile:
    file = library_file(name)
    if not file.exists():
        raise InputError(
            f"there is no gesture library at {file.path}: make one with `trajsig teach LABEL "
            "FILE...` or `trajsig teach LABEL --live`, or pass `--library starter`"
        )
    return file


def open_library(name: str | None, dimension: int = 3) -> Library:
    """`dimension` is that of the input; only the built-in gestures are made to suit it."""
    if name not in BUILT_IN:
        return existing_library_file(name).load()
    from trajsig_ros.datasets.signs import sign_examples
    from trajsig_ros.datasets.starter import COMMANDS, DIGITS, starter_examples

    if name == "signs":
        examples = sign_examples()
    else:
        examples = starter_examples(dimension, COMMANDS if name == "starter" else DIGITS)
    return Library(tuple(Example(label, stroke_from(p, t)) for label, p, t in examples), "optical")
