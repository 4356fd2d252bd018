"""What the network is told about a match: its shape and fit, its context, and its rivals.

Lengths are relative to the span's or the template's size, so the unit does not matter. Shapes and
contexts are those of the point that moves most, mirrored so that a gesture and its mirror image
look the same. A change here needs new weights.
"""

import numpy as np

from trajsig_ros.recognition.spotting.matching import Matches
from trajsig_ros.recognition.spotting.outlines import POINTS, Record, warping_table
from trajsig_ros.recognition.spotting.samples import RATE, EvenPath
from trajsig_ros.recognition.spotting.templates import TemplateArrays
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.outliers import distance

# Frames before the span's start and after its end, at which the path is looked at.
_BEFORE = np.array([2, 4, 6, 9, 12, 16, 21, 27, 34, 43, 54, 67, 82, 100])
_AFTER = np.array([1, 2, 4, 6, 8, 11, 14, 18, 24])
LOOK_BACK, LOOK_AHEAD = _BEFORE[-1] / RATE, _AFTER[-1] / RATE  # seconds

_SHOWN = POINTS // 2  # points of an outline
_SHAPE, _FIT, _TRAITS, _RIVALS = 5 * _SHOWN, 2 * _SHOWN + 5, 25, 7 * 6
FEATURES = 2 * _SHAPE + _FIT + _TRAITS + 5 * (len(_BEFORE) + len(_AFTER)) + _RIVALS
TRAITS = slice(2 * _SHAPE + _FIT, 2 * _SHAPE + _FIT + _TRAITS)  # fit, size, pace and the like
TEMPLATE_START = _SHAPE  # x of the template's first point, in sizes
TEMPLATE_LENGTH = TRAITS.start + 10  # the logarithm of the template's length over 6 sizes


@kernel
def _squashed(value: float) -> float:
    return float(value / np.sqrt(1 + abs(value)))


@kernel
def _log_ratio(a: float, b: float) -> float:
    return float(min(max(np.log(a / b), -3.0), 3.0))


@kernel
def _shape(out: Array, rows: Array, paces: Array, lead: int, width: int, mirror: float) -> None:
    """Position, turning and time spent, at every second point."""
    channels = len(rows) // 2
    for n in range(_SHOWN):
        i, k = 2 * n, 5 * n
        for a in range(width):
            out[k + a] = (rows[lead + a, i] + rows[lead + a, i + 1]) / 2 * (1.0 if a else mirror)
        before, after, turn = max(i - 1, 0), min(i + 2, POINTS - 1), 0.0
        for c in range(channels, 2 * channels):
            turn += (rows[c, after] - rows[c, before]) ** 2
        out[k + 3] = np.sqrt(turn)
        if paces[-1] > 0:
            out[k + 4] = np.log(np.float32(0.2 + (paces[after] - paces[before]) * POINTS / 3))


@kernel
def _fit(out: Array, seen: Array, taught: Array, lead: int, width: int) -> None:
    """Along the DTW path: the error and the shift at each place, and how the axes agree."""
    table, sums = warping_table(seen, taught), np.zeros((3, 3))
    i = j = POINTS
    while i > 0 and j > 0:
        before = min(table[i - 1, j - 1], min(table[i - 1, j], table[i, j - 1]))
        out[(i - 1) // 2] += (table[i, j] - before) / 2
        out[_SHOWN + (i - 1) // 2] = (j - i) / 4
        for a in range(width):
            x, y = seen[lead + a, i - 1], taught[lead + a, j - 1]
            sums[a, 0] += x * x
            sums[a, 1] += y * y
            sums[a, 2] += x * y
        if before == table[i - 1, j - 1]:
            i, j = i - 1, j - 1
        elif before == table[i - 1, j]:
            i -= 1
        else:
            j -= 1
    for n in range(_SHOWN):
        out[n] = 2 * np.sqrt(max(out[n], 0.0))
    unexplained = 0.0
    for a in range(3):
        out[2 * _SHOWN + a] = np.log((sums[a, 0] + 0.5) / (sums[a, 1] + 0.5)) / 2
        left = max(sums[a, 0] - max(sums[a, 2], 0.0) ** 2 / (sums[a, 1] + 1e-3), 0.0) / POINTS
        unexplained += left * (a < 2)
    out[2 * _SHOWN + 3] = np.log(np.sqrt(unexplained) + 0.03) + 2
    out[2 * _SHOWN + 4] = np.log(np.sqrt(left) + 0.03) + 2


@kernel
def _context(
    out: Array, path: Array, ends: tuple[int, int], lags: Array, axes: Array, lead: int, size: float
) -> None:
    """Where the hand is at lags beyond ends[0], its speed, and its distance from ends[1].

    Beyond the path's own ends it is taken to rest.
    """
    origin, other = ends
    direction, at = 1 if origin > other else -1, origin
    for n in range(len(lags)):
        frame, travelled = min(max(origin + direction * lags[n], 0), len(path) - 1), 0.0
        frames = max(abs(frame - at), 1)
        while at != frame:
            step = direction * min(2, abs(frame - at))
            travelled += distance(path, at, at + step)
            at += step
        for b in range(len(axes)):
            offset = 0.0
            for a in range(len(axes)):
                offset += (path[frame, lead + a] - path[origin, lead + a]) * axes[a, b]
            out[5 * n + b] = _squashed(offset / size)
        out[5 * n + 3] = np.log(np.float32(1 + travelled / size * RATE / frames))
        out[5 * n + 4] = _squashed(distance(path, frame, other) / size)


@kernel
def _traits(
    out: Array, path: EvenPath, first: int, last: int, match: Record, taught: Record
) -> None:
    seconds, size = match["end"] - match["start"], match["size"]
    out[0], out[1] = 4 * match["distance"], np.log(match["distance"] + 0.05) + 1
    out[2], out[3] = _log_ratio(size, taught["size"]), _log_ratio(size, taught["class_size"])
    out[4], out[5] = _log_ratio(size, taught["library_size"]), np.log(seconds)
    if taught["seconds"] > 0:
        out[6], out[7], out[8] = 1.0, _log_ratio(seconds, taught["seconds"]), out[2] - out[5]
        out[8] += np.log(taught["seconds"])
    out[9], out[10] = _log_ratio(match["length"], 6.0), _log_ratio(taught["length"], 6.0)
    out[11], out[12] = 4 * taught["class_spread"], np.log(min(taught["class_count"], 8.0))
    out[13], out[14] = taught["untrimmed"] - taught["variant"], 4 * (1 - taught["share"])
    fastest = jitter = gap = 0.0
    for i in range(first, last):
        fastest = max(fastest, distance(path.points, i, i + 1))
        jitter, gap = jitter + path.jitter[i], max(gap, path.gaps[i + 1])
    out[15] = np.log(1 + fastest * RATE / size) - 2
    out[16] = np.log(0.005 + jitter / max(last - first, 1) / size) + 3
    out[17], out[18] = min(max(gap, 1 / RATE), 0.5) * 5, 2 * min(gap / seconds, 1.0)
    out[19] = min(first / RATE, 0.6) * 3  # little is known before the start of a track
    age = min(path.now - match["end"], LOOK_AHEAD)
    out[20], out[21] = 3 * age, 8 * min(age, 0.2)
    out[22] = min(path.gaps[-1], 0.5) * 5 if path.gaps[-1] > 0.05 else 0.0


@kernel
def _relation(match: Record, other: Record, now: float) -> int:
    """Which of seven kinds of rival another match is, or -1."""
    seconds, same = match["end"] - match["start"], other["label"] == match["label"]
    shared = min(match["end"], other["end"]) - max(match["start"], other["start"])
    lasts = other["end"] - other["start"]
    if other["share"] < 1:  # a gesture that is under way now, and that the match may be a part of
        if other["found"] < now or other["start"] > match["start"] + 0.4 * seconds:
            return -1
        return 0 if same else 1
    if shared < 0.3 * min(seconds, lasts):  # the gesture before, which the match may be undoing
        return 2 if -0.3 * seconds < match["start"] - other["end"] < 2.0 else -1
    if same:
        return 3
    if lasts < 0.7 * seconds:
        return 4
    return -1 if shared < 0.5 * seconds else 5 if lasts < 1.4 * seconds else 6


@kernel
def _rivals(out: Array, table: Array, place: int, now: float) -> None:
    """The best rival of each kind: how well it fits, and how it lies to the match."""
    match, best, least = table[place], np.full(7, -1), np.full(7, np.inf)
    for n in range(len(table)):
        other = table[n]
        if n != place and other["label"] >= 0 and other["end"] > match["start"] - 2.0:
            kind = _relation(match, other, now)
            rank = other["cost"] - 0.02 * min(other["length"], 15.0)
            if kind >= 0 and rank < least[kind]:
                best[kind], least[kind] = n, rank
    for kind in range(7):
        if best[kind] >= 0:
            other, k = table[best[kind]], 6 * kind
            out[k] = np.log(1.05 / (other["distance"] + 0.05))
            out[k + 1] = 3 * (match["cost"] - other["cost"])
            out[k + 2] = _log_ratio(other["size"], match["size"])
            out[k + 3] = _log_ratio(other["length"], 3.0)
            out[k + 4] = _squashed(2 * (other["start"] - match["start"]))
            out[k + 5] = 2 * other["share"]
            if kind >= 2:
                since = match["start"] if kind == 2 else match["end"]
                out[k + 5] = _squashed(3 * (other["end"] - since))


@kernel
def features_of(
    path: EvenPath, templates: TemplateArrays, matches: Matches, places: Array
) -> Array:
    """(len(places), FEATURES) float32, for these matches as things stand at the path's end."""
    features = np.zeros((len(places), FEATURES), np.float32)
    newest, channels = len(path.points) - 1, path.points.shape[1]
    for n, place in enumerate(places):
        match, out = matches.table[place], features[n]
        t = match["template"]
        taught, rows, lead = templates.traits[t], templates.rows[t], templates.traits[t]["lead"]
        width = min(3, templates.dimension - lead % templates.dimension)
        handedness = 0.0  # any sum will do that is seldom near 0 for the usual shapes
        for i in range(POINTS):
            handedness += rows[lead, i] * (i - 0.4 * POINTS) * (1 + rows[lead + width // 2, i] / 3)
        mirror = 1.0 if handedness >= 0 else -1.0
        axes = matches.rotations[place, :width, :width].copy()
        for a in range(width):
            axes[a, 0] *= mirror
        last = max(newest - round((path.now - match["end"]) * RATE), 1)
        first = min(max(newest - round((path.now - match["start"]) * RATE), 0), last - 1)

        _shape(out, matches.rows[place], matches.paces[place], lead, width, mirror)
        _shape(out[_SHAPE:], rows, templates.paces[t], lead, width, mirror)
        k = 2 * _SHAPE
        _fit(out[k:], matches.rows[place], rows, lead, width)
        k += _FIT
        _traits(out[k:], path, first, last, match, taught)
        out[k + _TRAITS - 2], out[k + _TRAITS - 1] = templates.dimension == 2, channels > 3
        k += _TRAITS
        _context(out[k:], path.points, (first, last), _BEFORE, axes, lead, match["size"])
        k += 5 * len(_BEFORE)
        _context(out[k:], path.points, (last, first), _AFTER, axes, lead, match["size"])
        _rivals(out[k + 5 * len(_AFTER) :], matches.table, place, path.now)
    return features
