"""Follow one marker through one camera's frames, and tell it from things that look like it."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from trajsig_ros.camera.ellipse import Region
from trajsig_ros.camera.images import Picture
from trajsig_ros.camera.triples import Triple, colour_at
from trajsig_ros.marker.backdrop import NO_SCENERY, Backdrop
from trajsig_ros.marker.camshift import Allowed, Blob, Search
from trajsig_ros.marker.colour import SHIFT, Box, Colour, table_of
from trajsig_ros.marker.contest import (
    SAME,
    USUAL_RADIUS,
    bar_of,
    convinces,
    takes_over,
    takes_up,
    worth_of,
)
from trajsig_ros.marker.pixels import scan
from trajsig_ros.marker.track import CLEAN, Track, merit_of
from trajsig_ros.trajectory.arrays import Array

_SCAN_COLUMNS = 190  # about; a marker of 5 pixels' radius at 720p still covers a sample
_SCAN_PERIOD = 0.12  # seconds between scans while the lock is secure
_TRIED_AT_FIRST, _TRIED_WHEN_LOST, _TRIED_WHEN_LOCKED = 40, 6, 2
_SMALLEST = 2.0  # radius in pixels
_LARGEST = 0.2  # radius in image widths
_FASTEST = 5.0  # image widths a second
_RAGGED = 0.3  # the fit below which a blob is no longer the marker
_SHRUNK, _GROWN = 0.4, 2.0  # the changes of thickness beyond which it is not, either
_PASSABLE = 0.08  # the merit below which a blob is not even watched
_MOST = 0.8
_MASKED = 0.2  # the camouflage, as a share of a blob's area, that may be hiding part of it
_BLINK = 0.3  # seconds for which a lost marker is kept out of the backdrop
_LOCK_STRIDE, _RIVAL_STRIDE = 1.0, 0.2  # radii that count as moving


class Tracker:
    """Locks on the likeliest blob, and moves the lock when another proves itself by moving."""

    def __init__(self, colour: Colour, first: Picture, hint: Box | None = None) -> None:
        """`hint` is a box that holds the marker in the first frame."""
        self._table = table_of(colour, first.red_first)
        self._hint = hint
        self._width = first.pixels.shape[1]
        self._step = max(2, round(self._width / _SCAN_COLUMNS))
        self._backdrop = Backdrop(first.pixels)
        self._blob: Blob | None = None
        self._lock: Track | None = None  # kept while the marker is lost, to know it again
        self._rivals: list[Track] = []
        self._scanned_at = 0.0

    def update(
        self,
        pixels: Array,
        time: float,
        camera_shift: tuple[float, float] | None = None,
        near: Allowed | None = None,
    ) -> Blob | None:
        """The marker at `time` seconds, or None. `near` tells which pixels lie at its depth."""
        self._backdrop.compare(pixels, camera_shift)
        if camera_shift:
            for track in filter(None, (self._lock, *self._rivals)):
                track.carry_along(camera_shift)
        search = Search(pixels, self._backdrop.scenery, self._backdrop.light)
        followed = self._followed(search, time, near, camera_shift is not None)
        news = None if followed and self._is_secure(time) else self._scan(search, time)
        if news is None:
            self._blob = self._chosen(followed, time)
        elif self._backdrop.is_blank:
            self._blob = self._first_choice(search, news, time)
        else:
            self._follow_rivals(list(self._candidates(search, news, followed)), time)
            self._blob = self._chosen(followed, time)
        recent = self._lock.blob if self._lock and time - self._lock.time < _BLINK else None
        self._backdrop.learn(pixels, time, recent, news)
        return self._blob

    def _scan(self, search: Search, time: float) -> Array:
        """A coarse grid of what has the colour and is not scenery."""
        self._scanned_at = time
        return scan(search.pixels, search.scenery, search.light, self._table, self._step)

    def _is_secure(self, time: float) -> bool:
        """Whether the lock has proved itself, and nothing came near it in the last scan."""
        lock = self._lock
        if lock is None or not lock.has_moved or time - self._scanned_at > _SCAN_PERIOD:
            return False
        return all(rival.merit < _MOST * bar_of(lock, time) for rival in self._rivals)

    def _followed(
        self, search: Search, time: float, near: Allowed | None, camera_moves: bool
    ) -> Blob | None:
        """CamShift from where the lock should be by now."""
        lock = self._lock
        if lock is None or self._blob is None:
            return None
        start = (*lock.predicted(time), max(lock.radius, lock.blob.radius), lock.colour)
        blob = search.blob_near(*start)
        if blob is None or blob.fit < CLEAN or lock.resemblance(blob) < CLEAN**2:
            others = [one.blob_near(*start) for one in search.variants()]
            if near or camera_moves or (blob and blob.camouflage):
                # Depth tells the marker from scenery of its own colour; without it, size must.
                whole = search._replace(light=NO_SCENERY, allowed=near).blob_near(*start)
                if whole and lock.resemblance(whole) * whole.fit > (1 - CLEAN if blob else SAME):
                    others.append(whole)
            blob = _best([blob, *others], lambda one: one.fit * lock.resemblance(one))
        if (
            blob is None
            or blob.fit < _RAGGED
            or not _SHRUNK < (blob.short + 1) / (lock.radius + 1) < _GROWN
        ):
            return None
        # Blur mixes in the background's colour, so only a sharp blob must have the marker's.
        return blob if self._has_colour(blob) or blob.roundness < CLEAN else None

    def _first_choice(self, search: Search, news: Array, time: float) -> Blob | None:
        """With nothing known of the scene, looks alone decide."""
        if self._hint:
            x, y, width, height = self._hint
            inside = self._cells(np.s_[max(y, 0) : y + height, max(x, 0) : x + width])
            kept = news[inside].copy()
            news[:] = 0
            news[inside] = kept
        coloured_area = np.count_nonzero(news) * self._step**2
        blob = _best(list(self._candidates(search, news, None)), self._worth)
        if blob is None:
            return None
        track, alone = Track(blob, time), blob.area > _MOST * coloured_area
        if not (self._hint or convinces(track, self._width, alone=alone)):
            return None
        self._lock = track
        if self._hint:
            self._lock.moved_at = time  # the user's word is as good as a movement
        self._backdrop.cut_out(blob)
        return blob

    def _candidates(self, search: Search, news: Array, followed: Blob | None) -> Iterator[Blob]:
        """Blobs around the most vivid samples that are neither scenery nor being followed."""
        if followed:
            news[self._cells(followed.region(1.4))] = 0
        if not cv2.countNonZero(news):
            return
        promise = cv2.addWeighted(news, 0.5, cv2.blur(news, (3, 3)), 0.5, 0) * (news > 0)
        found = [followed] if followed else []
        tries = _TRIED_WHEN_LOCKED if followed else _TRIED_WHEN_LOST
        for _ in range(_TRIED_AT_FIRST if self._backdrop.is_blank else tries):
            _, best, _, cell = cv2.minMaxLoc(promise)
            if not best:
                return
            x, y = (index * self._step + self._step // 2 for index in cell)
            blob = self._blob_at(search, x, y, colour_at(search.pixels, y, x))
            cv2.circle(promise, cell, 3, 0, cv2.FILLED)
            if blob is None:
                continue
            promise[self._cells(blob.region())] = 0
            if self._is_passable(blob) and all(
                one.distance_to(*blob[:2]) > one.short for one in found
            ):
                found.append(blob)
                yield blob

    def _blob_at(self, search: Search, x: float, y: float, colour: Triple) -> Blob | None:
        radius = (self._lock.radius if self._lock else USUAL_RADIUS * self._width) / 2
        blob = search.blob_near(x, y, radius, colour)
        if blob is None or (blob.fit > CLEAN and merit_of(blob) > CLEAN**2):
            return blob
        if self._blob and self._lock and self._lock.has_moved and not blob.camouflage:
            return blob  # a mere rival is not worth more looks
        searches = list(search.variants())
        if blob.camouflage > _MASKED * blob.area:
            # This may be the leading edge of a marker that was taken for scenery.
            searches += [one._replace(light=NO_SCENERY) for one in (search, *searches)]
        others = [one.blob_near(x, y, radius, colour) for one in searches]
        return _best([blob, *others], self._worth)

    def _is_passable(self, blob: Blob) -> bool:
        sized = blob.short >= _SMALLEST and blob.radius <= _LARGEST * self._width
        return sized and self._has_colour(blob) and merit_of(blob) > _PASSABLE

    def _has_colour(self, blob: Blob) -> bool:
        a, b, c = (int(level) >> SHIFT for level in blob.colour)
        return bool(self._table[a, b, c])

    def _cells(self, region: Region) -> Region:
        rows, columns = (
            slice(one.start // self._step, one.stop // self._step + 1) for one in region
        )
        return rows, columns

    def _worth(self, blob: Blob) -> float:
        return worth_of(blob, self._lock, self._width)

    def _follow_rivals(self, blobs: list[Blob], time: float) -> None:
        earlier, self._rivals = self._rivals, []
        for blob in sorted(blobs, key=self._worth, reverse=True):
            track = min(earlier, key=lambda one: one.blob.distance_to(*blob[:2]), default=None)
            if track and self._continues(track, blob, time):
                earlier.remove(track)
                track.extend(blob, time, _RIVAL_STRIDE)
                self._rivals.append(track)
            else:
                self._rivals.append(Track(blob, time))

    def _continues(self, track: Track, blob: Blob, time: float) -> bool:
        reach = _FASTEST * self._width * (time - track.time)
        return blob.distance_to(*track.predicted(time)) < reach and track.resemblance(blob) > SAME

    def _chosen(self, followed: Blob | None, time: float) -> Blob | None:
        lock = self._lock
        if lock and followed:
            lock.extend(followed, time, _LOCK_STRIDE)
        winner = next((one for one in self._rivals if self._wins(one, followed)), None)
        if winner is None:
            return followed
        self._rivals.remove(winner)
        blob = winner.blob
        if lock and not followed and lock.resemblance(blob) > SAME:
            lock.extend(blob, time, _LOCK_STRIDE)
            lock.velocity = lock.velocity if self._blob else winner.velocity
        else:
            # The backdrop may show the new marker where it lay, and lack what was locked on.
            self._lock = winner
            self._backdrop.cut_out(blob)
        return blob

    def _wins(self, rival: Track, followed: Blob | None) -> bool:
        if self._lock and followed:
            return takes_over(rival, self._lock, self._width)
        return takes_up(rival, self._lock, self._width, just_lost=self._blob is not None)


def _best(blobs: list[Blob | None], worth: Callable[[Blob], float]) -> Blob | None:
    return max(filter(None, blobs), key=worth, default=None)
