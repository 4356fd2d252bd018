"""What was taught. One model serves any number of tracks, and holds the state of none."""

from collections import Counter

import numpy as np

from trajsig_ros.descriptors.table import method_from
from trajsig_ros.errors import InputError
from trajsig_ros.recognition import advice
from trajsig_ros.recognition.aligned.matcher import AlignedMatcher
from trajsig_ros.recognition.match import Matcher
from trajsig_ros.recognition.nearest_matcher import NearestMatcher
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.settings.recognition import RecognitionSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import Stroke

__all__ = ["GestureModel"]

_SAMPLES_FOR_WARNINGS = 3  # examples a class; bounds the time that `warnings` takes


class GestureModel:
    """The examples, their descriptions, the matcher that is trained on them, and the settings."""

    def __init__(
        self,
        cleaning: CleaningSettings,
        description: DescriptionSettings,
        settings: RecognitionSettings,
    ) -> None:
        self.cleaning, self.description, self.settings = cleaning, description, settings
        self.viewpoint = settings.viewpoint if description.method == "aligned" else "any"
        self.revision = 0  # changes whenever the examples do
        self.restarts = 0  # how often the last example was forgotten
        self.examples: list[tuple[str | None, Stroke]] = []  # cleaned; None marks a negative
        self.descriptions: list[Array] = []  # one an example
        # Corrections that wait for a second one, by their label and the class that they are like.
        self.disputed: dict[tuple[str, str], Stroke] = {}
        self.dimension = 3  # of the examples' points, or 3; stored, since each classify reads it
        self.timed = True  # all examples have times
        self._method = method_from(description)
        self._classes: dict[str, int] = {}
        self._matcher: Matcher | None = None
        self._trained = 0  # how many of the examples the matcher has

    @property
    def labels(self) -> list[str]:
        return list(self._classes)

    def describe(self, stroke: Stroke, given: Array | None = None) -> Array:
        """A cleaned stroke's description, or the `given` one. Raises if it cannot be compared."""
        taught = self.examples[0][1] if self.examples else stroke
        if stroke.points.shape[1:] != taught.points.shape[1:]:
            raise InputError(
                f"the stroke has dimension {stroke.dimension} and {stroke.markers} marker(s), but "
                f"the taught gestures have dimension {taught.dimension} and {taught.markers}"
            )
        if given is None:
            return self._method.describe(stroke)
        # It may have come in a message, and the kernels do not check their bounds. Only the
        # papers' printed forms have as many rows as the stroke gives.
        expected = self.descriptions[0].shape
        free_rows = self.description.form == "literal" and self.description.method != "aligned"
        fixed = slice(1 if free_rows else 0, None)
        if given.shape[fixed] != expected[fixed] or not given.size:
            raise InputError(f"the description has shape {given.shape}, not {expected}")
        if self.description.method == "aligned" and not np.isfinite(given).all():
            raise InputError("the description has NaN or infinity")
        return given

    def add(self, label: str | None, stroke: Stroke) -> None:
        """Add a cleaned stroke as an example, or with the label None as a negative one."""
        self._append(label, stroke, self.describe(stroke))

    def _append(self, label: str | None, stroke: Stroke, description: Array) -> None:
        self.descriptions.append(description)
        self.examples.append((label, stroke))
        if label is not None:
            self._classes.setdefault(label, len(self._classes))
        self.dimension = self.examples[0][1].dimension
        self.timed &= stroke.times is not None
        self.revision += 1

    def forget(self, label: str) -> None:
        if label not in self._classes:
            raise InputError(f"no gesture is called {label!r}")
        kept = [n for n, (name, _) in enumerate(self.examples) if name != label]
        self.examples = [self.examples[n] for n in kept]
        self.descriptions = [self.descriptions[n] for n in kept]
        self._classes = {name: n for n, name in enumerate(filter(label.__ne__, self._classes))}
        self.disputed = {pair: one for pair, one in self.disputed.items() if pair[0] != label}
        self._matcher, self._trained = None, 0
        self.timed = all(stroke.times is not None for _, stroke in self.examples)
        self.revision += 1
        self.dimension = self.dimension if self.examples else 3
        self.restarts += not self.examples

    def matcher(self) -> Matcher:
        """The matcher, after it has taken in the examples that were added since the last call."""
        if self._matcher is None:
            self._matcher = self._new_matcher()
        if self._trained < len(self.examples):
            labels = [label for label, _ in self.examples[self._trained :]]
            new = list(zip(labels, self.descriptions[self._trained :], strict=True))
            if classes := [self._classes[label] for label in labels if label is not None]:
                self._matcher.add([one for label, one in new if label is not None], classes)
            if negatives := [one for label, one in new if label is None]:
                self._matcher.add_negatives(negatives)
            self._trained = len(self.examples)
        return self._matcher

    def distances(self, stroke: Stroke) -> dict[str, float]:
        """From a cleaned stroke to each gesture that it can be compared with."""
        description = self.describe(stroke)
        found = self.matcher().class_distances(description).tolist() if self._classes else []
        return dict(zip(self._classes, found, strict=True))

    def warnings(self) -> list[str]:
        """Sentences on what is wrong with the taught gestures as a whole."""
        if not self._classes:
            return []
        matcher, seen, samples = self.matcher(), Counter[str](), []
        for (label, _), description in zip(self.examples, self.descriptions, strict=True):
            if label is not None and seen[label] < _SAMPLES_FOR_WARNINGS:
                seen[label] += 1
                samples.append((self._classes[label], matcher.class_distances(description)))
        lines = advice.on_classes(self.labels, samples, pose_free=self.viewpoint == "any")
        return lines if matcher.can_notice_moves() else [*lines, advice.BLIND_TO_MOVES]

    def _new_matcher(self) -> Matcher:
        if self.description.method != "aligned":
            return NearestMatcher(self._method)
        first = self.examples[0][1]
        return AlignedMatcher(first.dimension, first.markers, self.viewpoint)
