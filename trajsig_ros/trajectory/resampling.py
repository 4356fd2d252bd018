"""Put samples on an even grid of arc length or of time."""

import numpy as np

from trajsig_ros.trajectory.arrays import Array, kernel

_SPARSE = 0.06  # seconds between two samples: cameras of 15 Hz and slower
_MOST_PIECES = 4  # into which such a step is cut; enough for 5 Hz


@kernel
def arc_lengths(channels: Array) -> Array:
    """Distance along the (n, c) polyline to each of its points."""
    lengths = np.zeros(len(channels))
    for i in range(1, len(channels)):
        squared = 0.0
        for c in range(channels.shape[1]):
            squared += (channels[i, c] - channels[i - 1, c]) ** 2
        lengths[i] = lengths[i - 1] + np.sqrt(squared)
    return lengths


@kernel
def resampled(channels: Array, progress: Array, count: int) -> Array:
    """`count` points of the (n, c) polyline, evenly spaced in the never-falling `progress`."""
    out = np.empty((count, channels.shape[1]))
    step = (progress[-1] - progress[0]) / (count - 1)
    after = 1
    for i in range(count):
        target = progress[0] + i * step
        while after < len(progress) - 1 and progress[after] < target:
            after += 1
        width = progress[after] - progress[after - 1]
        share = (target - progress[after - 1]) / width if width > 0 else 0.0
        for c in range(channels.shape[1]):
            out[i, c] = (1 - share) * channels[after - 1, c] + share * channels[after, c]
    return out


def by_arc_length(channels: Array, count: int) -> Array:
    return resampled(channels, arc_lengths(channels), count)


@kernel
def is_sparse(times: Array) -> bool:
    """Whether the samples lie so far apart that straight lines between them lose the shape."""
    return bool(times[-1] - times[0] > _SPARSE * len(times))


@kernel
def filled_in(path: Array, times: Array) -> tuple[Array, Array]:
    """The path with samples added along a cubic wherever they are sparse, and its times."""
    last = len(path) - 1
    points = np.empty((last * _MOST_PIECES + 1, path.shape[1]))
    moments = np.empty(len(points))
    count = 0
    for i in range(last + 1):
        before, j, after = max(i - 1, 0), min(i + 1, last), min(i + 2, last)
        step = times[j] - times[i]
        pieces = min(int(step / _SPARSE) + 1, _MOST_PIECES)
        for piece in range(pieces):
            u = piece / pieces
            moments[count] = times[i] + u * step
            for c in range(path.shape[1]):
                points[count, c] = path[i, c]
                if piece:
                    leaving = (path[j, c] - path[before, c]) / (times[j] - times[before])
                    arriving = (path[after, c] - path[i, c]) / (times[after] - times[i])
                    points[count, c] += u * u * (3 - 2 * u) * (path[j, c] - path[i, c])
                    points[count, c] += u * (1 - u) * step * ((1 - u) * leaving - u * arriving)
            count += 1
    return points[:count], moments[:count]
