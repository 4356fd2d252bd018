"""Dynamic time warping of outlines: exact for a few pairs, and rough for thousands at once.

Each point of one outline takes one point of the other, 0, 1 or 2 further on than the last. No
cell then depends on its own row, so a whole row is computed in vector registers.
"""

import numpy as np

from trajsig_ros.descriptors.aligned_outline import POINTS
from trajsig_ros.trajectory.arrays import Array, kernel

SKETCH_POINTS = POINTS // 2
LANES = 64  # sketches that are compared side by side; fills the widest unrolled vector loop

# Chosen by trial on the sets of benchmarks/accuracy.py. An outline's vectors are about 1 long.
_BEND = np.float32(0.1)  # cost of a step off the diagonal
_SKIP = np.float32(0.1)  # cost of each point left out at either end
_SKETCH_BEND = np.float32(0.05)  # the same as _BEND, in squared units
_SKETCH_BAND = 3  # points by which a rough warp may leave the diagonal
_PEAK_POINTS = 6  # over which a local residual is averaged
_RESIDUAL_FLOOR = 0.05  # added before the logarithm; less is noise

_FAR = np.float32(1e9)
_PAD = 2  # columns of _FAR before each row, which spare the loops a test
_WAY = _PAD + POINTS  # columns of the table for one way of warping one outline
_BATCH = 4  # outlines that are warped side by side, so that no row waits for the one before


@kernel
def _fill_costs(query: Array, outline: Array, costs: Array) -> None:
    """The distances between all points of the query and of the outline, flat."""
    for cell in range(POINTS * POINTS):
        costs[cell] = 0
    for c in range(0, len(query), 3):
        for i in range(POINTS):
            x, y, z = query[c, i], query[c + 1, i], query[c + 2, i]
            for j in range(POINTS):
                u, v, w = x - outline[c, j], y - outline[c + 1, j], z - outline[c + 2, j]
                costs[i * POINTS + j] += u * u + v * v + w * w
    for cell in range(POINTS * POINTS):
        costs[cell] = np.sqrt(costs[cell])


@kernel
def _accumulated(query: Array, outlines: Array) -> Array:
    """The cumulative costs of warping each of a batch of outlines onto the query, and the reverse.

    Indices are unsigned, because Numba's test for negative ones keeps loops from vectorising.
    """
    costs = np.empty(POINTS * POINTS, np.float32)
    totals = np.empty((POINTS, 2 * _BATCH * _WAY), np.float32)
    for i in range(POINTS):
        for way in range(2 * _BATCH):
            for k in range(_PAD):
                totals[i, way * _WAY + k] = _FAR
    for n in range(len(outlines)):
        _fill_costs(query, outlines[n], costs)
        onto, reverse = np.uint64(2 * n * _WAY + _PAD), np.uint64((2 * n + 1) * _WAY + _PAD)
        for i in range(POINTS):
            for j in range(POINTS):
                totals[i, onto + np.uint64(j)] = costs[i * POINTS + j]
        for j in range(POINTS):
            for i in range(POINTS):
                totals[j, reverse + np.uint64(i)] = costs[i * POINTS + j]
        for j in range(POINTS):
            totals[0, onto + np.uint64(j)] += _SKIP * np.float32(j)
            totals[0, reverse + np.uint64(j)] += _SKIP * np.float32(j)
    for i in range(POINTS - 1):
        for k in range(2 * len(outlines) * _WAY - _PAD):
            bent = min(totals[i, k], totals[i, k + 2]) + _BEND
            totals[i + 1, k + _PAD] += min(totals[i, k + 1], bent)
    return totals


@kernel
def _cheapest_end(totals: Array, way: int) -> tuple[int, float]:
    end, least = 0, _FAR
    for j in range(POINTS):
        total = totals[POINTS - 1, way * _WAY + _PAD + j] + _SKIP * np.float32(POINTS - 1 - j)
        if total < least:
            end, least = j, total
    return end, float(least)


@kernel
def distances_to(query: Array, outlines: Array) -> Array:
    """The mean cost a point to each outline, averaged over warping either onto the other."""
    distances = np.empty(len(outlines))
    for n in range(len(outlines)):
        way = 2 * (n % _BATCH)
        if not way:
            totals = _accumulated(query, outlines[n : n + _BATCH])
        both = _cheapest_end(totals, way)[1] + _cheapest_end(totals, way + 1)[1]
        distances[n] = both / (2 * POINTS)
    return distances


@kernel
def warped_onto(query: Array, outlines: Array) -> Array:
    """The outlines, warped to follow the query point by point."""
    warped = np.empty(outlines.shape, np.float32)
    for n in range(len(outlines)):
        way = 2 * (n % _BATCH)
        if not way:
            totals = _accumulated(query, outlines[n : n + _BATCH])
        j, _ = _cheapest_end(totals, way)
        for i in range(POINTS - 1, -1, -1):
            for c in range(len(query)):
                warped[n, c, i] = outlines[n, c, j]
            k = way * _WAY + j
            leap, step, stay = totals[i - 1, k], totals[i - 1, k + 1], totals[i - 1, k + 2]
            if step <= min(leap, stay) + _BEND:
                j -= 1
            elif leap < stay:
                j -= 2
    return warped


@kernel
def residuals(query: Array, outlines: Array) -> tuple[float, float, float, float]:
    """What is left between the query and the mean of the outlines, once they are warped onto it.

    Logarithms of RMS lengths: in position, in heading, in turn, and of all three where it peaks.
    """
    warped, channels = warped_onto(query, outlines), len(query) // 3
    squares, along = np.zeros(4), np.zeros(POINTS, np.float32)
    row, share = np.empty(POINTS, np.float32), np.float32(1 / len(warped))
    for c in range(len(query)):
        for i in range(POINTS):
            row[i] = query[c, i]
        for n in range(len(warped)):
            for i in range(POINTS):
                row[i] -= share * warped[n, c, i]
        total = np.float32(0)
        for i in range(POINTS):
            along[i] += row[i] * row[i]
            total += row[i] * row[i]
        squares[c // channels] += total / POINTS
    window = 0.0
    for i in range(POINTS):
        window += along[i] - (along[i - _PEAK_POINTS] if i >= _PEAK_POINTS else 0.0)
        squares[3] = max(squares[3], window / _PEAK_POINTS)
    for k in range(4):
        squares[k] = np.log(np.sqrt(squares[k]) + _RESIDUAL_FLOOR)
    return squares[0], squares[1], squares[2], squares[3]


@kernel
def sketches_of(outlines: Array) -> Array:
    """Positions and headings at half the points: (outlines, 2 * channels, SKETCH_POINTS)."""
    sketches = np.empty((len(outlines), outlines.shape[1] * 2 // 3, SKETCH_POINTS), np.float32)
    for n in range(len(sketches)):
        for c in range(sketches.shape[1]):
            for i in range(SKETCH_POINTS):
                sketches[n, c, i] = (outlines[n, c, 2 * i] + outlines[n, c, 2 * i + 1]) / 2
    return sketches


@kernel
def sketch_of(outline: Array) -> Array:
    return np.asarray(sketches_of(outline.reshape(1, len(outline), POINTS))[0])


@kernel
def sketch_costs(sketch: Array, blocks: Array) -> Array:
    """Mean squared cost of a banded warp to each sketch of (blocks, rows, SKETCH_POINTS * LANES).

    A band of a row is then one flat loop, which takes in the first six rows of the sketch too.
    """
    out = np.empty(len(blocks) * LANES, np.float32)
    totals = np.empty((2, (SKETCH_POINTS + _PAD) * LANES), np.float32)  # two rows, used in turn
    one, two = np.uint64(LANES), np.uint64(2 * LANES)
    # A 2-D sketch has four rows, so its last two are read again, with no weight.
    fifth, weight = min(4, len(sketch) - 2), np.float32(len(sketch) > 4)
    for b in range(len(blocks)):
        for k in range(totals.shape[1]):
            totals[0, k] = totals[1, k] = _FAR
        for lane in range(LANES):
            totals[0, LANES + lane] = 0
        for i in range(SKETCH_POINTS):
            old, new = i & 1, ~i & 1
            first = np.uint64(LANES * max(0, i - _SKETCH_BAND))
            last = np.uint64(LANES * min(SKETCH_POINTS, i + _SKETCH_BAND + 1))
            for k in range(first, first + one):  # the cell that the band has left
                totals[new, k + one] = _FAR
            x, y, z, w = sketch[0, i], sketch[1, i], sketch[2, i], sketch[3, i]
            p, q = sketch[fifth, i], sketch[fifth + 1, i]
            for k in range(first, last):
                bent = min(totals[old, k], totals[old, k + two]) + _SKETCH_BEND
                u, v = x - blocks[b, 0, k], y - blocks[b, 1, k]
                s, t = z - blocks[b, 2, k], w - blocks[b, 3, k]
                g, h = p - blocks[b, fifth, k], q - blocks[b, fifth + 1, k]
                cost = u * u + v * v + s * s + t * t + weight * (g * g + h * h)
                totals[new, k + two] = min(totals[old, k + one], bent) + cost
            for c in range(6, len(sketch), 2):
                x, y = sketch[c, i], sketch[c + 1, i]
                for k in range(first, last):
                    u, v = x - blocks[b, c, k], y - blocks[b, c + 1, k]
                    totals[new, k + two] += u * u + v * v
        for lane in range(LANES):
            out[b * LANES + lane] = totals[SKETCH_POINTS & 1, lane - LANES] / SKETCH_POINTS
    return out
