"""The candidates of one track: matches that the network scores afresh as more motion follows."""

from typing import Any, NamedTuple

import numpy as np

from trajsig_ros.recognition.spotting.features import LOOK_BACK, features_of
from trajsig_ros.recognition.spotting.matching import Matches, add_matches, no_matches
from trajsig_ros.recognition.spotting.network import network
from trajsig_ros.recognition.spotting.samples import EvenPath, SampleBuffer, even_path
from trajsig_ros.recognition.spotting.templates import LONGEST, TemplateArrays, TemplateSet
from trajsig_ros.trajectory.arrays import Array, kernel

TICK = 0.06  # the least time between two searches, in seconds

_HOPELESS = -6.0  # log odds under which a candidate is not scored again
_A_CLASS = 4  # candidates that are kept
_Pieces = tuple[Any, Array, Any, Array, Any]


class Candidate(NamedTuple):
    """A span that may be a gesture, or its first `share`, with the log odds that it is."""

    logit: float
    label: str | None  # None if it is like a negative example; see also templates.MISPOSED
    start: float
    end: float
    share: float
    length: float  # of its path, over its size
    posed: bool  # it was turned to fit


class WindowSearch:
    """Searches the recent path with one set of templates, which must not be empty."""

    def __init__(self, templates: TemplateSet) -> None:
        assert templates.arrays is not None
        self.templates, self._arrays = templates, templates.arrays
        self.matches = no_matches(len(templates.weights), self._arrays.dimension)
        self._path: EvenPath | None = None
        self._open = self._latest = np.empty(0, np.int64)  # places in `matches`

    def propose(self, samples: SampleBuffer, now: float, view: Array | None = None) -> Array:
        """Match the spans that end `now`. `view` turns the samples as the examples were seen."""
        templates = self.templates
        points, times = samples.around(now - templates.longest - LOOK_BACK, now)
        if times[0] < now - 2 * LONGEST:  # the last sample before a long silence
            points, times = points[1:], times[1:]
        if view is not None:
            points = (points.reshape(-1, len(view)) @ view).reshape(points.shape)
        self._path = path = even_path(points, times, templates.weights)
        pieces = _pieces(path, self._arrays, self.matches)
        return _add_matches(*pieces, templates.smallest, templates.longest)

    def features(self, places: Array) -> Array:
        assert self._path is not None
        return _features_of(*_pieces(self._path, self._arrays, self.matches), places)

    def update(
        self, samples: SampleBuffer, now: float, view: Array | None, since: float
    ) -> list[Candidate]:
        """The whole candidates, best first. Those that ended before `since` appear a last time."""
        new = self.propose(samples, now, view)
        if len(new):
            self._latest = new
            whole = self.matches.table["share"][new] == 1
            self._open = np.concatenate([self._open, new[whole]])
        ranked, kept, labels = self._scored(self._open), [], []
        for candidate, place in ranked:
            labels.append(candidate.label)
            hopeful = candidate.logit > _HOPELESS and labels.count(candidate.label) <= _A_CLASS
            if hopeful and candidate.end > since:
                kept.append(place)
        self._open = np.array(kept, np.int64)
        return [candidate for candidate, _ in ranked]

    def under_way(self, since: float) -> list[Candidate]:
        """The last matches, whole or not, best first; none if they ended before `since`."""
        places = self._latest[self.matches.table["end"][self._latest] > since]
        return [candidate for candidate, _ in self._scored(places)]

    def _scored(self, places: Array) -> list[tuple[Candidate, int]]:
        if not len(places):
            return []
        logits = network("spotter")(self.features(places))[:, 0].tolist()
        labels, posed = self.templates.labels, self._arrays.any_pose
        rows = zip(logits, self.matches.table[places].tolist(), places.tolist(), strict=True)
        scored = [
            (Candidate(logit, labels[label], start, end, share, length, posed), place)
            for logit, (_, start, end, _, label, share, _, length, _, _), place in rows
        ]
        return sorted(scored, key=lambda pair: -pair[0].logit)


def _pieces(path: EvenPath, templates: TemplateArrays, matches: Matches) -> _Pieces:
    """Numba 0.57 leaks memory at each call that is given a long tuple, so short ones are passed."""
    return tuple(path), templates.traits, templates[1:], matches.table, matches[1:]


@kernel
def _add_matches(
    path: Any, traits: Array, rest: Any, table: Array, ring: Any, smallest: float, longest: float
) -> Array:
    templates, matches = TemplateArrays(traits, *rest), Matches(table, *ring)
    return add_matches(EvenPath(*path), templates, smallest, longest, matches)


@kernel
def _features_of(
    path: Any, traits: Array, rest: Any, table: Array, ring: Any, places: Array
) -> Array:
    templates, matches = TemplateArrays(traits, *rest), Matches(table, *ring)
    return features_of(EvenPath(*path), templates, matches, places)
