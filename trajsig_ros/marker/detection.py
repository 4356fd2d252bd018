"""Find blobs of one colour: where a track should be, or anywhere in the picture."""

import math
from collections.abc import Iterator, Sequence

import cv2

from trajsig_ros.camera.ellipse import Region, axes_of
from trajsig_ros.camera.images import DepthMap, Picture
from trajsig_ros.camera.tracker import Frame
from trajsig_ros.camera.triples import likeness
from trajsig_ros.marker.background import NO_BACKGROUND
from trajsig_ros.marker.blob import CLEAN, Blob
from trajsig_ros.marker.camshift import Search
from trajsig_ros.marker.colour import SHIFT, Colour, table_of
from trajsig_ros.marker.pixels import scan
from trajsig_ros.marker.shape import surrounded
from trajsig_ros.marker.track import MarkerTrack
from trajsig_ros.trajectory.arrays import Array

# All chosen by trial.
SAME = 0.45  # the resemblance at which a blob passes for a known one

_SCAN_COLUMNS = 190  # about; a marker of 5 pixels' radius at 720p still covers a sample
_SMALLEST = 2.0  # pixels of radius that a candidate needs
_LARGEST = 0.24  # image widths of radius that it may have
FADED = 0.08  # the merit below which a blob is not even a candidate
_RAGGED = 0.3  # the fit below which a blob is no longer the marker
_SOLID = 0.6  # the fit above which a blob is one whole thing
_NO_HAND = 24  # levels of chroma beyond skin's, at which a blob is not the hand that held it
SHRUNK, GROWN = 0.4, 2.0  # the changes of thickness beyond which it is not, either
_MASKED = 0.2  # the camouflage, as a share of a blob's area, that may be hiding part of it


class Detector:
    def __init__(self, colour: Colour, first: Picture) -> None:
        self.table = table_of(colour, first.red_first)
        self._width = first.size[0]
        self._step = max(2, round(self._width / _SCAN_COLUMNS))

    def merit(self, blob: Blob, pixels: Array) -> float:
        around = surrounded(pixels, self.table, blob.outline, blob.colour)
        return blob.merit(self._width, self._margin(blob), around)

    def followed(self, track: MarkerTrack, search: Search, frame: Frame) -> Blob | None:
        """CamShift from where the track should be by now."""
        window = track.predicted(frame.time)
        search = search._replace(largest=2 * GROWN * (track.blob.radius + 1))
        start = (*window[:2], axes_of(window)[0], track.colour)
        if frame.camera_shift:
            # The background is then a frame old and roughly aligned, and would tear holes.
            search, masked = search._replace(light=NO_BACKGROUND), search
        blob = search.blob_near(*start)
        if blob is None or blob.fit < CLEAN or track.resemblance(blob) < CLEAN**2:
            others = [one.blob_near(*start) for one in search.variants()]
            depth = frame.second
            near = track.lifter.depth.near(depth) if isinstance(depth, DepthMap) else None
            if frame.camera_shift:
                others.append(masked.blob_near(*start))
            if near or (blob and blob.camouflage):
                # Depth tells the marker from background of its colour; without it, size must.
                whole = search._replace(light=NO_BACKGROUND, allowed=near).blob_near(*start)
                if whole and track.resemblance(whole) * whole.fit > (1 - CLEAN if blob else SAME):
                    others.append(whole)
            found = filter(None, [blob, *others])
            blob = max(found, key=lambda one: one.fit * track.resemblance(one), default=None)
        if blob is None or blob.fit < _RAGGED:
            return None
        if not SHRUNK < (blob.short + 1) / (track.radius + 1) < GROWN:
            return None
        # Blur mixes in the background's colour, so only a sharp blob must have the marker's.
        if blob.long > GROWN * track.blob.long + blob.distance_to(*track.blob[:2]):
            return None
        blurred = blob.roundness < CLEAN and track.blob.distance_to(*window[:2]) > blob.short / 2
        alike = likeness(blob.colour, track.colour, 1.0 if blurred else 0.1) > 0.5
        return blob if self._margin(blob) > _NO_HAND or (alike and blob.fit > _SOLID) else None

    def scan(self, search: Search) -> Array:
        """A coarse grid: the chroma of what has the colour and is foreground, or else 0."""
        return scan(search.pixels, search.background, search.light, self.table, self._step)

    def candidates(
        self, search: Search, grid: Array, known: Sequence[Blob], tries: int
    ) -> Iterator[tuple[Blob, float]]:
        """Blobs round the thickest and most vivid samples of the grid, but for the known ones.

        Each comes with its merit.
        """
        found = list(known)
        for one in found:
            self._erase(grid, one, 1.3)
        if not cv2.countNonZero(grid):
            return
        thickness = cv2.distanceTransform(grid, cv2.DIST_L1, 3, dstType=cv2.CV_8U)
        promise = cv2.multiply(cv2.blur(grid, (3, 3)), cv2.min(thickness, 2), scale=0.5)
        for _ in range(tries):
            _, best, _, cell = cv2.minMaxLoc(promise)
            if not best:
                return
            x, y = (index * self._step + self._step // 2 for index in cell)
            radius = min(0.7 * self._step * float(thickness[cell[::-1]]), 0.03 * self._width)
            beside = search._replace(
                largest=_LARGEST * self._width,
                others=[one.outline for one in found if one.distance_to(x, y) < 4 * one.long],
            )
            blob = self._blob_at(beside, x, y, radius)
            cv2.circle(promise, cell, 3, 0, cv2.FILLED)
            if blob is None:
                continue
            self._erase(promise, blob, 1.15)
            sized = blob.short >= _SMALLEST and blob.long <= _LARGEST * self._width
            if not sized or not self._margin(blob) or any(map(blob.coincides_with, found)):
                continue
            if (merit := self.merit(blob, search.pixels)) > FADED:
                found.append(blob)
                yield blob, merit

    def cells(self, region: Region) -> Region:
        rows, columns = (slice(s.start // self._step, s.stop // self._step + 1) for s in region)
        return rows, columns

    def _erase(self, grid: Array, blob: Blob, scale: float) -> None:
        centre = (int(blob.x / self._step), int(blob.y / self._step))
        axes = [math.ceil(scale * half / self._step) + 1 for half in (blob.long, blob.short)]
        cv2.ellipse(grid, centre, axes, math.degrees(blob.angle), 0, 360, 0, cv2.FILLED)

    def _blob_at(self, search: Search, x: int, y: int, radius: float) -> Blob | None:
        half = int(radius / 2)
        core = search.pixels[max(y - half, 0) : y + half + 1, max(x - half, 0) : x + half + 1]
        a, b, c, _ = cv2.mean(core)
        start = (float(x), float(y), max(radius, 3.0), (a, b, c))
        blob = search.blob_near(*start)
        if blob is None or (
            self.merit(blob, search.pixels) > CLEAN**2 and blob.camouflage < _MASKED * blob.area
        ):
            return blob
        if not self._margin(blob) and self._margin(blob._replace(colour=(a, b, c))) < _NO_HAND:
            return blob  # the seed was a vivid spot on a dull thing, such as a hand
        largest = 3 * blob.long if blob.camouflage < _MASKED * blob.area else search.largest
        searches = list(search._replace(largest=largest).variants())
        if blob.camouflage > _MASKED * blob.area:
            # This may be the leading edge of a marker that was taken for background.
            searches += [one._replace(light=NO_BACKGROUND) for one in (search, *searches)]
        others = filter(None, (one.blob_near(*start) for one in searches))
        return max(
            [blob, *others], key=lambda one: self.merit(one, search.pixels) * one.radius**0.5
        )

    def _margin(self, blob: Blob) -> int:
        """As the colour table gives it: 0 if the blob has another colour, or skin's."""
        a, b, c = (int(level) >> SHIFT for level in blob.colour)
        return int(self.table[a, b, c])
