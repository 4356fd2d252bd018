"""`method="signature"`: Wu & Li's signature, compared by dynamic time warping."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.curves import evenly, refuse_still, travel
from trajsig_ros.descriptors.signature import approximate_signature
from trajsig_ros.descriptors.signature_scales import SIGNATURE_STEPS, multiscale_signature
from trajsig_ros.descriptors.warping import (
    NO_SKIP,
    TERMS,
    PackedSeries,
    Warping,
    check_rows,
    packed_series,
    printed_terms,
    warp,
    warped_distances,
)
from trajsig_ros.errors import InputError
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.resampling import arc_lengths
from trajsig_ros.trajectory.stroke import Stroke, stroke_from

__all__ = ["warping_between"]


_ROWS = SIGNATURE_STEPS + 1
_FINE = 65  # points of the even stroke from which parts are hidden; set by judgement
# Chosen by trial on the sets of benchmarks/accuracy.py:
_HIDDEN_SHARES = (0.15, 0.3, 0.45)  # of an example
_HIDDEN_PLACES = (0.0, 0.25, 0.5, 0.75, 1.0)  # from the stroke's start to its end
_HIDDEN_PRICE = 0.3  # for each share hidden, so that a whole gesture beats part of another
_SKIP = 0.4  # for each further row of an example that open-ended warping leaves out

_LITERAL_BORDER = 0.2  # eq. 30, for each point and marker, where one gesture becomes another
# Set by judgement:
_THICKNESS = 1e-5  # a stroke this thin beside its width is planar, even in single precision


def _occlusions() -> list[Array]:
    """The points that stay visible, for each part that may be hidden."""
    visible = []
    for share, place in product(_HIDDEN_SHARES, _HIDDEN_PLACES):
        hidden = round(share * _FINE)
        start = round(place * (_FINE - hidden))
        visible.append(np.r_[:start, start + hidden : _FINE])
    return visible


class Signature:
    """The signature at three spacings, with the Euclidean distance as the cost.

    Its unit is the stroke's length, which an occlusion changes. So for partial matching the whole
    stroke's signature is followed by those of its occluded versions, and warping is open-ended.
    """

    def __init__(self, settings: DescriptionSettings) -> None:
        partial = settings.signature_matching == "partial"
        self._occlusions = _occlusions() if partial else []
        self._prices = _HIDDEN_PRICE * (1 - np.array([_FINE, *map(len, self._occlusions)]) / _FINE)
        self._skip = _SKIP if partial else NO_SKIP

    def describe(self, stroke: Stroke) -> Array:
        fine = evenly(stroke.points, _FINE)
        versions = [fine, *(fine[visible] for visible in self._occlusions)]
        return np.vstack([multiscale_signature(version) for version in versions])

    def stack(self, descriptions: Sequence[Array]) -> PackedSeries:
        return packed_series(np.reshape(descriptions, (-1, _ROWS, descriptions[0].shape[1])))

    def distances(self, description: Array, templates: PackedSeries) -> Array:
        return np.asarray(self._by_version(description, templates).min(axis=1))

    def warping(self, query: Stroke, template: Stroke) -> Warping:
        """What `distances` measures for one pair, with a path in the strokes' own samples."""
        rows, versions = self.describe(query)[:_ROWS], self.describe(template)
        distances = self._by_version(rows, self.stack([versions]))[0]
        best = int(distances.argmin())
        shares = (
            warp(rows, versions[best * _ROWS :][:_ROWS], skip=self._skip).path / SIGNATURE_STEPS
        )
        if best:
            visible = self._occlusions[best - 1]
            seen = Stroke(evenly(template.points, _FINE)[visible])
            shares[:, 1] = visible[_samples_at(seen, shares[:, 1])] / (_FINE - 1)
        path = [_samples_at(query, shares[:, 0]), _samples_at(template, shares[:, 1])]
        return Warping(float(distances[best]), np.column_stack(path))

    def _by_version(self, description: Array, templates: PackedSeries) -> Array:
        totals = warped_distances(description[:_ROWS], templates, skip=self._skip)
        return np.asarray(totals.reshape(-1, len(self._prices)) / _ROWS + self._prices)


class LiteralSignature:
    """Eq. 12 at every sample of each marker, with eq. 30 as the cost."""

    def __init__(self, settings: DescriptionSettings) -> None:
        self._skip = 0.0 if settings.signature_matching == "partial" else NO_SKIP

    def describe(self, stroke: Stroke) -> Array:
        refuse_still(stroke.points)
        check_rows(len(stroke.points))
        # Eq. 30 divides by a size that is 0 on a line: take one radian in the stroke as the least.
        least = 1 / arc_lengths(stroke.channels)[-1]
        markers = stroke.points.transpose(1, 0, 2)
        return np.hstack([printed_terms(_own_signature(marker), least) for marker in markers])

    def stack(self, descriptions: Sequence[Array]) -> PackedSeries:
        return packed_series(descriptions)

    def distances(self, description: Array, templates: PackedSeries) -> Array:
        totals = warped_distances(description, templates, printed=True, skip=self._skip)
        return totals / (description.size / TERMS * _LITERAL_BORDER)


def warping_between(query: ArrayLike, template: ArrayLike, partial: bool = False) -> Warping:
    """How the default signature pairs the points of two (n, d) or (n, markers, d) strokes.

    The path indexes the given points. The distance is the method's: under 1 for one gesture.
    """
    first, second = stroke_from(query), stroke_from(template)
    shapes = first.points.shape[1:], second.points.shape[1:]
    if shapes[0] != shapes[1]:
        raise InputError(f"the strokes' (markers, dimension) differ: {shapes[0]} and {shapes[1]}")
    settings = DescriptionSettings(signature_matching="partial" if partial else "whole")
    return Signature(settings).warping(first, second)


def _own_signature(points: Array) -> Array:
    """A planar curve gets the 2-D signature of section 2.1, or eq. 30 would find all alike."""
    signature = approximate_signature(points, literal=True)
    extents = np.linalg.svd(points - points[0], compute_uv=False)
    return signature[:, :2] if extents[-1] <= _THICKNESS * extents[0] else signature


def _samples_at(stroke: Stroke, shares: Array) -> Array:
    """The samples nearest to shares of the way along a stroke."""
    gone = travel(stroke.channels)
    samples = np.interp(shares * gone[-1], gone, np.arange(len(gone)))
    return np.where(shares > 0, np.rint(samples), 0).astype(int)
