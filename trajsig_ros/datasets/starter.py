"""The starter gestures: generated, so that the product works before anything is taught.

Shapes are written as the person sees them (to their right, up) in units of a digit's height.
They are given out in the optical frame of a camera that the person faces, so both axes turn over.
"""

from collections.abc import Sequence

import numpy as np

from trajsig_ros.datasets.motion import paced, reach, relaxed_return, trembling, wobbled
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.resampling import arc_lengths

__all__ = [
    "COMMANDS",
    "DIGITS",
    "LABELS",
    "forms_of",
    "performance",
    "performed",
    "phrases",
    "starter_examples",
]

_HEIGHT = 0.32  # metres
_HOME = np.array([0.0, 0.0, 1.5])
_WITHIN_REACH = np.array([0.45, 0.35, 0.15])  # metres from home
_HIP = np.array([-0.15, 0.42, 1.7])  # where the right hand hangs
# Places that the hand visits, in metres from home: a cup and the mouth; the head; a shelf.
_EVERYDAY = (
    ([-0.3, 0.3, -0.1], [0, -0.15, 0.2], [-0.3, 0.3, -0.1]),
    ([-0.08, -0.3, 0.2],),
    ([-0.3, -0.2, -0.1], [-0.1, 0.2, 0]),
)
_SPEED, _SWING_SPEED = 0.65, 1.1  # metres a second, when drawing and when swiping or waving
_START_AND_STOP = 0.25  # seconds
_HANDS = ((0.75, 0.2, 1.0), (1.3, -0.08, 0.65))  # width, slant and size of two other handwritings
_BOW = 0.1  # of a swipe's length, as the arm swings about the elbow or the shoulder


def _arc(x: float, y: float, width: float, height: float, first: float, last: float) -> Array:
    """Part of an ellipse with these half axes; degrees rise anticlockwise from the right."""
    angles = np.radians(np.linspace(first, last, 48))
    return np.column_stack([x + width * np.cos(angles), y + height * np.sin(angles)])


def _path(*parts: Array | tuple[float, float]) -> Array:
    return np.vstack(parts)


def _circles(turn: float) -> list[Array]:
    return [_arc(0, 0, 0.5, 0.5, first, first + turn) for first in range(90, 450, 45)]


def _eight(first: float = 0, turn: int = 1) -> Array:
    """It begins `first` degrees of a whole figure past the top; `turn` -1 draws it backwards."""
    angles = np.radians(first) + turn * np.linspace(0, 2 * np.pi, 96)
    return np.column_stack([-0.28 * np.sin(2 * angles), 0.5 * np.cos(angles)])


def _waves() -> list[Array]:
    """The forearm swings about the elbow, three to five times across, from either side."""
    swings = [s * np.cos(np.linspace(0, n * np.pi, 120)) for n in (4, 5, 3) for s in (-1, 1)]
    return [np.column_stack([np.sin(0.42 * swing), np.cos(0.42 * swing)]) for swing in swings]


# The first shape of a class is the one in the manual's picture.
_SHAPES: dict[str, list[Array]] = {
    # Slashed, because a plain oval is a circle.
    "0": [_path(_arc(0, 0.5, 0.3, 0.5, 60, 420), (-0.22, -0.02))],
    # With flag and foot, because a plain stem is a swipe.
    "1": [_path((-0.35, 0.6), (0, 1), (0, 0), (-0.3, 0), (0.3, 0))],
    "2": [_path(_arc(0, 0.72, 0.3, 0.28, 170, -35), (-0.32, 0), (0.36, 0))],
    "3": [_path(_arc(0, 0.76, 0.3, 0.24, 155, -105), _arc(0, 0.26, 0.33, 0.26, 105, -155))],
    "4": [_path((0.1, 1), (-0.42, 0.35), (0.36, 0.35), (0.14, 0.9), (0.14, -0.05))],
    "5": [_path((0.34, 1), (-0.22, 1), _arc(0, 0.32, 0.34, 0.32, 140, -150))],
    "6": [_path(_arc(0.2, 0.3, 0.5, 0.7, 90, 180), _arc(0, 0.3, 0.3, 0.3, 180, 525))],
    # Crossed, because any two reaches in a row come near a plain 7.
    "7": [_path((-0.36, 1), (0.36, 1), (-0.06, 0), (-0.24, 0.48), (0.42, 0.48))],
    "8": [_eight()],
    # Hooked, because a loop and a stem are a circle after which the hand drops.
    "9": [_path(_arc(0, 0.74, 0.29, 0.26, 20, 380), _arc(0, 0.26, 0.29, 0.26, 0, -160))],
    "swipe_left": [_path((0.7, 0), (-0.7, 0))],
    "swipe_right": [_path((-0.7, 0), (0.7, 0))],
    "swipe_up": [_path((0, -0.6), (0, 0.6))],
    "swipe_down": [_path((0, 0.6), (0, -0.6))],
    "circle_clockwise": _circles(-360),
    "circle_anticlockwise": _circles(360),
    "wave": _waves(),
}
_STEM_OF_ONE = (-0.35, 0.62), (0, 1), (0, 0)
# Further ways to write the digits. Several are a command with the arm's drop, as a plain 9 is a
# circle and a drop, so they are left out of a library that has commands too.
_OTHER_FORMS: dict[str, list[Array]] = {
    "0": [
        _arc(0, 0.5, 0.36, 0.5, first, first + turn)
        for first, turn in ((90, 360), (90, -360), (0, 360), (225, 360), (270, -360))
    ],
    "1": [_path(*_STEM_OF_ONE), _path(*_STEM_OF_ONE, (-0.42, 0), (0.42, 0))],
    "2": [_path(_arc(0, 0.72, 0.3, 0.28, 150, -30), (-0.4, 0), _arc(0.1, 0, 0.5, 0.1, 180, 0))],
    "3": [_path((-0.3, 1), (0.3, 1), (-0.14, 0.56), _arc(0, 0.29, 0.35, 0.29, 100, -165))],
    "4": [
        _path((0.42, 0.42), (-0.45, 0.4), (0.05, 1), (0.08, 0)),
        _path((-0.3, 1), (-0.36, 0.45), (0.3, 0.45), (0.3, 1), (0.3, 0)),
        _path((0.1, 0), (0.1, 1), (-0.42, 0.35), (0.4, 0.35)),
    ],
    "5": [
        _path((0.34, 1), (-0.32, 1), (-0.32, 0.5), _arc(0, 0.3, 0.36, 0.3, 120, -140)),
        _path((-0.22, 1), _arc(0, 0.32, 0.34, 0.32, 140, -150), (-0.22, 1), (0.34, 1)),
    ],
    "6": [_path(_arc(0.05, 0.45, 0.38, 0.55, 55, 215), _arc(0.02, 0.27, 0.31, 0.27, 225, 560))],
    "7": [_path((-0.36, 1), (0.36, 1), (-0.16, 0)), _path((-0.3, 1), (0.3, 1), (0.1, 0))],
    "8": [_eight(first, turn) for first, turn in ((-90, 1), (-45, 1), (0, -1), (90, -1))],
    "9": [
        _path(_arc(0, 0.76, 0.26, 0.24, 40, 400), (0.16, 0)),
        _path(_arc(0, 0.74, 0.29, 0.26, -20, -380), _arc(0, 0.5, 0.29, 0.5, 0, -130)),
    ],
}
LABELS = tuple(_SHAPES)
DIGITS = tuple("0123456789")
COMMANDS = ("swipe_left", "swipe_right", "circle_clockwise", "circle_anticlockwise", "wave")


def starter_examples(
    dimension: int = 3, labels: Sequence[str] = LABELS
) -> list[tuple[str, Array, Array]]:
    """(label, points, times) to teach: metres in the optical frame, always the same."""
    if dimension not in (2, 3):
        raise InputError(f"the starter gestures have 2 or 3 dimensions, not {dimension}")
    rng = np.random.default_rng(0)
    examples = []
    for label in labels:
        paths = forms_of(label, all_forms=set(labels) <= set(DIGITS))
        if label.startswith("swipe"):
            paths += _bowed(paths[0])
        else:
            shape = _SHAPES[label][0]
            paths += [wobbled(_optical(_restyled(shape, *hand)), rng) for hand in _HANDS]
        for path in paths:
            points, times = paced(path, _seconds(label, path), 30)
            examples.append((label, points[:, :dimension].copy(), times))
    return examples


def forms_of(label: str, all_forms: bool = True) -> list[Array]:
    """The exact (n, 3) paths of a gesture. Without `all_forms`, only those unlike any command."""
    others = _OTHER_FORMS.get(label, []) if all_forms else []
    return [_optical(shape) for shape in _shapes_of(label) + others]


def performed(label: str, rng: np.random.Generator, rate: float = 30) -> tuple[Array, Array]:
    """One attempt at a starter gesture, 1.5 m from the camera: (n, 3) points and their times."""
    path = wobbled(_optical(_shapes_of(label)[0]), rng)
    points, times = paced(path, _seconds(label, path) * rng.uniform(0.85, 1.2), rate)
    if label.startswith("swipe"):  # it is flung, not drawn
        along, done = arc_lengths(points), reach(np.zeros(1), np.ones(1), len(points) - 2)[:, 0]
        at = np.concatenate([[0], done, [1]]) * along[-1]
        points = np.column_stack([np.interp(at, along, axis) for axis in points.T])
    return trembling(points, rng), times


def performance(
    labels: Sequence[str], rng: np.random.Generator, rate: float = 30, pause: float = 1.0
) -> tuple[Array, Array, list[tuple[str, float, float]]]:
    """One unbroken stream: (n, 3) points, times, and (label, start, end) of each gesture.

    The hand rests for `pause` seconds around each gesture and begins the next where it is. When
    that would lead out of reach, it first returns along a curve, which is a stroke but no gesture.
    With no pause, it reaches straight from each gesture to the next.
    """
    pieces: list[Array] = []
    spans = []

    def rest() -> None:
        pieces.append(trembling(np.tile(hand, (round(pause * rate), 1)), rng))

    hand = _HOME
    for label in labels:
        points, _ = performed(label, rng, rate)
        from_here = points - points[0] + hand
        if not pieces:
            hand = points[0]
        elif not pause:
            pieces.append(reach(hand, points[0], round(0.6 * rate)))
        elif (np.abs(from_here - _HOME) <= _WITHIN_REACH).all():
            points = from_here
        else:
            rest()
            pieces.append(trembling(relaxed_return(hand, points[0], rate), rng))
            hand = points[0]
        rest()
        first = sum(map(len, pieces))
        pieces.append(points)
        spans.append((label, first / rate, (first + len(points) - 1) / rate))
        hand = points[-1]
    rest()
    stream = np.concatenate(pieces)
    return stream, np.arange(len(stream)) / rate, spans


def phrases(
    labels: Sequence[str], rng: np.random.Generator, rate: float = 30, everyday: bool = True
) -> tuple[Array, Array, list[tuple[str, float, float]]]:
    """Gestures as people give them: (n, 3) points, times, and (label, start, end) of each stroke.

    The hand rises from the hip, draws, may hold, and drops again. With `everyday`, it does
    something that means nothing between two gestures, such as lifting a cup to the mouth.
    """
    pieces = [np.tile(_HIP, (round(rate), 1))]
    spans = []

    def move(target: Array, seconds: float, hold: float) -> None:
        pieces.append(reach(pieces[-1][-1], target, round(seconds * rate)))
        pieces.append(np.tile(target, (round(hold * rate) + 1, 1)))

    for number, label in enumerate(labels):
        if everyday and number:
            for place in _EVERYDAY[rng.integers(len(_EVERYDAY))]:
                move(_HOME + place, rng.uniform(1.0, 1.3), rng.uniform(0.3, 0.7))
            move(_HIP, 1.1, 1.0)
        points, times = performed(label, rng, rate)
        move(points[0], rng.uniform(0.7, 0.9), rng.uniform(0, 0.3))
        start = sum(map(len, pieces)) / rate
        spans.append((label, start, start + float(times[-1])))
        pieces += [points, np.tile(points[-1], (round(rng.uniform(0, 0.5) * rate) + 1, 1))]
        move(_HIP, rng.uniform(0.7, 0.9), 1.2)
    stream = trembling(np.concatenate(pieces), rng)
    return stream, np.arange(len(stream)) / rate, spans


def _shapes_of(label: str) -> list[Array]:
    if label not in _SHAPES:
        raise InputError(f"no starter gesture is called {label!r}: there are {', '.join(LABELS)}")
    return _SHAPES[label]


def _restyled(shape: Array, width: float, slant: float, size: float) -> Array:
    return np.asarray(size * shape @ [[width, 0], [slant, 1]])


def _bowed(line: Array) -> list[Array]:
    """The line bent to either side, and a shorter one bent towards the camera."""
    along = np.linspace(0, 1, 24)[:, None]
    chord = line[-1] - line[0]
    aside, forwards = np.cross(chord, [0, 0, 1]), np.array([0, 0, -np.linalg.norm(chord)])
    bow = 4 * _BOW * along * (1 - along)
    return [
        line[0] + size * (along * chord + bow * direction)
        for size, direction in ((1, aside), (1, -aside), (0.6, forwards))
    ]


def _optical(shape: Array) -> Array:
    centred = shape - (shape.min(axis=0) + shape.max(axis=0)) / 2
    return np.asarray(_HOME + np.column_stack([-_HEIGHT * centred, np.zeros(len(shape))]))


def _seconds(label: str, path: Array) -> float:
    speed = _SWING_SPEED if label.startswith(("swipe", "wave")) else _SPEED
    return float(_START_AND_STOP + arc_lengths(path)[-1] / speed)
