"""Find a source's axes from moves to the person's right, up and towards the robot."""

import math
from collections.abc import Sequence

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

MOVES = ("to your right", "up", "forward, towards the robot")
_WORDS = (("right", "left"), ("up", "down"), ("forward", "back"))
# Set by judgement:
_SQUARE = 0.6  # the largest cosine between two moves that are meant to be at right angles
_ROLL_STEP = 90  # degrees; a smaller roll is tolerated, and a move is not that exact


def axes_settings(chords: Sequence[Array], view: Array | None) -> dict[str, object]:
    """The settings that put the source right, from the chord of each move. 2-D needs only two.

    `view` is what the frame's name gave, if anything.
    """
    moves = np.array([chord[:3] / np.linalg.norm(chord[:3]) for chord in chords])
    if np.abs(moves @ moves.T - np.eye(len(moves))).max() > _SQUARE:
        raise InputError(f"the moves were not at right angles: move {', then '.join(MOVES)}")
    is_camera = len(moves) < 3 or (view is not None and moves[2, 2] < -_SQUARE)
    if not is_camera and view is not None and np.diag(moves @ view.T).max() < -_SQUARE:
        return {}
    if is_camera:
        (right_x, right_y), (up_x, up_y) = moves[:2, :2]
        mirrored = bool(right_x * up_y - right_y * up_x < 0)
        angle = math.degrees(math.atan2(-up_x if mirrored else up_x, -up_y))
        return {"roll": round(angle / _ROLL_STEP) * _ROLL_STEP % 360, "mirrored": mirrored}
    nearest = np.abs(moves).argmax(axis=0)  # for each axis, the move that runs along it
    if len(set(nearest)) < 3:
        raise InputError("the moves ran between the axes: face along one of them, and try again")
    words = (_WORDS[move][int(moves[move, axis] < 0)] for axis, move in enumerate(nearest))
    return {"frame_axes": ",".join(words)}
