"""A differential-drive base that exists only as a path, for the demo."""

import cmath
import math
from itertools import pairwise

_TIMEOUT = 0.5  # seconds for which a velocity holds; diff_drive_controller's default
_COLUMNS, _ROWS = 60, 12  # characters that a drawing may take; set by judgement
_ASPECT = 2.0  # a terminal's character is about twice as tall as it is wide


class SimulatedBase:
    """It starts at the origin and faces along x. Places are metres, as x + iy."""

    def __init__(self) -> None:
        self.path, self.heading = [0j], 0.0
        self._forward = self._turn = self._since = 0.0

    def drive(self, forward: float, turn: float, now: float) -> None:
        """Follow the last velocity along its arc until `now`, then take this one (m/s, rad/s)."""
        seconds = min(now - self._since, _TIMEOUT)
        half = self._turn * seconds / 2
        chord = self._forward * seconds * (math.sin(half) / half if half else 1.0)
        if chord:
            self.path.append(self.path[-1] + cmath.rect(chord, self.heading + half))
        self.heading += 2 * half
        self._forward, self._turn, self._since = forward, turn, now

    @property
    def distance(self) -> float:
        return sum(abs(b - a) for a, b in pairwise(self.path))

    def drawing(self) -> str:
        """The path from above, with x to the right: S is the start, and an arrow the base."""
        xs, ys = [place.real for place in self.path], [place.imag for place in self.path]
        left, top = min(xs), max(ys)
        step = max((max(xs) - left) / _COLUMNS, (top - min(ys)) / (_ROWS * _ASPECT)) or 1.0

        def cell(place: complex) -> tuple[int, int]:
            return round((top - place.imag) / (step * _ASPECT)), round((place.real - left) / step)

        marks: dict[tuple[int, int], str] = {}
        for start, end in pairwise(self.path):
            parts = math.ceil(abs(end - start) / step)
            marks |= {cell(start + (end - start) * n / parts): "." for n in range(parts)}
        marks[cell(self.path[0])] = "S"
        marks[cell(self.path[-1])] = ">^<v"[round(self.heading / (math.pi / 2)) % 4]
        rows = range(max(row for row, _ in marks) + 1)
        lines = ("".join(marks.get((y, x), " ") for x in range(_COLUMNS + 1)) for y in rows)
        return "\n".join(line.rstrip() for line in lines)
