"""How well the tracker follows a rendered ball over real backgrounds, and a real one on film."""

import argparse
import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from tracking_media import RATE, looping_path, real_backgrounds, scene_sensor

from trajsig_ros.datasets.scene import Background, Scene
from trajsig_ros.datasets.scene_messages import START, image_message
from trajsig_ros.marker.colour import colour_from
from trajsig_ros.pipeline.trackers import sensor_for
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.sources.stamps import SECOND

COLOURS = ("yellow", "green", "blue", "red")
FRAMES = 100
SCORED_FROM = 13  # three frames after the ball starts to move
HIDDEN = range(50, 65)
WRONG = 0.06  # metres: the ball's diameter


@dataclass(frozen=True)
class Case:
    name: str
    speed: float = 0.7
    exposure: float = 0.008
    flicker: float = 0.0
    look_alike: bool = False
    pan: int = 0  # pixels a frame
    compressed: bool = False


CASES = (
    Case("0.7 m/s, 8 ms exposure"),
    Case("JPEG", compressed=True),
    Case("3 m/s, 16 ms exposure", speed=3, exposure=0.016),
    Case("light between 50 and 130 %", flicker=0.4),
    Case("larger still look-alike", look_alike=True),
    Case("camera pans", pan=3),
)


def with_look_alike(background: Background, colour: str) -> Background:
    """A disc of the marker's colour, four times as wide, on the far wall and across its path."""
    views = [None if one is None else one.copy() for one in (background.colour, background.right)]
    for shift, view in enumerate(views):
        if view is not None:
            cv2.circle(view, (200 - 24 * shift, 150), 42, colour_from(colour).bgr, cv2.FILLED)
    return replace(background, colour=views[0], right=views[1])


def errors_in(
    case: Case, source: str, colour: str, background: Background, seed: int
) -> np.ndarray:
    """Metres from the truth in each frame; NaN where the tracker says lost."""
    if case.look_alike:
        background = with_look_alike(background, colour)
    scene = Scene(
        source, [colour], background=background, noise=3, exposure=case.exposure, seed=seed
    )
    sensor, errors = scene_sensor(scene, colour), np.full(FRAMES, np.nan)
    points, velocities = looping_path(FRAMES, case.speed, phase=seed)
    for frame in range(FRAMES):
        shown = points[frame] * (np.nan if frame in HIDDEN else 1)
        light = 0.9 + case.flicker * np.sin(frame / 5)
        images = scene.render(shown, velocities[frame], light=light, pan=(case.pan * frame, 0))
        stamp = START + frame * SECOND // RATE
        sensor.track(*(image_message(one, stamp, case.compressed) for one in images))
        for seen in sensor.primary:
            errors[frame] = np.linalg.norm(seen.position - points[frame])
    return errors


def summary(errors: np.ndarray) -> str:
    visible = np.delete(errors, [*range(SCORED_FROM), *HIDDEN], axis=1)
    median, high = 1000 * np.nanpercentile(visible, (50, 95))
    shares = (
        np.isnan(visible),
        visible > WRONG,
        np.isfinite(errors[:, HIDDEN]),
        (errors[:, HIDDEN.stop : HIDDEN.stop + 3] < WRONG).any(axis=1),
    )
    return f"{median:8.1f}{high:8.1f}" + "".join(f"{100 * one.mean():10.1f}" for one in shares)


def ball_on_film(folder: Path) -> None:
    boxes = np.loadtxt(folder / "groundtruth.txt", delimiter=",", dtype="f4").reshape(-1, 4, 2)
    images = [cv2.imread(str(path)) for path in sorted(folder.glob("*.jpg"))]
    first_box = ",".join(map(str, cv2.boundingRect(boxes[0])))
    for settings in ({"marker": "red"}, {"marker_box": first_box}):
        sensor, inside = sensor_for(TrackingSettings(source="mono", **settings)), 0
        for frame, (image, box) in enumerate(zip(images, boxes, strict=False)):
            sensor.track(image_message(image, START + frame * SECOND // RATE))
            for seen in sensor.primary:
                pixel = tuple(seen.position * image.shape[1])
                inside += cv2.pointPolygonTest(box, pixel, False) >= 0
        print(f"vot_ball with {settings}: inside the true box in {inside} of {len(boxes)} frames")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("media", type=Path, help="has rgbd_room, stereo_motorcycle and vot_ball")
    parser.add_argument("--every", type=int, default=1, help="take every nth of the 24 runs")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    ball_on_film(args.media / "vot_ball")
    runs = list(itertools.product(COLOURS, real_backgrounds(args.media).values()))[:: args.every]
    print(f"{'':36}  median    95 %    lost %   wrong %  hidden % refound %")
    for case, source in itertools.product(CASES, ("rgbd", "stereo")):
        errors = np.array([errors_in(case, source, *run, seed) for seed, run in enumerate(runs)])
        print(f"{case.name:28}{source:8}{summary(errors)}", flush=True)


if __name__ == "__main__":
    main()
