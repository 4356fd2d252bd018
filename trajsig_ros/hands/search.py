"""Where and when to look for new hands.

The palm detector costs as much as following several hands, and sees a palm only if it spans about
a twentieth of its window. So it is run where the image has changed, on windows of several sizes,
at a rate that a token bucket limits. It fills by the stream's time, not by the machine's.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from trajsig_ros.hands.crops import Crop
from trajsig_ros.trajectory.arrays import Array

# The detector finds palms of 10 to 60 of its 192 pixels, so these sizes overlap well.
# Set by judgement:
_WINDOWS = (1.0, 0.45, 0.2)  # shares of the image's short side
_TILE, _WIDE = 0.4, 1.6  # shares of its long side, for the sweep
_FITTED = 3.2  # sides of a known hand's crop, which make a palm 15 of a quick search's pixels
_SMALLEST_WINDOW = 88  # pixels; a smaller one only magnifies blur
_QUICK_COST = 0.45  # searches, going by the number of pixels
_CELLS, _CELL = 40, 4  # cells of the motion map along the long side, and samples along a cell
_NOISE = 12  # grey levels of change that a dim camera makes by itself

# The rest were chosen by trial on the clips of benchmarks/hand_tracking.py.
_RATE_ALONE = 13.0  # searches a second while no hand is followed
_RATE_FIRST, _RATE_MORE = 3.0, 15.0  # otherwise: for the first person, and for each further one
_PERSON = 3.5  # the area, in fitted windows, within half a window of one person's hands and motion
_MOST_A_FRAME = 1.0  # searches added to the bucket, which bounds the time that a crowd takes
_BURST = 8.0  # searches that the bucket holds
_WORTH = 0.2  # the priority, in roots of grey levels, that deserves a search
_RESERVE = 1.15  # the factor by which each spent search raises that, to keep some for strong motion
_BUSY = 3  # grey levels of change in a cell that count as a person's motion
_MOTION_MEMORY = 0.15  # seconds
_RECOVERY = 0.5  # seconds in which a searched place regains its full priority
_OWN, _ARM = 1.1, 1.5  # sides, in a hand's crops, of the squares over it and over its forearm
_ARM_WEIGHT = 0.2  # the share of the motion there that may be another hand's
_SIZE_MEMORY = 10.0  # seconds for which the next hand is expected to have the last ones' size
_FITTED_TURNS = 20  # how much oftener than each other size the fitted one is used
_LOST_PAUSE = 0.06  # seconds between searches for the hands that were just lost
_CALM_PAUSE, _IDLE_PAUSE = 0.06, 0.09  # seconds between looks for motion: one person, and no motion
_IDLE_SWEEP = 5.0  # seconds between searches while nothing moves


class Window(NamedTuple):
    crop: Crop
    quick: bool = False  # the palm's size is known, so a smaller image of the crop will do


class PalmSearch:
    """Chooses the palm detector's windows in images of one size. Times are in seconds."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size, longest = size, max(size)
        self._cell = longest / _CELLS
        self._grid = tuple(max(1, round(side / self._cell)) for side in size)
        sides = {self._bounded(share * min(size)) for share in _WINDOWS}
        self._sides = [0.0, *sorted(sides, reverse=True)]  # the first is fitted to known hands
        self._motion = np.zeros(self._grid[::-1], np.float32)
        self._searched_at = np.full((len(self._sides), *self._motion.shape), -np.inf)
        self._used_at, self._uses = np.full(len(self._sides), -np.inf), [0] * len(self._sides)
        self._thumbnail: Array | None = None
        self._time = self._hands_at = self._swept_at = self._sought_at = -math.inf
        self._tokens, self._pause = _BURST, 0.0
        whole = self._placed(longest, 0.0, 0.0)
        wide = whole._replace(side=_WIDE * longest, mirrored=True)
        self._sweep = [whole, wide, *self._tiles(_TILE * longest)]
        self._swept = self._sought = 0

    def window(
        self, time: float, pixels: Array, hands: Sequence[Crop], lost: Sequence[Crop]
    ) -> Window | None:
        """What to search in this frame, given the hands that are followed and those just lost."""
        if not lost and time - self._time < self._pause:
            return None
        if hands:
            usual = sorted(hand.side for hand in hands)[len(hands) // 2]
            self._sides[0], self._hands_at = self._bounded(_FITTED * usual), time
        rate = self._rate(hands)
        earned = min(rate * (time - self._time), _MOST_A_FRAME)
        self._tokens = min(self._tokens + earned, _BURST)
        self._watch(time, pixels, hands)
        self._pause = _CALM_PAUSE if rate < _RATE_ALONE / 2 else 0.0
        if self._tokens < 0:
            return None
        window = self._around_lost(lost) or self._most_changed() or self._next_of_sweep()
        if window:
            self.spend(_QUICK_COST if window.quick else 1.0)
        elif self._tokens == _BURST and self._motion.max() < 1:
            self._pause = _IDLE_PAUSE
        return window

    def spend(self, searches: float) -> None:
        """Take work out of the bucket, such as that of verifying a palm."""
        self._tokens -= searches

    def _rate(self, hands: Sequence[Crop]) -> float:
        """Searches a second, going by a rough count of the people in view."""
        if not hands:
            return _RATE_ALONE
        busy = (self._motion > _BUSY).view(np.uint8)
        for hand in hands:
            busy[self._cells_of(hand, 0.5)] = 1
        cells = math.ceil(self._sides[0] / self._cell)
        windows = np.count_nonzero(cv2.dilate(busy, np.ones((cells, cells), np.uint8))) / cells**2
        people = max(windows / _PERSON, len(hands) / 2, 1.0)
        return _RATE_FIRST + _RATE_MORE * (people - 1)

    def _watch(self, time: float, pixels: Array, hands: Sequence[Crop]) -> None:
        """Update the map of recent motion that the followed hands do not explain."""
        columns, rows = self._grid
        thumbnail = cv2.resize(pixels, (_CELL * columns, _CELL * rows))
        if self._thumbnail is not None:
            change = cv2.cvtColor(cv2.absdiff(thumbnail, self._thumbnail), cv2.COLOR_BGR2GRAY)
            change = cv2.threshold(change, _NOISE, 0, cv2.THRESH_TOZERO)[1]
            motion = cv2.resize(change, (columns, rows), interpolation=cv2.INTER_AREA)
            motion = motion.astype(np.float32)
            for hand in hands:
                x, y = hand.to_image(np.array([0.5, 1.5]), 1)  # one side below the crop's centre
                motion[self._cells_of(Crop(x, y, hand.side), _ARM)] *= _ARM_WEIGHT
                motion[self._cells_of(hand, _OWN)] = 0
            self._motion *= math.exp((self._time - time) / _MOTION_MEMORY)
            np.maximum(self._motion, motion, out=self._motion)
        self._thumbnail, self._time = thumbnail, time

    def _around_lost(self, lost: Sequence[Crop]) -> Window | None:
        if not lost or self._time - self._sought_at < _LOST_PAUSE:
            return None
        rounds, index = divmod(self._sought, len(lost))
        self._sought, self._sought_at = self._sought + 1, self._time
        hand = lost[index]
        crop = self._placed(self._bounded(_FITTED * hand.side), hand.x, hand.y)
        return Window(crop._replace(mirrored=rounds % 2 == 1), quick=True)

    def _most_changed(self) -> Window | None:
        worth = _WORTH * _RESERVE ** (_BURST - self._tokens)
        if self._motion.max() < worth**2:
            return None
        weight = np.sqrt(np.abs(cv2.blur(self._motion, (3, 3))))
        priority = weight * np.minimum((self._time - self._searched_at) / _RECOVERY, 1)
        waited = self._time - self._used_at  # the sizes take turns
        waited[0] = _FITTED_TURNS * waited[0] if self._time - self._hands_at < _SIZE_MEMORY else -1
        waited[priority.max(axis=(1, 2)) < worth] = -1
        level = int(waited.argmax())
        if waited[level] < 0:
            return None
        side = self._sides[level]
        within = cv2.GaussianBlur(priority[level], (0, 0), side / self._cell / 6)
        row, column = divmod(int(within.argmax()), self._grid[0])
        crop = self._placed(side, (column + 0.5) * self._cell, (row + 0.5) * self._cell)
        self._searched_at[level][self._cells_of(crop, 0.85)] = self._time
        self._searched_at[level, row, column] = self._used_at[level] = self._swept_at = self._time
        self._uses[level] += 1
        return Window(crop._replace(mirrored=self._uses[level] % 2 == 1), quick=level == 0)

    def _next_of_sweep(self) -> Window | None:
        """Search all of the image in turn, for hands that keep still. At first there is no wait."""
        rounds, index = divmod(self._swept, len(self._sweep))
        if self._tokens < _BURST - 2 or (rounds and self._time - self._swept_at < _IDLE_SWEEP):
            return None
        self._swept, self._swept_at = self._swept + 1, self._time
        crop = self._sweep[index]
        return Window(crop._replace(mirrored=crop.mirrored != rounds % 2))

    def _cells_of(self, crop: Crop, scale: float) -> tuple[slice, slice]:
        """The rows and columns under a crop that is scaled about its centre."""
        reach = scale * crop.side / 2
        top, bottom, left, right = (
            max(round(edge / self._cell), 0)
            for edge in (crop.y - reach, crop.y + reach, crop.x - reach, crop.x + reach)
        )
        return slice(top, bottom), slice(left, right)

    def _bounded(self, side: float) -> float:
        return min(max(side, _SMALLEST_WINDOW), *self._size)

    def _placed(self, side: float, x: float, y: float) -> Crop:
        """The square nearest to (x, y) that wastes little of itself outside the image."""
        x, y = (
            min(max(middle, 0.45 * side), length - 0.45 * side) if side < length else length / 2
            for middle, length in zip((x, y), self._size, strict=True)
        )
        return Crop(float(x), float(y), float(side))

    def _tiles(self, side: float) -> list[Crop]:
        """Squares that cover the image with some overlap, the middle ones first."""
        xs, ys = (
            np.linspace(side / 2, length - side / 2, math.ceil(length / side / 0.85))
            for length in self._size
        )
        tiles = [self._placed(side, x, y) for y in ys for x in xs]
        return sorted(tiles, key=lambda tile: math.dist(tile[:2], np.divide(self._size, 2)))
