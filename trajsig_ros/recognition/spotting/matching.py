"""Match the spans that end now with the templates. This only proposes; the network judges.

The constants were chosen by trial, so that nearly every true stroke is among few proposals.
"""

from typing import Any, NamedTuple

import numpy as np

from trajsig_ros.descriptors.rotations import best_rotations
from trajsig_ros.recognition.spotting.outlines import (
    POINTS,
    Record,
    cosine_terms,
    spans_until_now,
    warped_distance,
    with_directions,
)
from trajsig_ros.recognition.spotting.samples import RATE, EvenPath
from trajsig_ros.recognition.spotting.templates import TemplateArrays
from trajsig_ros.trajectory.arrays import Array, kernel

MATCH = np.dtype(
    [
        ("found", "f8"),  # the time of the search that found it
        ("start", "f8"),
        ("end", "f8"),
        ("template", "i8"),
        ("label", "i8"),
        ("share", "f8"),  # of the gesture that it would be; under 1 for a prefix
        ("size", "f8"),
        ("length", "f8"),
        ("distance", "f8"),  # by DTW
        ("cost", "f8"),  # the distance, and a little for an unlike size or duration
    ]
)

_KEPT = 512  # matches, which is three seconds' worth or more
_SMALLEST = 0.12  # of a template's size
_FARTHEST, _FARTHEST_SKETCH = 0.85, 1.25  # distances
# For whole gestures, late prefixes and early ones: the least share, how many templates get DTW,
# how many of those may be of one class, and how many classes are reported.
_KINDS = ((1.0, 10, 3, 4), (0.5, 4, 1, 4), (0.0, 2, 1, 2))


class Matches(NamedTuple):
    """A ring of the latest matches, each with its span's outline in the template's pose."""

    table: Array  # MATCH
    rows: Array
    paces: Array
    rotations: Array
    cursor: Array  # (1,): the next place to write to


def no_matches(channels: int, dimension: int) -> Matches:
    table = np.zeros(_KEPT, MATCH)
    table["found"] = table["start"] = table["end"] = -np.inf
    rows = np.empty((_KEPT, 2 * channels, POINTS), np.float32)
    paces, turned = np.empty((_KEPT, POINTS), np.float32), min(dimension, 3)
    return Matches(table, rows, paces, np.empty((_KEPT, turned, turned)), np.zeros(1, np.int64))


@kernel
def _mismatch(log_size_ratio: Any, log_duration_ratio: Any) -> Any:
    """What is added to a distance. Any part of a line fits a line, so larger spans are favoured."""
    larger: Any = min(max(log_size_ratio, np.float32(-2)), np.float32(0.7))
    mistimed: Any = max(abs(log_duration_ratio) - np.float32(0.7), np.float32(0))
    return np.float32(0.1) * (mistimed - larger)


@kernel
def _shortlist(outlines: Array, spans: Array, templates: TemplateArrays) -> tuple[Array, Array]:
    """For each template, the span with the nearest sketch, and its cost."""
    count = len(templates.traits)
    log_sizes, log_frames = np.empty(count, np.float32), np.zeros(count, np.float32)
    timed = np.zeros(count, np.float32)
    for t in range(count):
        log_sizes[t] = np.log(np.float32(templates.traits[t]["size"]))
        if templates.traits[t]["seconds"] > 0:
            log_frames[t], timed[t] = np.log(np.float32(templates.traits[t]["seconds"] * RATE)), 1
    costs, nearest = np.full(count, np.float32(9), np.float32), np.zeros(count, np.int32)
    squared, sketches = np.empty(count, np.float32), templates.sketches
    for s in range(len(spans)):
        sketch = cosine_terms(outlines[s], spans[s]["length"], templates.any_pose)
        for t in range(count):
            squared[t] = 0
        for k in range(len(sketch)):
            term = sketch[k]
            for t in range(count):
                squared[t] += (term - sketches[k, t]) * (term - sketches[k, t])
        size = np.float32(np.log(spans[s]["size"]))
        frames = np.float32(np.log(spans[s]["last"] - spans[s]["first"]))
        for t in range(count):
            ratio = size - log_sizes[t]
            cost = np.sqrt(squared[t]) + _mismatch(ratio, timed[t] * (frames - log_frames[t]))
            better = (cost < costs[t]) & (ratio > np.float32(np.log(_SMALLEST)))
            nearest[t] = np.int32(s) if better else nearest[t]
            costs[t] = cost if better else costs[t]
    return costs, nearest


@kernel
def _posed(outline: Array, templates: TemplateArrays, t: int) -> tuple[Array, Array]:
    """The outline with its directions, turned onto the template if any pose will do."""
    turned = min(templates.dimension, 3)
    rotation = np.zeros((1, turned, turned))
    if not templates.any_pose:
        for a in range(turned):
            rotation[0, a, a] = 1
        return with_directions(outline), rotation[0]
    for row in range(len(outline)):
        a = row % turned
        for b in range(turned):
            for i in range(POINTS):
                rotation[0, a, b] += outline[row, i] * templates.rows[t, row - a + b, i] / POINTS
    best = best_rotations(rotation)[0][0]
    posed = np.zeros(outline.shape, np.float32)
    for row in range(len(outline)):
        a = row % turned
        for b in range(turned):
            for i in range(POINTS):
                posed[row - a + b, i] += outline[row, i] * best[a, b]
    return with_directions(posed), best


@kernel
def _compare(
    outline: Array, span: Record, templates: TemplateArrays, t: int
) -> tuple[float, float]:
    """The cost and the distance of one span against one template."""
    template = templates.traits[t]
    distance = warped_distance(_posed(outline, templates, t)[0], templates.rows[t])
    seconds = (span["last"] - span["first"]) / RATE
    slower = np.log(seconds / template["seconds"]) if template["seconds"] > 0 else 0.0
    larger = np.log(span["size"] / template["size"])
    return distance + _mismatch(np.float32(larger), np.float32(slower)), distance


@kernel
def _best_of_kind(costs: Array, traits: Array, kind: int) -> Array:
    """The templates of one of the _KINDS that deserve DTW."""
    least, wanted, a_class, _ = _KINDS[kind]
    most = _KINDS[kind - 1][0] if kind else 2.0
    chosen, ranks, count = np.empty(len(costs), np.int64), np.empty(len(costs)), 0
    for t in range(len(costs)):
        if costs[t] < _FARTHEST_SKETCH and least <= traits[t]["share"] < most:
            # An intricate shape fits less often by chance, so it goes first.
            chosen[count], ranks[count] = t, costs[t] - 0.02 * min(traits[t]["length"], 15.0)
            count += 1
    best, taken = np.empty(wanted, np.int64), 0
    while taken < wanted and count and ranks[:count].min() < np.inf:
        n = ranks[:count].argmin()
        best[taken], ranks[n], label, same = chosen[n], np.inf, traits[chosen[n]]["label"], 0
        taken += 1
        for j in range(taken):
            same += traits[best[j]]["label"] == label
        if same == a_class:
            for j in range(count):
                if traits[chosen[j]]["label"] == label:
                    ranks[j] = np.inf
    return best[:taken]


@kernel
def _refined(outlines: Array, spans: Array, s: int, templates: TemplateArrays, t: int) -> int:
    """The span from `s` on, in either direction, at which the cost stops falling."""
    best, least = s, _compare(outlines[s], spans[s], templates, t)[0]
    for step in (1, -1):
        while 0 <= best + step < len(spans):
            cost = _compare(outlines[best + step], spans[best + step], templates, t)[0]
            if cost >= least:
                break
            best, least = best + step, cost
        if best != s:
            break
    return best


@kernel
def add_matches(
    path: EvenPath, templates: TemplateArrays, smallest: float, longest: float, matches: Matches
) -> Array:
    """Add the best match of a few classes to the ring. Returns their places, whole ones first."""
    outlines, frames, spans = spans_until_now(
        path.points, int(longest * RATE), 2 * _SMALLEST * smallest
    )
    places, count = np.empty(16, np.int64), 0
    if not len(spans):
        return places[:0]
    costs, nearest = _shortlist(outlines, spans, templates)
    origin = path.now - (len(path.points) - 1) / RATE
    for kind in range(len(_KINDS)):
        best = _best_of_kind(costs, templates.traits, kind)
        ranks = np.full(len(best), np.inf)
        for n, t in enumerate(best):
            cost, distance = _compare(outlines[nearest[t]], spans[nearest[t]], templates, t)
            if distance < _FARTHEST:
                ranks[n] = cost - 0.02 * min(templates.traits[t]["length"], 15.0)
        for _ in range(_KINDS[kind][3]):
            if not len(best) or ranks.min() == np.inf:
                break
            t = best[ranks.argmin()]
            template = templates.traits[t]
            for n in range(len(best)):
                if templates.traits[best[n]]["label"] == template["label"]:
                    ranks[n] = np.inf
            s = int(nearest[t])
            if kind == 0:
                s = _refined(outlines, spans, s, templates, t)
            place = places[count] = matches.cursor[0]
            matches.cursor[0], count = (place + 1) % _KEPT, count + 1
            match, span = matches.table[place], spans[s]
            match["found"], match["template"] = path.now, t
            match["start"], match["end"] = (
                origin + span["first"] / RATE,
                origin + span["last"] / RATE,
            )
            match["label"], match["share"] = template["label"], template["share"]
            match["size"], match["length"] = span["size"], span["length"]
            match["cost"], match["distance"] = _compare(outlines[s], span, templates, t)
            _store(matches, place, outlines[s], frames[s], span, templates, t)
    return places[:count]


@kernel
def _store(
    matches: Matches,
    place: int,
    outline: Array,
    frames: Array,
    span: Record,
    templates: TemplateArrays,
    t: int,
) -> None:
    rows, rotation = _posed(outline, templates, t)
    for i in range(POINTS):
        matches.paces[place, i] = (frames[i] - span["first"]) / (span["last"] - span["first"])
        for c in range(len(rows)):
            matches.rows[place, c, i] = rows[c, i]
    for a in range(len(rotation)):
        for b in range(len(rotation)):
            matches.rotations[place, a, b] = rotation[a, b]
