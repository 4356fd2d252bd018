"""The tracker that `marker: hand` chooses: every hand in view, as 21 joints in metres."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from trajsig_ros.camera.ellipse import disc
from trajsig_ros.camera.tracker import Detection, Frame
from trajsig_ros.hands.following import HandFollower
from trajsig_ros.hands.hand import Hand
from trajsig_ros.hands.lifting import HandLifter
from trajsig_ros.hands.networks import HandNetworks, Networks
from trajsig_ros.hands.skeleton import PARENTS
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.trajectory.arrays import Array

_BONE_INK = (0, 220, 255)


class HandTracker:
    """A `camera.tracker.Tracker`. Other `networks` may stand in for MediaPipe's models."""

    def __init__(self, settings: TrackingSettings, networks: Networks | None = None) -> None:
        networks = networks or HandNetworks(settings.hand_models)
        self._follower = HandFollower(networks, settings.max_hands)
        self._lifters: dict[int, HandLifter] = {}
        self.hands: list[Hand] = []  # those of the latest frame, in pixels
        self._failure = ""

    @property
    def state(self) -> str:
        count = len(self.hands)
        found = f"tracking {count} hand{'s' * (count > 1)}" if count else "searching"
        return f"{found}; one is {self._failure}" if self._failure else found

    def update(self, frame: Frame) -> list[Detection]:
        self.hands = self._follower.update(frame.time, frame.picture)
        self._lifters = {
            hand.track: self._lifters.get(hand.track) or HandLifter()
            for hand in self._follower.hands
        }
        self._failure = ""
        return [self._detection(frame, hand) for hand in self.hands]

    def draw(self, image: Array, zoom: float) -> None:
        for hand in self.hands:
            joints = np.rint(zoom * hand.joints[:, :2]).astype(np.int32)
            bones = np.stack([joints[1:], joints[PARENTS]], axis=1)
            cv2.polylines(image, list(bones), False, _BONE_INK, 1, cv2.LINE_AA)

    def reset(self) -> None:
        self._follower.reset()
        self.hands, self._failure = [], ""

    def prepare(self, frames: Sequence[Frame]) -> None:
        """The models are ready once loaded, so only the lifting has anything to compile."""
        HandLifter().position(frames[0], np.linspace((30, 40, 0), (46, 56, 0), 21))

    def _detection(self, frame: Frame, hand: Hand) -> Detection:
        position = self._lifters[hand.track].position(frame, hand.joints)
        if position is None:
            self._failure = frame.why_unplaced
        low, high = hand.joints.min(axis=0)[:2], hand.joints.max(axis=0)[:2]
        x, y = (low + high) / 2
        outline = disc(x, y, max(math.dist(low, high) / 2, 1.0))
        return Detection(hand.track, outline, position, hand.presence)
