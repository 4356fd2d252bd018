"""What a class's examples have in common, whatever the order: a linear discriminant.

Warping compares a stroke with one example at a time. This model sees all examples of all classes,
so it learns which differences are only a matter of style. It works on an embedding: random waves
of the local shape, averaged along the outline (Rahimi & Recht's random features).
"""

from typing import Any

import numpy as np

from trajsig_ros.descriptors.aligned_outline import MEASURES, POINTS, POSITION_WEIGHT
from trajsig_ros.trajectory.arrays import Array, kernel

# All were chosen by trial on the sets of benchmarks/accuracy.py.
_WAVES = 160
_POSED_FREQUENCY = 0.9 / (2 * np.pi)  # cycles a unit of the local shape
_POSE_FREE_FREQUENCY = 1.3 / (2 * np.pi)
_MEASURE_WEIGHT = 0.4  # of size, length, duration and roughness, beside a wave
_PRODUCT_WEIGHT = 0.6  # of a scalar product, beside a length
_LAG = 2  # points between two headings that are compared
_LEAST_SHRINKAGE = 0.3  # the covariance is shrunk to a sphere by this + _PRIOR_EXAMPLES / repeats
_PRIOR_EXAMPLES = 170
_LEAST_VARIANCE = 1e-4  # of a feature; copies of one example must not make the model certain
_HALF_TRUSTED = 5  # repeats at which the misfits count half

_POSE_FREE_TRAITS = 9  # a marker

Projection = tuple[Any, ...]  # the waves, the whitening, the whitened class means, and the trust


@kernel
def _posed_traits(outline: Array) -> Array:
    """At each point: the position, the heading, and the heading a little later."""
    channels = len(outline) // 3
    traits = np.zeros(outline.shape, np.float32)
    for c in range(channels):
        for i in range(POINTS):
            traits[c, i] = outline[c, i] / POSITION_WEIGHT
            traits[channels + c, i] = outline[channels + c, i]
            if i + _LAG < POINTS:
                traits[2 * channels + c, i] = outline[channels + c, i + _LAG]
    return traits


@kernel
def _pose_free_traits(outline: Array, dimension: int) -> Array:
    """At each point, for each marker: lengths and scalar products, which no rotation changes."""
    channels = len(outline) // 3
    traits = np.zeros((channels // dimension, _POSE_FREE_TRAITS, POINTS), np.float32)
    for c in range(channels):
        marker, heading = c // dimension, channels + c
        for i in range(POINTS):
            position = outline[c, i] / POSITION_WEIGHT
            traits[marker, 0, i] += position**2
            traits[marker, 1, i] += outline[heading, i] ** 2
            traits[marker, 2, i] += outline[2 * channels + c, i] ** 2
            traits[marker, 3, i] += (outline[c, i] - outline[c, 0]) ** 2
            traits[marker, 4, i] += (outline[c, i] - outline[c, -1]) ** 2
            traits[marker, 5, i] += _PRODUCT_WEIGHT * position * outline[heading, i]
        for k in range(3):
            for i in range(POINTS - (_LAG << k)):
                later = outline[heading, i + (_LAG << k)]
                traits[marker, 6 + k, i] += _PRODUCT_WEIGHT * outline[heading, i] * later
    for marker in range(len(traits)):
        for k in range(5):
            for i in range(POINTS):
                traits[marker, k, i] = np.sqrt(traits[marker, k, i])
    return traits.reshape(-1, POINTS)


@kernel
def embedding_of(
    outline: Array, measures: Array, waves: Array, dimension: int, pose_free: bool
) -> Array:
    """Each wave's mean, then the measures. `waves` has rows of frequencies, then one of phases."""
    traits = _pose_free_traits(outline, dimension) if pose_free else _posed_traits(outline)
    out = np.zeros(_WAVES + MEASURES, np.float32)
    for m in range(0 if pose_free else MEASURES):
        out[_WAVES + m] = _MEASURE_WEIGHT * measures[m]
    cycles = np.empty(_WAVES, np.float32)
    for i in range(POINTS):
        for w in range(_WAVES):
            cycles[w] = waves[-1, w]
        for c in range(0, len(traits), 3):
            x, y, z = traits[c, i], traits[c + 1, i], traits[c + 2, i]
            for w in range(_WAVES):
                cycles[w] += x * waves[c, w] + y * waves[c + 1, w] + z * waves[c + 2, w]
        for w in range(_WAVES):
            # Close to a raised cosine, and unlike one it vectorises.
            offset = cycles[w] - np.floor(cycles[w]) - np.float32(0.5)
            bump = np.float32(1) - np.float32(4) * offset * offset
            out[w] += bump * bump * np.float32(1 / POINTS)
    return out


@kernel
def fill_misfits(embedding: Array, projection: Projection, out: Array) -> None:
    """Write the log of how much farther each class is than the nearest, given repeats.

    The product is written out, because BLAS would wake its threads for it at more cost than gain.
    """
    _, whitening, means, trust = projection
    if not trust:
        return
    white = np.zeros(len(embedding), np.float32)
    for a in range(len(embedding)):
        total = np.float32(0)
        for b in range(a + 1):  # the matrix is triangular
            total += whitening[a, b] * embedding[b]
        white[a] = total
    nearest = np.inf
    for n in range(len(means)):
        total = np.float32(0)
        for a in range(len(white)):
            total += (white[a] - means[n, a]) * (white[a] - means[n, a])
        out[n] = np.log(1 + total)
        nearest = min(nearest, out[n])
    for n in range(len(means)):
        out[n] = trust * (out[n] - nearest)


@kernel
def distance_to_mean(embedding: Array, sums: Array, counts: Array, number: int) -> float:
    """The logarithm of the plain, squared distance to a class."""
    total = 0.0
    for w in range(_WAVES):
        total += (embedding[w] - sums[number, w] / counts[number]) ** 2
    # A mean of few examples is itself that much off.
    return float(np.log((total / _WAVES + _LEAST_VARIANCE) / (1 + 1 / counts[number])))


def _waves(traits: int, frequency: float) -> Array:
    rng = np.random.default_rng(0)
    frequencies = rng.normal(0, frequency, (traits, _WAVES))
    return np.vstack([frequencies, rng.uniform(0, 1, _WAVES)]).astype(np.float32)


class Discriminant:
    """Keeps running sums, so one more example costs the same in a library of any size."""

    def __init__(self, dimension: int, markers: int, *, pose_free: bool) -> None:
        self._dimension, self._pose_free = dimension, pose_free
        if pose_free:
            waves = _waves(markers * _POSE_FREE_TRAITS, _POSE_FREE_FREQUENCY)
        else:
            waves = _waves(3 * markers * dimension, _POSED_FREQUENCY)
        width = _WAVES + MEASURES
        self.counts, self.sums = np.zeros(0), np.zeros((0, width))  # of each class's embeddings
        self._products = np.zeros((width, width))
        self.projection: Projection = (waves, *np.zeros((2, 0, width), np.float32), 0.0)

    def learn(self, outlines: Array, measures: Array, classes: Array) -> None:
        """Take in more examples; `classes` numbers their classes from 0, without gaps."""
        embeddings = np.array(list(map(self.embedding, outlines, measures)), np.float64)
        new_classes = max(0, classes.max() + 1 - len(self.counts))
        self.counts = np.pad(self.counts, (0, new_classes))
        self.sums = np.pad(self.sums, ((0, new_classes), (0, 0)))
        np.add.at(self.counts, classes, 1)
        np.add.at(self.sums, classes, embeddings)
        self._products += embeddings.T @ embeddings
        if repeats := float(self.counts.sum() - len(self.counts)):
            means = self.sums / self.counts[:, None]
            covariance = (self._products - self.sums.T @ means) / repeats
            variance = np.trace(covariance) / len(covariance) + _LEAST_VARIANCE
            shrinkage = variance * (_LEAST_SHRINKAGE + _PRIOR_EXAMPLES / repeats)
            root = np.linalg.cholesky(covariance + shrinkage * np.eye(len(covariance)))
            whitening = np.ascontiguousarray(np.linalg.inv(root), np.float32)
            white_means = (means @ whitening.T).astype(np.float32)
            trust = repeats / (repeats + _HALF_TRUSTED)
            self.projection = self.projection[0], whitening, white_means, trust

    def embedding(self, outline: Array, measures: Array) -> Array:
        return embedding_of(outline, measures, self.projection[0], self._dimension, self._pose_free)
