"""What the spotter looks for: the outlines of a few examples a class, whole and as prefixes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trajsig_ros.recognition.shapes import is_plain
from trajsig_ros.recognition.spotting.outlines import (
    POINTS,
    cosine_terms,
    leading_channel,
    warped_distance,
    whole_outline,
    with_directions,
)
from trajsig_ros.recognition.spotting.samples import RATE, channel_weights, even_path, stroke_times
from trajsig_ros.recognition.spotting.trimming import trim
from trajsig_ros.recognition.spotting.variants import variants_of
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.outliers import distance
from trajsig_ros.trajectory.stroke import Stroke

LONGEST = 40.0  # seconds that a stroke may last in a stream
# The label of a taught gesture in a wrong pose. It becomes a refusal, which can be corrected.
MISPOSED = ""

TEMPLATE = np.dtype(
    [
        ("label", "i8"),  # an index into TemplateSet.labels; -1 for MISPOSED
        ("share", "f8"),  # of the example's length; under 1 for a prefix
        ("size", "f8"),
        ("length", "f8"),
        ("seconds", "f8"),  # 0 if the example has no times
        ("lead", "i8"),  # the first channel of the point that moves most
        ("untrimmed", "f8"),  # 1 for a take with its rise and drop
        ("variant", "f8"),  # 1 for one of `variants_of` the example
        ("class_size", "f8"),  # the median size in its class
        ("class_spread", "f8"),  # the median distance from one template to the nearest other
        ("class_count", "f8"),  # examples that were picked
        ("library_size", "f8"),  # the median of all class sizes
    ]
)

_SHARES = np.array([1.0, 0.88, 0.77, 0.66, 0.55, 0.45, 0.35, 0.25])
_BUDGET = 160  # examples, shared among the classes; it bounds the time that a search takes
_A_CLASS = (2, 16)  # examples, whatever the budget
_NEGATIVES = 48  # examples; they have no common shape
_MOST_COMPARED = 64  # examples of a class, from which its templates are picked
_NEWEST = 0.25  # of a class's templates are its latest examples, so that a correction counts
_TRIMMED = 0.85  # of a take's length; with less left, the whole take is a template too
_RISE = 0.3  # of a stroke's extent: how far from it, and below its middle, the arm rests
_ALIKE, _SAME = 0.3, 0.15  # the distances between two takes of one gesture, and between copies
_ROUGH = 3.0  # the most by which sketches overstate such a distance, in the benchmarks' libraries
_SLOWEST = 2.5  # times the duration of the longest example
_AT_LEAST = 8.0  # seconds that a stroke may last, however brisk the examples


class TemplateArrays(NamedTuple):
    """One row a template."""

    traits: Array  # TEMPLATE
    rows: Array  # (templates, 2 * channels, POINTS), from `with_directions`
    paces: Array  # (templates, POINTS): the share of the duration that has passed at each point
    sketches: Array  # (terms, templates)
    dimension: int
    any_pose: bool


class _ExampleTemplates(NamedTuple):
    """The templates of one example, the whole stroke first. It has none if it does not move."""

    stroke: Stroke
    traits: Array
    rows: Array
    paces: Array
    sketches: Array


class TemplateSet:
    """The templates of a library that has examples. `labels` has None for the negative ones.

    With `any_pose` they are for a search in every rotation. `shapes_only` leaves out lines and
    circles, which in another pose are other gestures. What `earlier` has worked out is reused.
    """

    def __init__(
        self,
        examples: Sequence[tuple[str | None, Stroke]],
        any_pose: bool = False,
        shapes_only: bool = False,
        earlier: "TemplateSet | None" = None,
    ) -> None:
        markers, dimension = examples[0][1].points.shape[1:]
        self.weights = channel_weights(markers, dimension, any_pose)
        self._any_pose, self._shapes_only = any_pose, shapes_only
        self._described: dict[int, _ExampleTemplates] = {}
        self._picks: dict[tuple[int, ...], tuple[list[int], float]] = {}
        classes: dict[str | None, list[Stroke]] = {}
        for label, stroke in examples:
            classes.setdefault(label, []).append(stroke)
        self.labels = [*classes, MISPOSED]
        quota = int(np.clip(_BUDGET // len(classes), *_A_CLASS))
        picked, traits = [], []
        for number, (label, strokes) in enumerate(classes.items()):
            chosen, spread = self._pick(strokes, _NEGATIVES if label is None else quota, earlier)
            if chosen:
                own = np.concatenate([example.traits for example in chosen])
                own["label"] = np.where(own["label"] < 0, -1, number)
                own["class_spread"], own["class_count"] = spread, len(chosen)
                own["class_size"] = np.median([example.traits[0]["size"] for example in chosen])
                picked += chosen
                traits.append(own)
        self.arrays: TemplateArrays | None = None
        self.smallest, self.longest = 0.0, _AT_LEAST
        if picked:
            table = np.concatenate(traits)
            table["library_size"] = np.median([own["class_size"][0] for own in traits])
            rows, paces, sketches = (np.concatenate([e[n] for e in picked]) for n in (2, 3, 4))
            kept = _worth_keeping(table, rows, sketches)
            table, rows, paces, sketches = table[kept], rows[kept], paces[kept], sketches[kept]
            self.arrays = TemplateArrays(table, rows, paces, sketches.T.copy(), dimension, any_pose)
            self.smallest = float(table["size"][table["share"] == 1].min())
            self.longest = float(np.clip(_SLOWEST * table["seconds"].max(), _AT_LEAST, LONGEST))

    def _pick(
        self, strokes: list[Stroke], quota: int, earlier: "TemplateSet | None"
    ) -> tuple[list[_ExampleTemplates], float]:
        """The examples that stand for a class, and how far apart they lie."""
        newest = int(np.ceil(_NEWEST * quota))
        if len(strokes) > _MOST_COMPARED:
            # A stride that is a power of two keeps most of the sample when one example is added.
            stride = 2 ** int(np.ceil(np.log2(len(strokes) / _MOST_COMPARED)))
            strokes = strokes[:-newest:stride] + strokes[-newest:]
        known, known_picks = (earlier._described, earlier._picks) if earlier else ({}, {})
        for stroke in strokes:  # each entry holds its stroke, so the id is not given out again
            self._described[id(stroke)] = known.get(id(stroke)) or self._describe(stroke)
        usable = [one for stroke in strokes if len((one := self._described[id(stroke)]).traits)]
        key = (quota, *(id(example.stroke) for example in usable))
        self._picks[key] = known_picks.get(key) or _medoids(usable, quota, newest)
        numbers, spread = self._picks[key]
        return [usable[n] for n in numbers], spread

    def _describe(self, stroke: Stroke) -> _ExampleTemplates:
        first, last, _ = trim(stroke)
        channels, times = np.ascontiguousarray(stroke.channels), stroke_times(stroke)
        first, last = _without_rise_and_drop(stroke, first, last)
        cut = slice(first, last + 1)
        paths = [even_path(channels[cut], times[cut], self.weights).points]
        if (first, last) != (0, len(times) - 1):
            paths.append(even_path(channels, times, self.weights).points)
        parts = [_templates_of(path, stroke.dimension, self._any_pose) for path in paths]
        parts = [part for part in parts if len(part[0])] or parts[:1]
        if len(parts) == 2:
            trimmed, whole = (part[0][0]["size"] * part[0][0]["length"] for part in parts)
            parts[1][0]["untrimmed"] = 1
            parts = parts[: 1 + int(trimmed < _TRIMMED * whole)]
        alike, misposed = variants_of(paths[0], stroke.dimension)
        for variant in alike:
            parts.append(_templates_of(variant, stroke.dimension, self._any_pose))
            parts[-1][0]["variant"] = 1
        for variant in () if self._any_pose else misposed:
            traits, rows, paces, sketches = _templates_of(variant, stroke.dimension, False)
            traits["variant"], traits["label"] = 1, -1
            parts.append((traits[:1], rows[:1], paces[:1], sketches[:1]))  # without prefixes
        arrays = [np.concatenate(column) for column in zip(*parts, strict=True)]
        if stroke.times is None:
            arrays[0]["seconds"], arrays[2][:] = 0, 0
        if self._shapes_only and len(arrays[0]) and is_plain(channels[cut]):
            arrays = [array[:0] for array in arrays]
        return _ExampleTemplates(stroke, *arrays)


def _without_rise_and_drop(take: Stroke, first: int, last: int) -> tuple[int, int]:
    """The trimmed span if the arm rises to it from below and ends there again; else all of it.

    The trimmer may take a part of an intricate stroke for all of it, and that part would fire.
    """
    marker = np.ptp(take.points, axis=0).max(axis=1).argmax()
    down = take.points[:, marker, 1]
    inner = down[first : last + 1]
    extent = np.ptp(take.points[first : last + 1, marker], axis=0).max()
    low = max(inner.max() - 0.05 * extent, np.median(inner) + _RISE * extent)
    rise = np.linalg.norm(take.points[first, marker] - take.points[0, marker])
    from_rest = min(down[0], down[-1]) > low and rise > _RISE * extent
    return (first, last) if from_rest else (0, len(down) - 1)


@kernel
def _worth_keeping(traits: Array, rows: Array, sketches: Array) -> Array:
    """All templates but the variants that their class has already, or that another class has too.

    Two knocks are a variant of four, but not if they are taught as a gesture of their own.
    """
    kept = np.ones(len(traits), np.bool_)
    wholes = [n for n, template in enumerate(traits) if template["share"] == 1]
    for n in range(len(traits)):
        if traits[n]["share"] < 1:  # a prefix follows its whole
            kept[n] = kept[n - 1]
        elif traits[n]["variant"]:
            for k in wholes:
                own = traits[k]["label"] == traits[n]["label"]
                rival = not own and traits[k]["label"] >= 0
                counts = rival or (own and (not traits[k]["variant"] or (k < n and kept[k])))
                limit = _SAME if own else _ALIKE
                near = counts and distance(sketches, n, k) < _ROUGH * limit
                if near and warped_distance(rows[n], rows[k]) < limit:
                    kept[n] = False
                    break
    return kept


def _medoids(examples: list[_ExampleTemplates], quota: int, newest: int) -> tuple[list[int], float]:
    """The newest examples and those that bring the rest nearest to one, and their spread."""
    count = len(examples)
    if count < 2:
        return list(range(count)), 0.0
    distances = _all_distances(np.array([example.rows[0] for example in examples]))
    picked = list(range(count if count <= quota else newest))
    picked = [count - 1 - n for n in picked]
    while len(picked) < min(quota, count):
        totals = np.minimum(distances, distances[picked].min(axis=0)).sum(axis=1)
        totals[picked] = np.inf
        picked.append(int(totals.argmin()))
    among = distances[np.ix_(picked, picked)] + np.diag(np.full(len(picked), np.inf))
    return sorted(picked), float(np.median(among.min(axis=1)))


@kernel
def _all_distances(rows: Array) -> Array:
    distances = np.zeros((len(rows), len(rows)))
    for i in range(len(rows)):
        for j in range(i):
            distances[i, j] = distances[j, i] = warped_distance(rows[i], rows[j])
    return distances


@kernel
def _templates_of(path: Array, dimension: int, any_pose: bool) -> tuple[Array, Array, Array, Array]:
    """Traits, rows, paces and sketches of the path and of its prefixes."""
    room, channels = len(_SHARES), path.shape[1]
    traits, paces = np.zeros(room, TEMPLATE), np.zeros((room, POINTS), np.float32)
    rows = np.zeros((room, 2 * channels, POINTS), np.float32)
    terms = len(cosine_terms(rows[0, :channels], 1.0, any_pose))
    sketches = np.zeros((room, terms), np.float32)
    _, ends, whole = whole_outline(path, POINTS)
    count = 0
    for share in _SHARES[: room * len(whole)]:
        frames = len(path) if share == 1 else int(ends[0, round(share * (POINTS - 1))] + 1.5)
        outlines, moments, spans = whole_outline(path[:frames], POINTS)
        if len(spans):
            span, one = spans[0], traits[count]
            one["share"], one["size"], one["length"] = share, span["size"], span["length"]
            one["seconds"] = (span["last"] - span["first"]) / RATE
            one["lead"] = leading_channel(outlines[0], dimension)
            directed = with_directions(outlines[0])
            sketch = cosine_terms(outlines[0], span["length"], any_pose)
            for i in range(POINTS):
                paces[count, i] = (moments[0, i] - span["first"]) / (span["last"] - span["first"])
                for c in range(2 * channels):
                    rows[count, c, i] = directed[c, i]
            for k in range(terms):
                sketches[count, k] = sketch[k]
            count += 1
    return traits[:count], rows[:count], paces[:count], sketches[:count]
