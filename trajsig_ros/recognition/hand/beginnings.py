"""Know a motion by its beginning: for an early guess, and to wait for a longer gesture."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from trajsig_ros.recognition.hand.encoder import CODES
from trajsig_ros.recognition.hand.frames import total_speed
from trajsig_ros.recognition.hand.motions import motions_from
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
_SHARES = np.linspace(0.1, 1, 10)  # of how far the hand changes in the whole motion


class Beginning(NamedTuple):
    likeness: float
    motion: int  # which of those that were compared
    label: str
    share: float


class Beginnings:
    """The first tenth, two tenths and so on up to the whole, of a few examples of each gesture."""

    def __init__(self, examples: Mapping[str, Sequence[Array]]) -> None:
        """The examples are frames."""
        codes, labels = [], []
        for label, own in examples.items():
            for frames in own:
                done = np.cumsum(total_speed(frames))
                ends = np.searchsorted(done, _SHARES * done[-1]) + 2
                codes += [motions_from(frames[:end])[0, CODES] for end in ends]
                labels += [label] * len(ends)
        self._codes, self._labels = np.transpose(codes), np.array(labels, object)
        self._shares = np.resize(_SHARES, len(labels))

    def nearest(self, motions: Array, shares: tuple[float, float], without: str = "") -> Beginning:
        """The best fit of any motion to a beginning in a range of shares, but for one label's."""
        likeness = motions[:, CODES] @ self._codes / 2
        outside = (self._shares < shares[0] - 1e-9) | (self._shares > shares[1] + 1e-9)
        likeness[:, outside | (self._labels == without)] = -1
        motion, best = divmod(int(likeness.argmax()), likeness.shape[1])
        share = float(self._shares[best])
        return Beginning(float(likeness[motion, best]), motion, self._labels[best], share)
