"""Keep a track for each marker of one colour, from frame to frame."""

import math
from collections.abc import Iterator

import numpy as np

from trajsig_ros.camera.images import Picture
from trajsig_ros.camera.tracker import Frame
from trajsig_ros.marker.background import NO_BACKGROUND, BackgroundModel
from trajsig_ros.marker.blob import Blob
from trajsig_ros.marker.camshift import Search
from trajsig_ros.marker.colour import Box, Colour
from trajsig_ros.marker.detection import SAME, Detector
from trajsig_ros.marker.rules import GOOD, TrackRules
from trajsig_ros.marker.track import JUST_LOST, MarkerTrack
from trajsig_ros.trajectory.arrays import Array

MOST_TRACKS = 8  # of one colour that are seen at once; set by judgement

# All chosen by trial, on videos of balls and on rendered scenes.
_SCAN_PERIOD = 0.12  # seconds between scans for new blobs while a marker is being followed
_SURVEY_PERIOD = 0.2  # seconds between scans that include the background, while that changes
_TRIES_SURVEYING, _TRIES_SEARCHING, _TRIES_FOLLOWING = 24, 6, 2  # blobs examined in a scan
_LIFETIME = 5.0  # seconds for which a lost marker keeps its id
_MERGED = 0.4  # seconds after which two tracks in one place are one
_CROWDED = 1.6  # how near another track disturbs this one, in their summed radii


class TrackSet:
    def __init__(self, colour: Colour, first: Picture, ids: Iterator[int]) -> None:
        self._detector = Detector(colour, first)
        self._background = BackgroundModel(first.pixels)
        self._rules = TrackRules()
        self._width, self._ids = first.size[0], ids
        self._tracks: list[MarkerTrack] = []  # confirmed; the oldest first
        self._tentative: list[MarkerTrack] = []
        self._time = self._scanned_at = self._surveyed_at = self._changed_at = -math.inf
        self._unsurveyed = True  # whether the background holds things never yet examined

    def update(self, frame: Frame, box: Box | None = None) -> list[MarkerTrack]:
        """The confirmed tracks that are seen in this frame. The user's `box` holds a marker."""
        pixels, time, background = frame.picture.pixels, frame.time, self._background
        if background.compare(pixels, frame.camera_shift):
            self._unsurveyed, self._changed_at = True, time
        self._rules.first_frame = background.is_blank
        self._rules.steady = time - self._changed_at > JUST_LOST
        if not self._rules.steady:
            for track in (*self._tracks, *self._tentative):
                track.shift_with_background(frame.camera_shift)
        search = Search(pixels, background.image, background.light, self._detector.table)
        before, self._time = self._seen(), time
        self._follow(before, search, frame)
        if box:
            self._take_from_box(search._replace(light=NO_BACKGROUND), box)
        foreground = None
        if self._scan_is_due():
            foreground = self._scan(search)
            self._confirm()
        self._prune()
        background.learn(pixels, time, [one.blob for one in self._recent()], foreground)
        return self._seen()

    def _seen(self) -> list[MarkerTrack]:
        return [track for track in self._tracks if track.time == self._time]

    def _recent(self) -> list[MarkerTrack]:
        return [track for track in self._tracks if self._time - track.time < JUST_LOST]

    def _follow(self, tracks: list[MarkerTrack], search: Search, frame: Frame) -> None:
        places = [track.predicted(frame.time) for track in tracks]
        for track, place in zip(tracks, places, strict=True):
            others = [
                other
                for other, one in zip(places, tracks, strict=True)
                if one is not track
                and math.dist(other[:2], place[:2]) < _CROWDED * (one.blob.long + track.blob.long)
            ]
            own = search._replace(others=others, own=place) if others else search
            if blob := self._detector.followed(track, own, frame):
                merit = self._detector.merit(blob, search.pixels)
                track.extend(blob, merit, frame.time, crowded=bool(others))

    def _scan_is_due(self) -> bool:
        return (
            self._time - self._scanned_at > _SCAN_PERIOD
            or not any(track.has_moved for track in self._seen())
            or any(0 < self._time - track.time < JUST_LOST for track in self._tracks)
            or any(track.merit > self._rules.bar for track in self._tentative)
        )

    def _scan(self, search: Search) -> Array:
        """Renew the tentative tracks, and return the grid of the foreground."""
        detector, seen, time = self._detector, self._seen(), self._time
        self._scanned_at = time
        known, following = [track.blob for track in seen], any(one.has_moved for one in seen)
        foreground = detector.scan(search)
        found: list[tuple[Blob, float]] = []
        if not self._background.is_blank:
            tries = _TRIES_FOLLOWING if following else _TRIES_SEARCHING
            found += detector.candidates(search, foreground.copy(), known, tries)
        if self._unsurveyed and not following and time - self._surveyed_at > _SURVEY_PERIOD:
            self._surveyed_at, self._unsurveyed = time, False
            whole, known = search._replace(light=NO_BACKGROUND), known + [one for one, _ in found]
            found += detector.candidates(whole, detector.scan(whole), known, _TRIES_SURVEYING)
        earlier, self._tentative = self._tentative, []
        for blob, merit in sorted(found, key=lambda one: one[1], reverse=True):
            track = min(earlier, key=lambda one: one.miss(blob, time), default=None)
            if track and track.reaches(blob, time) and track.resemblance(blob) > SAME:
                earlier.remove(track)
                track.extend(blob, merit, time)
            else:
                track = MarkerTrack(blob, merit, time, self._width)
            self._tentative.append(track)
        return foreground

    def _take_from_box(self, search: Search, box: Box) -> None:
        """Confirm the largest blob in the user's box at once, and make it the reference."""
        x, y, width, height = box
        grid = self._detector.scan(search)
        inside = np.zeros_like(grid)
        cells = self._detector.cells(np.s_[max(y, 0) : y + height, max(x, 0) : x + width])
        inside[cells] = grid[cells]
        if found := list(self._detector.candidates(search, inside, [], _TRIES_SEARCHING)):
            blob, merit = max(found, key=lambda one: one[0].area)
            track = next((one for one in self._seen() if one.blob.coincides_with(blob)), None)
            if track is None:
                self._admit(track := MarkerTrack(blob, merit, self._time, self._width))
            track.has_moved, track.best_merit = True, max(track.best_merit, GOOD)
            self._rules.reference = track

    def _confirm(self) -> None:
        """Give each tentative track to a lost one, or make it a new one, if the rules allow."""
        rules, time = self._rules, self._time
        for new in list(self._tentative):
            same = [one for one in self._tracks if one.time < time and rules.is_back(one, new)]
            if track := min(same, key=lambda one: one.miss(new.blob, time), default=None):
                gap = time - track.time
                track.extend(new.blob, new.merit, time)
                track.velocity = track.velocity if gap < _SCAN_PERIOD else new.velocity
            elif len(self._seen()) < MOST_TRACKS and rules.confirms(
                new, self._recent(), self._tentative
            ):
                self._admit(new)
            else:
                continue
            self._tentative.remove(new)

    def _admit(self, track: MarkerTrack) -> None:
        track.id = next(self._ids)
        self._tracks.append(track)
        self._background.cut_out(track.blob)
        if (reference := self._rules.reference) and self._rules.outclasses(track):
            self._end(reference)

    def _prune(self) -> None:
        """End tracks that are long lost, merged with an older one, or mere look-alikes."""
        seen, time = self._seen(), self._time
        self._tracks = [track for track in self._tracks if time - track.time < _LIFETIME]
        self._rules.choose_reference(self._tracks, seen)
        for index, track in enumerate(seen):
            if not any(track.blob.coincides_with(older.blob) for older in seen[:index]):
                track.apart_at = time
            if self._rules.rejects(track) or time - track.apart_at > _MERGED:
                self._end(track)

    def _end(self, track: MarkerTrack) -> None:
        self._tracks = [one for one in self._tracks if one is not track]
        self._background.renew()
        if track is self._rules.reference:
            self._rules.reference = None
