"""Shapes and ways of drawing them, for the tests of the recogniser."""

import numpy as np
from scipy.stats import special_ortho_group

from trajsig_ros.recognition import Recognizer
from trajsig_ros.trajectory.resampling import by_arc_length

_TURN = np.linspace(0, 2 * np.pi, 80)
_CORNERS = {
    "right": [(0, 0), (1.5, 0)],
    "left": [(1.5, 0), (0, 0)],
    "up": [(0, 0), (0, 1.5)],
    "circle": np.c_[np.cos(_TURN), np.sin(_TURN)] / 2,
    "other_circle": np.c_[np.cos(_TURN), -np.sin(_TURN)] / 2,
    "eight": np.c_[np.sin(2 * _TURN) / 3, np.cos(_TURN) / 2],
    "zigzag": [(0, 1), (1, 1), (0, 0), (1, 0)],
    "star": np.c_[np.sin(np.arange(6) * 0.8 * np.pi), np.cos(np.arange(6) * 0.8 * np.pi)] / 2,
    "tick": [(0, 1), (0.45, 0), (0.9, 1)],
    "crook": [(0, 0), (0.4, 1), (1, 0.5), (0.6, 0.25)],
    "seven": [(0, 1), (0.8, 1), (0.2, 0)],
    "hook": [(0, 1), (0, 0), (0.9, 0), (0.9, 0.35), (0.5, 0.35)],
}
DISTINCTIVE = ("eight", "zigzag", "star", "hook")


def drawn(name, rng=None, dimension=3, count=60):
    """The shape in metres, about 30 cm across; with `rng`, as an unsteady hand draws it."""
    points = 0.3 * by_arc_length(np.array(_CORNERS[name], float), count)
    points = np.pad(points, ((0, 0), (0, dimension - 2)))
    if rng is not None:
        along = np.linspace(0, np.pi, count)[:, None]
        for half_waves in (1, 2, 3):
            points += np.sin(half_waves * along) * rng.normal(0, 0.012 / half_waves, dimension)
        points += rng.normal(0, 0.001, points.shape)
    return points


def taught(names, rng=None, dimension=3, examples=1, **settings):
    recognizer = Recognizer(**settings)
    for name in list(names) * examples:
        recognizer.teach(name, drawn(name, rng, dimension))
    return recognizer


def far_rotation(dimension, rng):
    """A rotation that moves both axes of the drawing plane by more than 60 degrees."""
    while True:
        rotation = special_ortho_group.rvs(dimension, random_state=rng)
        if max(rotation[0, 0], rotation[1, 1]) < 0.5:
            return rotation


def cause(result):
    """The first word of the reason for a refusal."""
    return result.reason.partition(":")[0]
