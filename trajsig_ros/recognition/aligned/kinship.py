"""How taught examples relate to each other: within their class, and under rotation."""

import numpy as np

from trajsig_ros.descriptors.aligned_dtw import distances_to
from trajsig_ros.descriptors.aligned_path import coordinates_of
from trajsig_ros.recognition.aligned.bank import Bank, facing
from trajsig_ros.recognition.aligned.column import Column
from trajsig_ros.recognition.rotations import best_poses
from trajsig_ros.recognition.shapes import is_plain, is_straight
from trajsig_ros.trajectory.arrays import Array

USUAL_SPREAD = 0.5  # between two examples of a class, until the library shows its own

_LEAST_SPREAD = 0.3  # copies and generated examples agree better than a person ever will
_MATES = 64  # the latest classmates, among which an example's nearest is sought
_DELEGATES = 240  # examples that are tried in every pose
_TWIN_SUSPECTS = 6
# The distance, after turning, within which another class is a twin:
_CLOSEST_TWIN = 0.33
_USUAL_TWIN = 0.42
_LOOSEST_TWIN = 0.48
_STRAIGHT_TWIN = 0.6
_TWIN_SLACK = 0.03  # beyond the library's spread
_TWIN_GAIN = 1.5  # how much nearer a rotation brings a twin


class Kinship:
    """Follows a bank; call `update` after each addition to it."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self._measured = Column()  # an example's distances to its nearest classmate, and its median
        self._twins: dict[int, bool] = {}
        self._plain: dict[int, bool] = {}
        self.spreads: Array = np.zeros(0)  # each example's distance to its nearest classmate
        self.usual_spread = self.usual_breadth = USUAL_SPREAD  # the library's means of the two
        self.repeats = 0  # examples that have a classmate
        self.delegates: Array = np.zeros(0, int)  # entries, fairly from all classes
        self.delegate_sketches: Array = np.zeros(0)

    def update(self) -> None:
        bank, first_new = self._bank, len(self._measured.rows)
        self._measured.extend(np.full((len(bank.paths) - first_new, 2), np.nan))
        for members in bank.members:
            if len(members) > 1 and members[-1] >= first_new:
                self._measure_spreads(np.array(members), first_new)
        known = np.isfinite(self._measured.rows[:, 0])
        self.repeats = int(known.sum())
        if self.repeats:
            means = np.exp(np.log(self._measured.rows[known]).mean(axis=0))
            self.usual_spread, self.usual_breadth = means.tolist()
        self.spreads = np.where(known, self._measured.rows[:, 0], self.usual_spread)
        quota = max(1, _DELEGATES // len(bank.members))
        self.delegates = bank.wholes.rows[[one for many in bank.members for one in many[:quota]]]
        self.delegate_sketches = bank.sketches.rows[self.delegates]
        self._twins.clear()

    def has_twin(self, example: int) -> bool:
        """Whether a rotation turns the example into another class, as it does a 6 into a 9."""
        if example not in self._twins:
            self._twins[example] = self._find_twin(example)
        return self._twins[example]

    def is_distinctive(self, example: int) -> bool:
        """Whether the example can be known in any pose, and so tells the viewpoint."""
        if example not in self._plain:
            self._plain[example] = is_plain(coordinates_of(self._bank.paths[example]))
        return not self._plain[example] and not self.has_twin(example)

    def _find_twin(self, example: int) -> bool:
        bank, entry = self._bank, self._bank.wholes.rows[example]
        costs = best_poses(bank.sketches.rows[entry], self.delegate_sketches, bank.dimension)[1]
        suspects = self.delegates[np.argsort(costs)]
        suspects = suspects[bank.classes.rows[suspects] != bank.classes.rows[entry]]
        outline, others = bank.outlines.rows[entry], bank.outlines.rows[suspects[:_TWIN_SUSPECTS]]
        if not len(others):
            return False
        turned = distances_to(outline, facing(outline, others, bank.dimension))
        in_view = distances_to(outline, others)
        twins = (turned < self._twin_distance(example)) & (in_view > _TWIN_GAIN * turned)
        return bool(twins.any())

    def _twin_distance(self, example: int) -> float:
        if is_straight(coordinates_of(self._bank.paths[example])):
            return _STRAIGHT_TWIN  # lines differ by their wobble alone
        if self._bank.pose_free:
            return _CLOSEST_TWIN  # here a twin is never accepted at all
        return min(self.usual_spread + _TWIN_SLACK, _LOOSEST_TWIN) if self.repeats else _USUAL_TWIN

    def _measure_spreads(self, members: Array, first_new: int) -> None:
        bank, mates = self._bank, members[-_MATES:]
        entries = bank.wholes.rows[mates]
        sketches = bank.sketches.rows[entries]
        for example in members[members >= min(first_new, mates[0])]:
            entry = bank.wholes.rows[example]
            if bank.pose_free:
                costs = best_poses(bank.sketches.rows[entry], sketches, bank.dimension)[1]
            else:
                costs = np.square(sketches - bank.sketches.rows[entry]).sum(axis=(1, 2))
            costs[mates == example] = np.inf
            order = np.argsort(costs)[: np.isfinite(costs).sum()]
            chosen = entries[[*order[:2], order[len(order) // 2]]]
            distances = bank.distances(bank.outlines.rows[entry], bank.outlines.rows[chosen])
            self._measured.rows[example] = np.maximum(
                (distances.min(), distances[-1]), _LEAST_SPREAD
            )
