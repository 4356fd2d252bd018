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
_BEST_WINDOW = 4.0  # sides of a hand's crop, which makes its palm 18 pixels wide
_WIDE_WINDOW = 1.6  # of the long side, for a hand that fills the image
_CELLS, _CELL = 40, 4  # cells along the long side, and samples along a cell
_NOISE = 12  # grey levels of change that a dim camera makes by itself
# The rest were chosen by trial on the clips of benchmarks/hand_tracking.py.
_MOTION_MEMORY = 0.15  # seconds
_OLDEST = 0.4  # seconds without a search, beyond which a place gets no more urgent
_WORTH = 0.2  # the priority, in root grey levels times seconds, that earns a search
_ARM, _ARM_WEIGHT = 3.0, 0.5  # motion in a square of this many crop sides may be the hand's arm
_RATE_ALONE, _RATE_A_HAND = 12.0, 2.5  # searches a second: with no hand in view, and for each
_BURST = 5.0  # searches that can be saved up
_RESERVE = 1.5  # the factor by which each of those that is spent raises `_WORTH`
_LOST_PAUSE = 0.09  # seconds between searches for a hand that was just lost
_IDLE = 2.0  # seconds between searches while nothing moves


class PalmSearch:
    """Chooses the palm detector's windows in images of one size. Times are in seconds."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size, longest = size, max(size)
        self._cell = longest / _CELLS
        self._grid = tuple(max(1, round(side / self._cell)) for side in size)
        sides = {max(share * longest, min(_SMALLEST_WINDOW, longest)) for share in _WINDOWS}
        self._sides = np.array(sorted(sides, reverse=True))
        self._usual = 0  # the index of the side that suits the hands seen last
        self._motion = np.zeros(self._grid[::-1], np.float32)
        self._searched_at = np.full((len(sides), *self._motion.shape), -np.inf)
        self._used_at = np.full(len(sides), -np.inf)
        self._mirrored = [False] * len(sides)
        self._thumbnail: Array | None = None
        self._time = self._last_search = self._last_for_lost = -math.inf
        self._allowance = _BURST
        whole = self._window(longest, 0.0, 0.0)
        wide = whole._replace(side=_WIDE_WINDOW * longest)
        self._sweep = [whole, wide._replace(mirrored=True), *self._tiles(_WINDOWS[1] * longest)]
        self._swept = 0

    def window(
        self, time: float, pixels: Array, hands: Sequence[Crop], lost: Sequence[Crop]
    ) -> Crop | None:
        """What to search in this frame, given the hands that are followed and those just lost."""
        rate = _RATE_A_HAND * max(len(hands), 1.5) if hands else _RATE_ALONE
        self._allowance = min(self._allowance + rate * (time - self._time), _BURST)
        self._watch(time, pixels)
        if self._allowance < 1:
            return None
        window = self._around_lost(lost) or self._most_changed(hands) or self._next_of_sweep()
        if window:
            self._allowance -= 1
            self._last_search = time
        return window

    def _watch(self, time: float, pixels: Array) -> None:
        columns, rows = self._grid
        thumbnail = cv2.resize(pixels, (_CELL * columns, _CELL * rows))
        if self._thumbnail is not None:
            change = cv2.cvtColor(cv2.absdiff(thumbnail, self._thumbnail), cv2.COLOR_BGR2GRAY)
            change = cv2.threshold(change, _NOISE, 0, cv2.THRESH_TOZERO)[1]
            motion = cv2.resize(change, (columns, rows), interpolation=cv2.INTER_AREA)
            self._motion *= math.exp((self._time - time) / _MOTION_MEMORY)
            np.maximum(self._motion, motion, out=self._motion)
        self._thumbnail, self._time = thumbnail, time

    def _around_lost(self, lost: Sequence[Crop]) -> Crop | None:
        if not lost or self._time - self._last_for_lost < _LOST_PAUSE:
            return None
        self._last_for_lost = self._time
        self._turn = getattr(self, "_turn", 0) + 1
        hand = lost[self._turn % len(lost)]
        side = min(_BEST_WINDOW * hand.side, max(self._size))
        return self._window(side, hand.x, hand.y)._replace(mirrored=self._turn % 3 == 0)

    def _most_changed(self, hands: Sequence[Crop]) -> Crop | None:
        worth = _WORTH * _RESERVE ** (_BURST - self._allowance)
        if math.sqrt(self._motion.max()) * _OLDEST < worth:
            return None
        motion = self._motion.copy()
        for hand in hands:
            motion[self._cells_of(hand, _ARM)] *= _ARM_WEIGHT
            motion[self._cells_of(hand, 0.8)] = 0
            self._usual = int(np.abs(np.log(self._sides / hand.side / _BEST_WINDOW)).argmin())
        weight = np.sqrt(np.abs(cv2.blur(motion, (3, 3))))
        priority = weight * np.minimum(self._time - self._searched_at, _OLDEST)
        # The sizes take turns, and the one that suits the known hands gets more of them.
        waited = self._time - self._used_at
        waited[self._usual] *= 4 if hands else 2
        waited[priority.max(axis=(1, 2)) < worth] = -1
        level = int(waited.argmax())
        if waited[level] < 0:
            return None
        row, column = divmod(int(priority[level].argmax()), self._grid[0])
        x, y = (column + 0.5) * self._cell, (row + 0.5) * self._cell
        window = self._window(self._sides[level], x, y)
        self._searched_at[level][self._cells_of(window, 0.8 if level else 1.0)] = self._time
        self._searched_at[level, row, column] = self._used_at[level] = self._time
        self._mirrored[level] = not self._mirrored[level]
        return window._replace(mirrored=self._mirrored[level])

    def _next_of_sweep(self) -> Crop | None:
        """A hand that is already there need never move. The first round is quick."""
        rounds, index = divmod(self._swept, len(self._sweep))
        if self._allowance < _BURST - 1 or (rounds and self._time - self._last_search < _IDLE):
            return None
        self._swept += 1
        window = self._sweep[index]
        return window._replace(mirrored=window.mirrored != rounds % 2)

    def _cells_of(self, crop: Crop, scale: float) -> tuple[slice, slice]:
        """The rows and columns under a crop that is scaled about its centre."""
        reach = scale * crop.side / 2
        top, bottom, left, right = (
            max(round(edge / self._cell), 0)
            for edge in (crop.y - reach, crop.y + reach, crop.x - reach, crop.x + reach)
        )
        return slice(top, bottom), slice(left, right)

    def _window(self, side: float, x: float, y: float) -> Crop:
        """The window nearest to (x, y) that wastes little of itself outside the image."""
        x, y = (
            min(max(middle, 0.4 * side), length - 0.4 * side) if side < length else length / 2
            for middle, length in zip((x, y), self._size, strict=True)
        )
        return Crop(float(x), float(y), float(side))

    def _tiles(self, side: float) -> list[Crop]:
        """Windows that cover the image with some overlap, the middle ones first."""
        xs, ys = (
            np.linspace(side / 2, length - side / 2, math.ceil(length / side / 0.85))
            for length in self._size
        )
        tiles = [self._window(side, x, y) for y in ys for x in xs]
        return sorted(tiles, key=lambda tile: math.dist(tile[:2], np.divide(self._size, 2)))
