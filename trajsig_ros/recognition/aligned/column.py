"""Storage that lets one more example be taught without copying the rest."""

import numpy as np

from trajsig_ros.trajectory.arrays import Array


class Column:
    """An array, `rows`, that grows at its end in amortised constant time."""

    def __init__(self) -> None:
        self.rows: Array = np.zeros(0)
        self._room = self.rows

    def extend(self, rows: Array) -> None:
        used, needed = len(self.rows), len(self.rows) + len(rows)
        if needed > len(self._room):
            self._room = np.zeros((needed + used // 2, *rows.shape[1:]), rows.dtype)
            if used:
                self._room[:used] = self.rows
        self._room[used:needed] = rows
        self.rows = self._room[:needed]
