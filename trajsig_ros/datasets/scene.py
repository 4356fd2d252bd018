"""Render coloured balls as an RGB-D, stereo or single camera would see them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from trajsig_ros.marker.colour import colour_from
from trajsig_ros.settings.tracking import RGBD, STEREO
from trajsig_ros.trajectory.arrays import Array

__all__ = ["Background", "Scene"]


_FOCAL = 525 / 640  # image widths, as a Kinect's
# Set by judgement:
_WALL = 3.0  # metres to a background that has no depth of its own
_NEAREST = 0.1  # metres; a nearer marker is not drawn
_LAMP = np.array([-0.3, -0.4, 0.866])  # the way to the light: x right, y down, z to the camera
_AMBIENT = 0.55  # the share of the light that reaches a ball's far side too
_DEPTH_NOISE = 0.0015  # metres at one metre; it grows with the square of the distance
_NOISE_ROWS = 64  # each frame takes its noise from another place in one larger sheet
_MOST_MOMENTS = 24  # instants of the exposure that are averaged into blur


@dataclass(frozen=True)
class Background:
    """A BGR `colour` image, with `depth` in metres (0 where unknown) or the `right` view."""

    colour: Array
    depth: Array | None = None
    right: Array | None = None


def generated_room(width: int, height: int, seed: int = 0) -> Background:
    """A wall with dull panels on it, which give a moving camera something to be noticed by."""
    rng = np.random.default_rng(seed)
    shade = np.linspace(170, 110, height)[:, None, None] * np.array([1.0, 0.97, 0.93])
    image = np.repeat(shade, width, axis=1).astype(np.uint8)
    for _ in range(60):
        corner = rng.uniform(-0.05, 1, 2) * (width, height)
        far = corner + rng.uniform(0.03, 0.18, 2) * width
        colour = rng.uniform(50, 200) * rng.uniform(0.9, 1.1, 3)
        cv2.rectangle(
            image, corner.astype(int).tolist(), far.astype(int).tolist(), colour.tolist(), -1
        )
    return Background(cv2.GaussianBlur(image, (3, 3), 0))


class Scene:
    """Points are metres in the optical frame of the colour or left camera."""

    def __init__(
        self,
        source: str = RGBD.name,
        colours: Sequence[str] = ("yellow",),
        *,
        width: int = 640,
        height: int = 480,
        background: Background | None = None,
        radius: float = 0.03,
        baseline: float = 0.12,
        noise: float = 2.0,
        holes: float = 0.02,
        exposure: float = 0.004,
        seed: int = 0,
    ) -> None:
        """`noise` is in grey levels, `holes` a share of depth pixels, `exposure` in seconds."""
        self.source, self.size, self.baseline = source, (width, height), baseline
        self.focal, self.centre = _FOCAL * width, np.array([width - 1, height - 1]) / 2
        self._colours = [np.array(colour_from(text).bgr) for text in colours]
        self._radius, self._exposure = radius, exposure
        self._rng = np.random.default_rng(seed)
        self._views, self._depth = self._fitted(background or generated_room(width, height, seed))
        sheet = (height + _NOISE_ROWS, width)
        self._grain = np.rint(self._rng.normal(0, noise, (*sheet, 3))).astype(np.int8)
        self._depth_grain = self._rng.normal(0, _DEPTH_NOISE * (noise > 0), sheet).astype("f4")
        self._depth_grain[self._rng.random(sheet) < holes] = np.nan

    def _fitted(self, background: Background) -> tuple[list[Array], Array]:
        views = [cv2.resize(background.colour, self.size, interpolation=cv2.INTER_AREA)]
        if self.source == STEREO.name and background.right is not None:
            views.append(cv2.resize(background.right, self.size, interpolation=cv2.INTER_AREA))
        elif self.source == STEREO.name:
            views.append(np.roll(views[0], -round(self.focal * self.baseline / _WALL), axis=1))
        depth = np.full((1, 1), _WALL) if background.depth is None else background.depth
        return views, cv2.resize(depth.astype("f4"), self.size, interpolation=cv2.INTER_NEAREST)

    def pixel_of(self, point: Array) -> Array:
        return np.asarray(self.centre + self.focal * point[..., :2] / point[..., 2:])

    def render(
        self,
        points: Array,
        velocities: Array | None = None,
        *,
        light: float = 1.0,
        pan: tuple[int, int] = (0, 0),
    ) -> tuple[Array, ...]:
        """BGR and 16-bit millimetres, left and right, or BGR alone, for (k, 3) marker centres.

        A marker at NaN is hidden. `light` scales the brightness, and `pan` shifts the background
        by that many pixels.
        """
        points = np.reshape(points, (-1, 3))
        sweeps = np.zeros_like(points) if velocities is None else velocities * self._exposure
        sweeps = np.nan_to_num(sweeps).reshape(-1, 3)
        shown = [i for i in np.argsort(-points[:, 2]) if points[i, 2] > _NEAREST]
        images = []
        for number, view in enumerate(self._views):
            image = np.roll(view, pan, axis=(1, 0))
            for i in shown:
                eye = (number * self.baseline, 0, 0)
                self._paint(image, points[i] - eye, sweeps[i], self._colours[i])
            if light != 1:
                image = cv2.convertScaleAbs(image, alpha=light)
            images.append(cv2.add(image, self._some_of(self._grain), dtype=cv2.CV_8U))
        if self.source == RGBD.name:
            images.append(self._depth_image(points[shown], pan))
        return tuple(images)

    def _some_of(self, sheet: Array) -> Array:
        top = self._rng.integers(_NOISE_ROWS)
        return sheet[top : top + self.size[1]]

    def _patch(self, point: Array, margin: float) -> tuple[tuple[slice, slice], Array, Array]:
        """The pixels around a ball, and their offsets from its centre in radii."""
        centre, radius = self.pixel_of(point), self.focal * self._radius / point[2]
        low = np.clip(centre - radius - margin, 0, self.size).astype(int)
        high = np.clip(centre + radius + margin + 1, 0, self.size).astype(int)
        x, y = ((np.arange(low[i], high[i]) - centre[i]).astype("f4") / radius for i in (0, 1))
        return np.s_[low[1] : high[1], low[0] : high[0]], x[None, :], y[:, None]

    def _paint(self, image: Array, point: Array, sweep: Array, colour: Array) -> None:
        """Blur is the mean of several moments of the exposure."""
        radius = self.focal * self._radius / point[2]
        smear = self.pixel_of(point + sweep / 2) - self.pixel_of(point - sweep / 2)
        length = float(np.hypot(*smear))
        where, xs, ys = self._patch(point, length / 2 + 2)
        moments = min(int(length) + 1, _MOST_MOMENTS)
        cover, lit = np.zeros((2, ys.size, xs.size))
        for moment in (np.arange(moments) + 0.5) / moments - 0.5:
            x, y = xs - moment * smear[0] / radius, ys - moment * smear[1] / radius
            squared = x * x + y * y
            inside = np.clip((1 - np.sqrt(squared)) * radius + 0.5, 0, 1) / moments
            facing = x * _LAMP[0] + y * _LAMP[1] + np.sqrt(np.maximum(1 - squared, 0)) * _LAMP[2]
            cover += inside
            lit += inside * (_AMBIENT + (1 - _AMBIENT) * np.clip(facing, 0, 1))
        image[where] = image[where] * (1 - cover[..., None]) + lit[..., None] * colour + 0.5

    def _depth_image(self, points: Array, pan: tuple[int, int]) -> Array:
        depth = np.roll(self._depth, pan, axis=(1, 0))
        for point in points:
            where, x, y = self._patch(point, 1)
            bulge = 1 - x * x - y * y
            surface = point[2] - self._radius * np.sqrt(np.maximum(bulge, 0))
            depth[where] = np.where(bulge > 0, surface, depth[where])
        millimetres = 1000 * depth * (1 + depth * self._some_of(self._depth_grain))
        return np.fmax(millimetres + 0.5, 0).astype(np.uint16)
