"""Outlines: the shape of a span of the path, without its place, size and pace.

An outline is (channels, points) float32: evenly spaced along the path, centred, and with a radius
of gyration of 1. That radius, before scaling, is the span's size.
"""

from typing import Any

import numpy as np

from trajsig_ros.recognition.spotting.samples import RATE
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.outliers import distance

Record = Any  # one row of a structured array

POINTS = 32
HARMONICS = 10  # cosine terms a channel in a sketch

# `first` and `last` are frames. `length` is the path's length over its size: 3.5 for a line.
SPAN = np.dtype([("first", "i8"), ("last", "i8"), ("size", "f8"), ("length", "f8")])

_DEAD_BAND = 0.03  # of a span's reach; tremor and sensor noise within it add no length
_MOST_FRAMES = 80  # of a span; more add nothing to an outline
_FEWEST_FRAMES = 4
_GROWTH = 1.08  # from one span's duration to the next
_FRESH = round(0.2 * RATE)  # frames of rest after which a span has been searched already
_BAND = 5  # points by which DTW may shift one outline along another
_DIRECTION_WEIGHT = 0.5  # of the squared difference in direction, against that in position
_COSINES = np.asarray(
    np.cos(np.pi * np.outer(np.arange(1, HARMONICS + 1), np.arange(0.5, POINTS)) / POINTS)
    * np.sqrt(2)
    / POINTS,
    np.float32,
)


@kernel
def last_within(path: Array, centre: int, direction: int, radius: float) -> int:
    """The last frame, going one way from `centre`, before the path is `radius` away from it."""
    i = centre
    while 0 <= i + direction < len(path) and distance(path, centre, i + direction) <= radius:
        i += direction
    return i


@kernel
def reach_of(path: Array) -> float:
    """The farthest that the path is from its last point."""
    farthest = 0.0
    for i in range(len(path)):
        farthest = max(farthest, distance(path, i, len(path) - 1))
    return farthest


@kernel
def _follow(path: Array, first: int, radius: float, track: Array) -> int:
    """Pass `path[first:]` through a dead band, into rows of (channels..., frame, length so far)."""
    last, channels = len(path) - 1, path.shape[1]
    stride = (last - first) // _MOST_FRAMES + 1
    for c in range(channels):
        track[0, c] = path[first, c]
    track[0, channels], track[0, channels + 1], count = first, 0.0, 1
    for i in range(first + (last - first) % stride, last + 1, stride):
        squared = 0.0
        for c in range(channels):
            squared += (path[i, c] - track[count - 1, c]) ** 2
        if squared > radius**2:
            away = np.sqrt(squared)
            for c in range(channels):
                before = track[count - 1, c]
                track[count, c] = before + (1 - radius / away) * (path[i, c] - before)
            track[count, channels] = i
            track[count, channels + 1] = track[count - 1, channels + 1] + away - radius
            count += 1
    return count


@kernel
def _describe(
    path: Array, first: int, reach: float, track: Array, outline: Array, frames: Array, span: Record
) -> bool:
    """Fill in the outline of `path[first:]`, the frame of each of its points, and its SPAN."""
    radius, (channels, points) = _DEAD_BAND * reach, outline.shape
    span["first"] = last_within(path, first, 1, radius)
    span["last"] = last_within(path, len(path) - 1, -1, radius)
    count = _follow(path, first, radius, track)
    length = track[count - 1, channels + 1]
    if not length > 0 or span["last"] <= span["first"]:
        return False
    track[0, channels], after = span["first"], 1
    for i in range(points):
        along = length * i / (points - 1)
        while after < count - 1 and track[after, channels + 1] < along:
            after += 1
        a, b = after - 1, after
        share = (along - track[a, channels + 1]) / (
            track[b, channels + 1] - track[a, channels + 1] + 1e-300
        )
        for c in range(channels):
            outline[c, i] = (
                track[a, c] - track[0, c] + share * (track[b, c] - track[a, c])
            ) / length
        frame = track[a, channels] + share * (track[b, channels] - track[a, channels])
        frames[i] = min(max(frame, span["first"]), span["last"])
    squared = np.float32(0)
    for c in range(channels):
        mean = np.float32(0)
        for i in range(points):
            mean += outline[c, i]
        for i in range(points):
            outline[c, i] -= mean / np.float32(points)
            squared += outline[c, i] * outline[c, i]
    size = np.sqrt(squared / points)
    if not size > 1e-4:
        return False
    for c in range(channels):
        for i in range(points):
            outline[c, i] *= np.float32(1 / size)
    span["size"], span["length"] = size * length, 1 / size
    return True


@kernel
def whole_outline(path: Array, points: int) -> tuple[Array, Array, Array]:
    """The whole path's outline, the frames of its points, and its SPAN; none if it has no shape."""
    outlines = np.empty((1, path.shape[1], points), np.float32)
    frames, spans = np.empty((1, points), np.float32), np.zeros(1, SPAN)
    track = np.empty((_MOST_FRAMES + 2, path.shape[1] + 2))
    count = int(_describe(path, 0, reach_of(path), track, outlines[0], frames[0], spans[0]))
    return outlines[:count], frames[:count], spans[:count]


@kernel
def spans_until_now(path: Array, longest: int, least_reach: float) -> tuple[Array, Array, Array]:
    """As `whole_outline`, for spans that end with the path and start ever earlier.

    None lasts more than `longest` frames, stays within `least_reach`, or ends in a long rest.
    """
    last = len(path) - 1
    room = int(np.log(longest) / np.log(_GROWTH)) + 2
    outlines = np.empty((room, path.shape[1], POINTS), np.float32)
    frames, spans = np.empty((room, POINTS), np.float32), np.zeros(room, SPAN)
    track = np.empty((_MOST_FRAMES + 2, path.shape[1] + 2))
    lately = reach_of(path[max(last - _FRESH, 0) :])
    count, taken, reach, due = 0, last, 0.0, float(_FEWEST_FRAMES)
    for first in range(last - 1, max(last - longest, 0) - 1, -1):
        reach = max(reach, distance(path, first, last))
        if count == room or lately < _DEAD_BAND * reach:
            break
        moved = distance(path, first, taken) > _DEAD_BAND * reach / 2
        if (last - first >= due or first == 0) and moved and reach > least_reach:
            count += _describe(
                path, first, reach, track, outlines[count], frames[count], spans[count]
            )
            taken, due = first, (last - first) * _GROWTH - 0.5
    return outlines[:count], frames[:count], spans[:count]


@kernel
def cosine_terms(outline: Array, length: float, any_pose: bool) -> Array:
    """A few numbers whose Euclidean distances come near those of `warping_table`, for a shortlist.

    They are cosine terms, weighted to stand for both position and direction. With `any_pose` they
    are the dot products of those terms, which no rotation changes.
    """
    channels = len(outline)
    terms = np.empty(HARMONICS * channels, np.float32)
    for k in range(HARMONICS):
        weight = np.sqrt(1 + _DIRECTION_WEIGHT * (np.pi * (k + 1) / length) ** 2)
        for c in range(channels):
            total = np.float32(0)
            for i in range(POINTS):
                total += _COSINES[k, i] * outline[c, i]
            terms[k * channels + c] = weight * total
    if not any_pose:
        return terms
    products, count = np.zeros(HARMONICS * (HARMONICS + 1) // 2, np.float32), 0
    for j in range(HARMONICS):
        for k in range(j + 1):
            for c in range(channels):
                products[count] += terms[j * channels + c] * terms[k * channels + c]
            count += 1
    return products


@kernel
def with_directions(outline: Array) -> Array:
    """The outline's rows, and then as many of its weighted unit direction: what DTW compares."""
    channels = len(outline)
    rows = np.empty((2 * channels, POINTS), np.float32)
    for i in range(POINTS):
        before, after, squared = max(i - 1, 0), min(i + 1, POINTS - 1), 1e-12
        for c in range(channels):
            squared += (outline[c, after] - outline[c, before]) ** 2
        scale = np.sqrt(_DIRECTION_WEIGHT / squared)
        for c in range(channels):
            rows[c, i] = outline[c, i]
            rows[channels + c, i] = scale * (outline[c, after] - outline[c, before])
    return rows


@kernel
def warping_table(a: Array, b: Array) -> Array:
    """The table of least summed costs in banded DTW; entry (i, j) ends at a[i - 1] and b[j - 1]."""
    table = np.full((POINTS + 1, POINTS + 1), np.float32(1e9), np.float32)
    table[0, 0] = 0
    costs = np.empty(POINTS, np.float32)
    for i in range(POINTS):
        for j in range(POINTS):
            costs[j] = 0
        for c in range(len(a)):
            for j in range(POINTS):
                difference = a[c, i] - b[c, j]
                costs[j] += difference * difference
        left = np.float32(1e9)
        for j in range(max(i - _BAND, 0), min(i + _BAND + 1, POINTS)):
            left = costs[j] + min(left, min(table[i, j], table[i, j + 1]))
            table[i + 1, j + 1] = left
    return table


@kernel
def warped_distance(a: Array, b: Array) -> float:
    """Between two results of `with_directions`: about 0.3 for two takes of one gesture."""
    return float(np.sqrt(warping_table(a, b)[POINTS, POINTS] / POINTS))


@kernel
def leading_channel(outline: Array, dimension: int) -> int:
    """The first of the (at most three) channels of the point that moves most."""
    best, most = 0, -1.0
    for marker in range(0, len(outline), dimension):
        for first in range(marker, marker + dimension, 3):
            energy = 0.0
            for c in range(first, min(first + 3, marker + dimension)):
                for i in range(outline.shape[1]):
                    energy += outline[c, i] ** 2
            if energy > most:
                best, most = first, energy
    return best
