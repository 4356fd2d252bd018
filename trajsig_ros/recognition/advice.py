"""What to tell someone who teaches. Distances are about 1 where one gesture becomes another."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from trajsig_ros.recognition.match import ALIKE
from trajsig_ros.trajectory.arrays import Array

_UNLIKE = 1.15  # the distance from its class beyond which an example is queried; chosen by trial
# Chosen by trial with benchmarks/corrections.py, to part wrong corrections from right ones:
_FARTHER = 1.15  # times the nearest class's distance, at which another class is plainly not meant
_MOST_PAIRS = 20  # that are named; set by judgement

BLIND_TO_MOVES = (
    "A moved camera cannot be noticed: every gesture is a line, a circle, or another gesture "
    "turned. Teach a distinctive shape too, or teach again after moving the camera."
)


def contradicted_by(label: str, distances: Mapping[str, float]) -> str | None:
    """The other class that a stroke plainly is, given its distance to each taught class."""
    nearest = min(distances, key=distances.__getitem__, default=None)
    if nearest is None or label not in distances:
        return None
    return nearest if distances[label] > _FARTHER * distances[nearest] else None


def on_example(label: str, distances: Mapping[str, float]) -> list[str]:
    """Advice on an example for `label`, given its distance to each taught class."""
    by_label = dict(distances)
    own = by_label.pop(label, None)
    advice = []
    if own is not None and own > _UNLIKE:
        advice.append(
            f"This example is unlike the other examples of {label!r}. "
            "Keep it only if the gesture may be drawn both ways."
        )
    for other, distance in sorted(by_label.items(), key=lambda item: item[1])[:1]:
        if distance < ALIKE or (own is not None and distance < min(own, 1)):
            advice.append(f"This example of {label!r} is too like {other!r}: they may be confused.")
    return advice


def on_classes(
    labels: Sequence[str], samples: Iterable[tuple[int, Array]], *, pose_free: bool
) -> list[str]:
    """Name the classes that cannot be told apart. A sample is (class, distance to each class)."""
    pairs: dict[tuple[int, int], None] = {}
    for own, distances in samples:
        for other in np.flatnonzero(distances < ALIKE).tolist():
            if other != own:
                pairs[min(own, other), max(own, other)] = None
    when = " when their pose is ignored" if pose_free else ""
    lines = [f"{labels[a]!r} and {labels[b]!r} cannot be told apart{when}." for a, b in pairs]
    if len(lines) > _MOST_PAIRS:
        lines[_MOST_PAIRS:] = [f"Nor can {len(lines) - _MOST_PAIRS} more pairs."]
    return lines
