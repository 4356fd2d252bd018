"""The default form of Wu & Li's signature: bounded, free of scale, and taken at three spacings.

Between neighbouring samples, curvature and above all torsion are mostly noise. So the triangles of
the paper's figure 1 are laid out wide, along a stroke of length 1, and each quantity is multiplied
by whatever it would be divided by. For sides of length s, as s shrinks:

| Column | Tends to |
|---|---|
| bend | s k |
| change of bend | s^2 k_s |
| chord | 1 - (s k)^2 / 8 |
| twist, along and across | s k cos(s t) and s k sin(s t) |

The twist carries the torsion t, counts for nothing where the stroke is straight, and changes sign
at an inflection, which tells an S from a C although both are planar.
"""

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.curves import dot, evenly, norm, separations, shifted
from trajsig_ros.descriptors.signature import in_space
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import stroke_from

__all__ = ["multiscale_signature"]


SIGNATURE_STEPS = 32  # along a stroke, so a signature has one more row; set by judgement
# Chosen by trial on the sets of benchmarks/accuracy.py:
_SPACINGS = (2, 5, 12)  # steps from a point to the others of its triangle
_STRAIGHT = 0.02  # radians; below it a triangle's plane is not trusted
# Weights: those of the table above, then for 2-D and for several markers. With them, rows of one
# gesture are on average less than 1 apart.
_BEND, _CHANGE, _CHORD, _ALONG, _ACROSS = 1.0, 0.5, 1.4, 3.0, 1.0
_SIDE, _TOGETHER, _APART = 1.0, 4.0, 16.0


def multiscale_signature(points: ArrayLike) -> Array:
    """(33, c) rows at even steps along (n, d) or (n, markers, d) points, for d of 2 or 3.

    In 2-D, left and right turns differ in place of the twist across. Several markers are described
    one by one, and by how far apart and how nearly parallel each moves with the next.
    """
    stroke = stroke_from(points)
    even = in_space(evenly(stroke.points, SIGNATURE_STEPS + 1))
    columns = [_APART * separations(even)]
    for spacing in _SPACINGS:
        columns += _at_spacing(
            even * SIGNATURE_STEPS / spacing, spacing, planar=stroke.dimension == 2
        )
    return np.asarray(np.hstack(columns) / np.sqrt(stroke.markers))


def _at_spacing(curve: Array, spacing: int, planar: bool) -> list[Array]:
    """Columns for (n, markers, 3) points, scaled so that `spacing` steps are 1 long."""
    before, after = curve - shifted(curve, -spacing), shifted(curve, spacing) - curve
    chord, bend, normal = (before + after) / 2, norm(after - before), np.cross(before, after)
    half = spacing // 2
    earlier, later = shifted(normal, -half), shifted(normal, half)
    size = np.sqrt(norm(earlier) * norm(later)) + _STRAIGHT
    axis = (shifted(curve, half) - shifted(curve, -half)) * spacing / (2 * half)
    return [
        _BEND * bend,
        _CHANGE * (shifted(bend, half) - shifted(bend, -half)),
        _CHORD * norm(chord),
        _ALONG * dot(earlier, later) / size,
        _SIDE * normal[..., 2] if planar else _ACROSS * dot(np.cross(earlier, later), axis) / size,
        _TOGETHER * dot(chord[:, 1:], chord[:, :-1]),
    ]
