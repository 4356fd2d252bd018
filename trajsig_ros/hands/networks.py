"""MediaPipe's palm detector and landmark model, run by LiteRT.

Input sizes, anchors and decoding are those of MediaPipe's graphs palm_detection_cpu and
hand_landmark_cpu.
"""

import contextlib
import functools
import math
import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from trajsig_ros.camera.images import Picture
from trajsig_ros.hands.crops import Crop, crop_around_palm
from trajsig_ros.hands.store import read_model, runtime
from trajsig_ros.trajectory.arrays import Array

_PALM_INPUT, _LANDMARK_INPUT = 192, 224  # pixels a side, as the models were made
_QUICK_INPUT = 128  # the same for a quick search; set by judgement
# The palm detector is convolutional, so it runs on a smaller input once its two upsampling layers
# are told their new sizes. These are the places of those sizes in the file, by stride.
_UPSAMPLED_SIZES = {16: 2269564, 8: 2269584}
_ANCHOR_GRIDS = ((8, 2), (16, 6))  # each grid's stride in pixels, and its anchors a cell
_LEAST_SCORE = 0.15  # MediaPipe's 0.5 misses pointing hands, and each palm is verified anyway
_SAME_PALM = 0.3  # intersection over union from which two boxes are one palm, as in MediaPipe
_DEPTH_UNIT = 0.4  # the landmark model's z, divided by this, is in the unit of x and y


class Palm(NamedTuple):
    centre: Array  # (2,) pixels
    side: float  # of its box, in pixels
    score: float
    crop: Crop  # where the whole hand should be


class Landmarks(NamedTuple):
    """One hand, as the landmark model sees it."""

    joints: Array  # (21, 3) pixels; z grows away from the camera, from about 0 at the wrist
    presence: float  # the probability that the crop holds a hand
    handedness: float  # near 0 for one of a person's hands and near 1 for the other


class Networks(Protocol):
    """What the tracker asks of the models."""

    def palms(self, picture: Picture, window: Crop, quick: bool = False) -> list[Palm]:
        """A `quick` search takes under half as long, and finds a narrower range of sizes."""

    def landmarks(self, picture: Picture, crop: Crop, full: bool = False) -> Landmarks:
        """The `full` model takes twice as long as the lite one."""


@functools.cache
def anchors_for(size: int) -> Array:
    """The (n, 2) centres in an input of this size, row by row. All anchors are equally large."""
    grids = []
    for stride, count in _ANCHOR_GRIDS:
        steps = np.arange(stride / 2, size, stride)
        grids.append(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2).repeat(count, 0))
    return np.concatenate(grids)


def palms_from(boxes: Array, logits: Array, window: Crop, size: int) -> list[Palm]:
    """Decode the detector's output, best first, averaging the boxes that overlap.

    A row of `boxes` is the centre, the size and seven key points, in pixels from its anchor.
    """
    chosen = np.flatnonzero(logits > math.log(_LEAST_SCORE / (1 - _LEAST_SCORE)))
    chosen = chosen[np.argsort(-logits[chosen])]
    scores = 1 / (1 + np.exp(-logits[chosen].astype(float)))
    rows = boxes[chosen].reshape(-1, 9, 2).astype(float)
    sizes, points = rows[:, 1], rows[:, [0, 2, 4]] + anchors_for(size)[chosen, None]
    low, high = points[:, 0] - sizes / 2, points[:, 0] + sizes / 2
    palms, left = [], sizes.min(axis=1) > 0
    while left.any():
        best = int(left.argmax())
        common = (np.minimum(high, high[best]) - np.maximum(low, low[best])).clip(0).prod(axis=1)
        same = left & (common > _SAME_PALM * (sizes.prod(axis=1) + sizes[best].prod() - common))
        weights = scores * same / scores[same].sum()
        centre, wrist, knuckle = window.to_image(np.tensordot(weights, points, 1), size)
        side = float((weights @ sizes).max()) * window.side / size
        crop = crop_around_palm(centre, side, wrist, knuckle)
        palms.append(Palm(centre, side, float(scores[best]), crop))
        left &= ~same
    return palms


def landmarks_from(outputs: list[Array], crop: Crop) -> Landmarks:
    """Decode the landmark model's outputs. The fourth, joints in metres, is not used."""
    joints = outputs[0].reshape(21, 3).astype(float)
    joints[:, :2] = crop.to_image(joints[:, :2], _LANDMARK_INPUT)
    joints[:, 2] *= crop.side / _LANDMARK_INPUT / _DEPTH_UNIT
    handedness = outputs[2].item()
    return Landmarks(joints, outputs[1].item(), 1 - handedness if crop.mirrored else handedness)


class _Model:
    def __init__(self, content: bytes, size: int) -> None:
        self._interpreter = runtime()(model_content=content, num_threads=1)
        index = self._interpreter.get_input_details()[0]["index"]
        self._interpreter.resize_tensor_input(index, [1, size, size, 3])
        self._interpreter.allocate_tensors()
        self._input, self.size = self._interpreter.tensor(index), size
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def run(self, pixels: Array, red_first: bool) -> list[Array]:
        """Both models take red, green and blue from 0 to 1."""
        if not red_first:
            pixels = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
        np.multiply(pixels[..., :3], np.float32(1 / 255), out=self._input()[0], dtype=np.float32)
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


def _for_input(detector: bytes, size: int) -> bytes:
    content = bytearray(detector)
    for stride, place in _UPSAMPLED_SIZES.items():
        struct.pack_into("<2i", content, place, size // stride, size // stride)
    return bytes(content)


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """LiteRT's first model announces itself on standard error, and Python has no switch for it."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class HandNetworks:
    """`folder` is the `hand_models` setting."""

    def __init__(self, folder: str = "") -> None:
        runtime()  # if both are missing, it is the first thing to install
        detector = read_model("palm_detection_full", folder)
        with _silenced():
            self._detector = _Model(detector, _PALM_INPUT)
        self._quick = _Model(_for_input(detector, _QUICK_INPUT), _QUICK_INPUT)
        self._lite = _Model(read_model("hand_landmark_lite", folder), _LANDMARK_INPUT)
        self._full = _Model(read_model("hand_landmark_full", folder), _LANDMARK_INPUT)

    def palms(self, picture: Picture, window: Crop, quick: bool = False) -> list[Palm]:
        model = self._quick if quick else self._detector
        pixels = window.sample(picture.pixels, model.size, cv2.BORDER_CONSTANT)
        boxes, logits = model.run(pixels, picture.red_first)
        return palms_from(boxes, logits[:, 0], window, model.size)

    def landmarks(self, picture: Picture, crop: Crop, full: bool = False) -> Landmarks:
        pixels = crop.sample(picture.pixels, _LANDMARK_INPUT)
        model = self._full if full else self._lite
        return landmarks_from(model.run(pixels, picture.red_first), crop)
