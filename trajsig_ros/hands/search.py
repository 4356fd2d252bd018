"""Where and when to look for new hands.

The palm detector costs as much as following several hands, and sees a palm only if it spans about
a twentieth of its window. So it is run on windows of three sizes, where the image has changed.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from trajsig_ros.hands.crops import Crop
from trajsig_ros.trajectory.arrays import Array

__all__ = ["PalmSearch"]

# The detector finds palms of 10 to 80 of its 192 pixels, so these sizes overlap well.
_WINDOWS = (1.0, 0.4, 0.16)  # shares of the image's long side
_SMALLEST_WINDOW = 80  # pixels; a smaller one only magnifies blur
_CELLS, _CELL = 40, 4  # cells along the long side, and samples along a cell
_NOISE = 12  # grey levels of change that a dim camera makes by itself
# The rest were chosen by trial on the clips of benchmarks/hand_tracking.py.
_MOTION_MEMORY = 0.15  # seconds
_OLDEST = 1.0  # seconds without a search, beyond which a place gets no more urgent
_WORTH = 0.15  # the priority, in root grey levels times seconds, that earns a search
_ARM = 2.0  # crop sides around a tracked hand in which motion is probably its arm
_ARM_WEIGHT = 0.3
_RATE_ALONE, _RATE_A_HAND = 10.0, 2.5  # searches a second with no hand in view, and for each hand
_BURST = 3.0  # searches that can be saved up
_IDLE = 1.5  # seconds between searches while nothing moves


class PalmSearch:
    """Chooses the palm detector's windows in images of one size. Times are in seconds."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._cell = max(size) / _CELLS
        self._grid = tuple(max(1, round(side / self._cell)) for side in size)
        sides = {max(share * max(size), min(_SMALLEST_WINDOW, max(size))) for share in _WINDOWS}
        self._sides = sorted(sides, reverse=True)
        self._motion = np.zeros(self._grid[::-1], np.float32)
        self._moved_at = np.full(self._motion.shape, -np.inf)
        self._searched_at = np.full((len(sides), *self._motion.shape), -np.inf)
        self._thumbnail: Array | None = None
        self._time = self._last_search = -math.inf
        self._allowance = _BURST
        self._sweep = [self._window(0, 0.0, 0.0), *self._tiles(min(1, len(sides) - 1))]
        self._swept = 0

    def windows(
        self, time: float, pixels: Array, hands: Sequence[Crop], missing: Sequence[Crop]
    ) -> list[Crop]:
        """What to search in this frame, given the hands that are followed and those just lost."""
        first, elapsed = self._thumbnail is None, time - self._time
        self._watch(time, pixels)
        if first:  # a hand that is already there need never move
            self._last_search = time
            return list(self._sweep)
        rate = _RATE_A_HAND * len(hands) or _RATE_ALONE
        self._allowance = min(self._allowance + rate * elapsed, _BURST)
        if self._allowance < 1:
            return []
        window = self._most_changed(hands, missing)
        if window is None and time - self._last_search >= _IDLE:
            window = self._sweep[self._swept % len(self._sweep)]
            self._swept += 1
        if window is None:
            return []
        self._allowance -= 1
        self._last_search = time
        return [window]

    def _watch(self, time: float, pixels: Array) -> None:
        columns, rows = self._grid
        thumbnail = cv2.resize(pixels, (_CELL * columns, _CELL * rows))
        if self._thumbnail is not None:
            change = cv2.cvtColor(cv2.absdiff(thumbnail, self._thumbnail), cv2.COLOR_BGR2GRAY)
            change = cv2.threshold(change, _NOISE, 0, cv2.THRESH_TOZERO)[1]
            self._motion *= math.exp((self._time - time) / _MOTION_MEMORY)
            if cv2.countNonZero(change):
                motion = cv2.resize(change, (columns, rows), interpolation=cv2.INTER_AREA)
                np.maximum(self._motion, motion, out=self._motion)
                self._moved_at[motion > 0] = time
        self._thumbnail, self._time = thumbnail, time

    def _most_changed(self, hands: Sequence[Crop], missing: Sequence[Crop]) -> Crop | None:
        weight = np.sqrt(np.abs(cv2.blur(self._motion, (3, 3))))
        for hand in hands:
            weight[self._cells_of(hand, 2 * _ARM)] *= _ARM_WEIGHT
        for hand in hands:
            weight[self._cells_of(hand, 1.0)] = 0
        waited = np.minimum(self._time - self._searched_at, _OLDEST)
        priority = weight * waited * (self._moved_at > self._searched_at)
        for hand in missing:
            level = int(np.argmin([abs(math.log(side / hand.side / 4)) for side in self._sides]))
            place = (level, *self._cells_of(hand, 0.0))
            priority[place] = np.maximum(priority[place], 5 * waited[place])
        level, row, column = np.unravel_index(priority.argmax(), priority.shape)
        if priority[level, row, column] < _WORTH:
            return None
        window = self._window(int(level), (column + 0.5) * self._cell, (row + 0.5) * self._cell)
        self._searched_at[level][self._cells_of(window, 0.8 if level else 1.0)] = self._time
        self._searched_at[level, row, column] = self._time
        return window

    def _cells_of(self, crop: Crop, scale: float) -> tuple[slice, slice]:
        """The rows and columns under a crop that is scaled about its centre, or the nearest."""
        reach = scale * crop.side / 2
        rows, columns = (
            slice(
                min(max(int((middle - reach) / self._cell), 0), count - 1),
                max(int((middle + reach) / self._cell) + 1, 1),
            )
            for middle, count in zip((crop.y, crop.x), self._motion.shape, strict=True)
        )
        return rows, columns

    def _window(self, level: int, x: float, y: float) -> Crop:
        """The window nearest to (x, y) that wastes little of itself outside the image."""
        side = self._sides[level]
        x, y = (
            min(max(middle, 0.4 * side), length - 0.4 * side) if side < length else length / 2
            for middle, length in zip((x, y), self._size, strict=True)
        )
        return Crop(float(x), float(y), side)

    def _tiles(self, level: int) -> list[Crop]:
        """Windows that cover the image, and overlap enough to hold any hand of their scale."""
        side = self._sides[level]
        xs, ys = (
            np.linspace(side / 2, length - side / 2, math.ceil(length / side / 0.8))
            for length in self._size
        )
        return [self._window(level, x, y) for y in ys for x in xs]
