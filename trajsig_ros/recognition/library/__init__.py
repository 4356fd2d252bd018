"""The gesture library: a snapshot of taught examples, and the file that keeps them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.hand.joints import HAND_SHAPE
from trajsig_ros.recognition.library.format import (
    AXES,
    Contents,
    Entry,
    Example,
    checked_example,
    checked_label,
    entry_from,
    lines_of,
    read_contents,
    require_one_shape,
    shapes_in,
)
from trajsig_ros.storage import replacing

if TYPE_CHECKING:
    from trajsig_ros.recognition.recognizer import Recognizer

__all__ = ["Example", "Library", "LibraryFile"]

FILE_NAME = "gestures.jsonl"


@dataclass(frozen=True)
class Library:
    """Examples in the order taught. `axes` is "optical", the gesture frame, or "source"."""

    examples: Sequence[Example] = ()
    axes: str = "optical"

    def counts(self) -> dict[str, int]:
        """The number of examples of each gesture, without the negative ones."""
        return Counter(example.label for example in self.examples if example.label is not None)

    def by_label(self) -> dict[str | None, list[Example]]:
        groups: dict[str | None, list[Example]] = {}
        for example in self.examples:
            groups.setdefault(example.label, []).append(example)
        return groups

    @property
    def layout(self) -> str:
        """That of its recogniser: "hand" if any example is of a hand, and else "points"."""
        return "hand" if HAND_SHAPE in shapes_in(self.examples) else "points"

    def recognizer(self, **settings: Any) -> "Recognizer":
        from trajsig_ros.recognition.recognizer import Recognizer

        recognizer = Recognizer(**{"layout": self.layout, **settings})
        for example in self.examples:
            teach(recognizer, example)
        return recognizer


def teach(recognizer: "Recognizer", example: Example) -> None:
    points, times = example.stroke.points, example.stroke.times
    if example.label is None:
        recognizer.teach_negative(points, times, taught_view=True)
    else:
        add = recognizer.correct if example.correction else recognizer.teach
        add(example.label, points, times, taught_view=True)


class LibraryFile:
    """A library on disk. A change that returns is durable; one that raises has changed nothing.

    Each change starts from what the file holds at that moment, so writers lose nothing of each
    other's. A folder stands for the gestures.jsonl in it.
    """

    def __init__(self, path: str | Path) -> None:
        path = Path(path).expanduser()
        self.path = path / FILE_NAME if path.is_dir() else path
        self._last = Contents()

    def exists(self) -> bool:
        return self.path.exists()

    def version(self) -> tuple[int, ...]:
        """A token that changes when the file does. Take it before `load`, to miss no change."""
        try:
            stat = self.path.stat()
        except OSError:
            return ()
        return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns

    def load(self) -> Library:
        """Examples that this object has loaded before come back as the same objects."""
        contents = self._read()
        return Library(tuple(contents.examples), contents.axes)

    def add(self, examples: Iterable[Example], axes: str | None = None) -> None:
        """Store all or none. Without `axes` they are in the library's; a new one's are optical."""
        if axes not in (None, *AXES):
            raise InputError(f"axes must be one of {', '.join(AXES)}, not {axes!r}")
        new = [entry_from(checked_example(example)) for example in examples]
        with replacing(self.path) as write:
            old = self._read() if self.exists() else Contents()
            if old.entries and axes not in (None, old.axes):
                raise InputError(
                    f"{self.path} holds examples in {old.axes} axes, and these are in {axes} axes: "
                    "teach them into another library"
                )
            self._write(write, Contents([*old.entries, *new], axes or old.axes))

    def forget(self, label: str | None, numbers: Collection[int] = ()) -> int:
        """Set aside a label's examples, or those `numbers` of them (from 1); return how many.

        None stands for the negative examples.
        """

        def edit(entries: list[Entry]) -> dict[int, Entry]:
            places = self._places(entries, label)
            if outside := [n for n in numbers if not 1 <= n <= len(places)]:
                raise InputError(f"there is no example {outside[0]}, only 1 to {len(places)}")
            turn = max(entry.forgotten for entry in entries) + 1
            chosen = [places[n - 1] for n in numbers] or places
            return {i: entry_from(entries[i].example, turn) for i in chosen}

        return len(self._change(edit))

    def forget_correction(self) -> Example:
        """Set aside the latest example that came from a correction."""

        def edit(entries: list[Entry]) -> dict[int, Entry]:
            places = [i for i, e in enumerate(entries) if e.example.correction and not e.forgotten]
            if not places:
                raise InputError(f"{self.path} holds no correction")
            turn = max(entry.forgotten for entry in entries) + 1
            return {places[-1]: entry_from(entries[places[-1]].example, turn)}

        return self._change(edit)[0]

    def undo(self) -> list[Example]:
        """Bring back what the latest `forget` set aside. Call it again for the one before."""

        def edit(entries: list[Entry]) -> dict[int, Entry]:
            turn = max((entry.forgotten for entry in entries), default=0)
            if not turn:
                raise InputError(f"nothing to undo: {self.path} holds no forgotten example")
            return {i: entry_from(e.example) for i, e in enumerate(entries) if e.forgotten == turn}

        return self._change(edit)

    def rename(self, label: str, new_label: str, *, merge: bool = False) -> int:
        """Return how many examples were renamed. Joining two gestures needs `merge`."""
        checked_label(new_label)

        def edit(entries: list[Entry]) -> dict[int, Entry]:
            places = self._places(entries, label)
            if not merge and any(e.example.label == new_label and not e.forgotten for e in entries):
                raise InputError(f"{self.path} already has {new_label!r}: --merge joins the two")
            return {i: entry_from(replace(entries[i].example, label=new_label)) for i in places}

        return len(self._change(edit))

    def purge(self) -> int:
        """Delete the forgotten examples for good, and return how many there were."""
        with replacing(self.path) as write:
            old = self._read()
            kept = [entry for entry in old.entries if not entry.forgotten]
            self._write(write, Contents(kept, old.axes))
        return len(old.entries) - len(kept)

    def _change(self, edit: Callable[[list[Entry]], dict[int, Entry]]) -> list[Example]:
        with replacing(self.path) as write:
            old = self._read()
            changed = edit(old.entries)
            entries = [changed.get(i, entry) for i, entry in enumerate(old.entries)]
            self._write(write, Contents(entries, old.axes))
        return [entry.example for entry in changed.values()]

    def _places(self, entries: list[Entry], label: str | None) -> list[int]:
        places = [i for i, e in enumerate(entries) if e.example.label == label and not e.forgotten]
        if not places:
            what = "negative examples" if label is None else f"gesture called {label!r}"
            raise InputError(f"{self.path} has no {what}")
        return places

    def _read(self) -> Contents:
        self._last = read_contents(self.path, known=self._last.entries)
        return self._last

    def _write(self, write: Callable[[Iterable[bytes]], None], contents: Contents) -> None:
        require_one_shape(contents.examples)
        write(lines_of(contents))
        self._last = contents
