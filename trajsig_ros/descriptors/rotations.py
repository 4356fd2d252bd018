"""The rotation that best turns one set of vectors onto another, in any dimension.

Outlines and sketches are (rows, points) with rows in groups of `dimension` coordinates. Vectors
are rows elsewhere, so a rotation R acts as `seen @ R`.
"""

import numpy as np

from trajsig_ros.trajectory.arrays import Array, kernel

_SWEEPS = 12  # at most; three dimensions take about five
_SETTLED = 1e-14  # the squared cosine below which two columns count as orthogonal
_FIXED_POINT_STEPS = 2  # leave about 1 %, which is enough to choose candidates by
_NUDGE = 1e-5  # towards no rotation, which decides the spin of a line about itself


@kernel
def _orthogonalise(work: Array) -> None:
    """One-sided Jacobi: turn the rows of [A | B] until those of A are orthogonal."""
    dimension = len(work)
    for _ in range(_SWEEPS):
        settled = True
        for p in range(dimension - 1):
            for q in range(p + 1, dimension):
                pp = qq = pq = 0.0
                for i in range(dimension):
                    pp += work[p, i] ** 2
                    qq += work[q, i] ** 2
                    pq += work[p, i] * work[q, i]
                if pq * pq <= _SETTLED * pp * qq:
                    continue
                settled = False
                half = (qq - pp) / 2
                tan = pq / (half + np.copysign(np.sqrt(half * half + pq * pq), half))
                cos = 1 / np.sqrt(1 + tan * tan)
                for i in range(2 * dimension):
                    x, y = work[p, i], work[q, i]
                    work[p, i], work[q, i] = cos * (x - tan * y), cos * (y + tan * x)
        if settled:
            return


@kernel
def principal_axes(points: Array) -> tuple[Array, Array]:
    """The summed squares of centred (n, d) points along each principal axis, and the axes as rows.

    They come in no order.
    """
    dimension = points.shape[1]
    work = np.zeros((dimension, 2 * dimension))
    for a in range(dimension):
        work[a, dimension + a] = 1
        for b in range(dimension):
            for i in range(len(points)):
                work[a, b] += points[i, a] * points[i, b]
    _orthogonalise(work)
    squares = np.zeros(dimension)
    for a in range(dimension):
        for b in range(dimension):
            squares[a] += work[a, b] * work[a, dimension + b]
    return squares, work[:, dimension:]


@kernel
def _mirrors(orthogonal: Array, work: Array) -> bool:
    """Whether the determinant is negative, by elimination in `work`."""
    dimension = len(orthogonal)
    for p in range(dimension):
        for i in range(dimension):
            work[p, i] = orthogonal[p, i]
    negative = False
    for p in range(dimension):
        for q in range(p + 1, dimension):
            if abs(work[q, p]) > abs(work[p, p]):
                negative = not negative
                for i in range(p, dimension):
                    work[p, i], work[q, i] = work[q, i], work[p, i]
            factor = work[q, p] / (work[p, p] if work[p, p] else 1.0)
            for i in range(p, dimension):
                work[q, i] -= factor * work[p, i]
        negative ^= work[p, p] < 0
    return negative


@kernel
def best_rotations(covariances: Array) -> tuple[Array, Array]:
    """For each (d, d) covariance M, the rotation R with the highest sum(R * M), and that sum.

    LAPACK's SVD gives the same, but its call alone costs ten times as much at this size.
    """
    count, dimension = covariances.shape[:2]
    rotations = np.zeros(covariances.shape)
    agreements = np.zeros(count)
    work = np.empty((dimension, 2 * dimension))
    weakest = np.empty(2 * dimension)
    for n in range(count):
        for a in range(dimension):
            for b in range(dimension):
                work[a, b] = covariances[n, a, b] + (_NUDGE if a == b else 0.0)
                work[a, dimension + b] = 1.0 if a == b else 0.0
        _orthogonalise(work)
        least = np.inf
        for p in range(dimension):
            strength = 0.0
            for b in range(dimension):
                strength += work[p, b] ** 2
            strength = np.sqrt(strength) + 1e-300
            for b in range(dimension):
                work[p, b] /= strength
                for a in range(dimension):
                    rotations[n, a, b] += work[p, dimension + a] * work[p, b]
            if strength < least:
                least = strength
                for i in range(2 * dimension):
                    weakest[i] = work[p, i]
        if _mirrors(rotations[n], work):
            for a in range(dimension):
                for b in range(dimension):
                    rotations[n, a, b] -= 2 * weakest[dimension + a] * weakest[b]
        for a, b in np.ndindex(dimension, dimension):
            agreements[n] += rotations[n, a, b] * covariances[n, a, b]
    return rotations, agreements


@kernel
def best_agreements(covariances: Array) -> Array:
    """The sums of `best_rotations` alone. In 2-D and 3-D they take a tenth of the time.

    The sum s of the singular values, the last with the determinant's sign, obeys
    s^2 = |M|^2 + 2 det M in 2-D, and s^2 = |M|^2 + 2 sqrt(|cofactors of M|^2 + 2 s det M) in 3-D.
    """
    dimension = covariances.shape[1]
    if dimension > 3:
        return best_rotations(covariances)[1]
    agreements = np.empty(len(covariances))
    for n in range(len(covariances)):
        m = covariances[n]
        if dimension == 2:
            agreements[n] = np.sqrt((m[0, 0] + m[1, 1]) ** 2 + (m[0, 1] - m[1, 0]) ** 2)
            continue
        squares = cofactors = determinant = 0.0
        for a, c, e in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            for b, d, f in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
                cofactor = m[c, d] * m[e, f] - m[c, f] * m[e, d]
                squares, cofactors = squares + m[a, b] ** 2, cofactors + cofactor**2
                determinant += m[a, b] * cofactor / 3
        total = np.sqrt(squares)
        for _ in range(_FIXED_POINT_STEPS):
            total = np.sqrt(squares + 2 * np.sqrt(max(cofactors + 2 * total * determinant, 0.0)))
        agreements[n] = total
    return agreements


@kernel
def cross_covariances(seen: Array, taught: Array, dimension: int) -> tuple[Array, Array]:
    """Covariances M and energies E of one sketch or outline with many, point for point.

    The mean squared distance after a rotation R is E - 2 sum(R * M).
    """
    rows, points = seen.shape
    # The stroke's coordinate a, laid where `taught` has b, makes each sum below one flat loop.
    flat = np.zeros((dimension, dimension, rows * points), np.float32)
    energy = 0.0
    for row in range(rows):
        a = row % dimension
        for b in range(dimension):
            for i in range(points):
                flat[a, b, (row - a + b) * points + i] = seen[row, i]
        for i in range(points):
            energy += seen[row, i] ** 2
    others = taught.reshape(len(taught), rows * points)
    covariances = np.empty((len(taught), dimension, dimension))
    energies = np.empty(len(taught))
    for n in range(len(taught)):
        for a in range(dimension):
            for b in range(dimension):
                total = np.float32(0)
                for k in range(rows * points):
                    total += flat[a, b, k] * others[n, k]
                covariances[n, a, b] = total / points
        total = np.float32(0)
        for k in range(rows * points):
            total += others[n, k] * others[n, k]
        energies[n] = (energy + total) / points
    return covariances, energies


@kernel
def turned_back(outlines: Array, rotations: Array) -> tuple[Array, Array]:
    """Each outline turned by the inverse of its rotation, and the angle of that.

    The angle is measured as how far the outline moved, over its size. That is about radians, but
    0 for a line that spins about itself.
    """
    out = np.zeros(outlines.shape, np.float32)
    angles = np.empty(len(outlines))
    dimension, points = rotations.shape[1], outlines.shape[2]
    for n in range(len(outlines)):
        moved = size = np.float32(0)
        for row in range(outlines.shape[1]):
            a = row % dimension
            for b in range(dimension):
                factor = np.float32(rotations[n, a, b])
                for i in range(points):
                    out[n, row, i] += factor * outlines[n, row - a + b, i]
            for i in range(points):
                moved += (out[n, row, i] - outlines[n, row, i]) ** 2
                size += outlines[n, row, i] ** 2
        angles[n] = np.sqrt(moved / size)
    return out, angles


@kernel
def errors_after(energies: Array, agreements: Array) -> Array:
    """The mean squared distances that are left after rotations with these agreements."""
    errors = np.empty(len(energies), np.float32)
    for n in range(len(energies)):
        errors[n] = max(energies[n] - 2 * agreements[n], 0.0)
    return errors


@kernel
def best_poses(seen: Array, taught: Array, dimension: int) -> tuple[Array, Array]:
    """The rotation that lays `seen` best on each of `taught`, and the mean squared error left."""
    covariances, energies = cross_covariances(seen, taught, dimension)
    rotations, agreements = best_rotations(covariances)
    return rotations, errors_after(energies, agreements)


@kernel
def errors_in_best_pose(seen: Array, taught: Array, dimension: int) -> Array:
    """About the errors of `best_poses`, without the time for the rotations."""
    covariances, energies = cross_covariances(seen, taught, dimension)
    return errors_after(energies, best_agreements(covariances))


@kernel
def best_yaws(covariances: Array, limit: float) -> tuple[Array, Array]:
    """As `best_rotations` in 3-D, among the rotations about y by at most `limit` radians."""
    rotations, agreements = np.zeros(covariances.shape), np.empty(len(covariances))
    least_cos, most_sin = np.cos(limit), np.sin(limit)
    for n in range(len(covariances)):
        along = covariances[n, 0, 0] + covariances[n, 2, 2] + _NUDGE
        across = covariances[n, 2, 0] - covariances[n, 0, 2]
        length = np.sqrt(along**2 + across**2)
        cos, sin = along / length, across / length
        if not cos > least_cos:
            cos, sin = least_cos, np.copysign(most_sin, across)
        rotations[n, 0, 0], rotations[n, 1, 1], rotations[n, 2, 2] = cos, 1.0, cos
        rotations[n, 2, 0], rotations[n, 0, 2] = sin, -sin
        agreements[n] = cos * along + sin * across + covariances[n, 1, 1]
    return rotations, agreements
