"""Plain discs and hand-made messages, so that the tracker is not tested on its own renderer."""

from types import SimpleNamespace

import cv2
import numpy as np

from trajsig_ros.pipeline.trackers import sensor_for
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.sources.observation import CameraMotion, PointObservation

WIDTH, HEIGHT, FOCAL = 320, 240, 300.0
YELLOW, RED, GREEN, BLUE = (0, 255, 255), (10, 10, 230), (0, 200, 0), (255, 40, 0)
FRAME_TIME = 33_333_333
FIRST_STAMP = 100 * 10**9


def wall(level=110):
    return np.full((HEIGHT, WIDTH, 3), level, np.uint8)


def texture(width=WIDTH, height=HEIGHT, seed=0):
    blocks = np.random.default_rng(seed).integers(50, 200, (height // 9, width // 9, 1), np.uint8)
    grey = cv2.resize(blocks, (width, height), interpolation=cv2.INTER_NEAREST)
    return cv2.GaussianBlur(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), (3, 3), 0)


def with_disc(image, centre, radius=8, colour=YELLOW):
    sixteenths = tuple(round(16 * value) for value in centre)
    return cv2.circle(image.copy(), sixteenths, round(16 * radius), colour, -1, cv2.LINE_AA, 4)


def with_person(image, torso_x, hand, pattern=False, marker=YELLOW):
    """A dark torso 70 pixels wide, a head, and an arm from the shoulder to a ball in the hand."""
    image, x, hand = image.copy(), round(torso_x), tuple(map(round, hand))
    image[80:, x - 35 : x + 35] = texture(seed=2)[80:, :70] // 2 if pattern else (60, 35, 25)
    cv2.circle(image, (x, 58), 18, (120, 150, 205), -1)
    elbow = ((x + 30 + hand[0]) // 2, 175)
    cv2.polylines(image, [np.array([(x + 30, 95), elbow, hand])], False, (85, 50, 35), 14)
    return with_disc(image, hand, 7, marker)


def header(stamp=FIRST_STAMP, frame="camera"):
    sec, nanosec = divmod(stamp, 10**9)
    return SimpleNamespace(stamp=SimpleNamespace(sec=sec, nanosec=nanosec), frame_id=frame)


def raw(array, encoding="bgr8", stamp=FIRST_STAMP, frame="camera", padding=0):
    rows = np.frombuffer(array.tobytes(), np.uint8).reshape(len(array), -1)
    return SimpleNamespace(
        header=header(stamp, frame),
        height=array.shape[0],
        width=array.shape[1],
        encoding=encoding,
        is_bigendian=array.dtype.byteorder == ">",
        step=rows.shape[1] + padding,
        data=np.pad(rows, ((0, 0), (0, padding))).tobytes(),
    )


def info(focal=FOCAL, cx=160.0, tx=0.0, d=(), size=(WIDTH, HEIGHT), **changes):
    fields = {
        "header": header(0),
        "width": size[0],
        "height": size[1],
        "distortion_model": "plumb_bob",
        "d": d,
        "k": [focal, 0, cx, 0, focal, 120, 0, 0, 1],
        "r": [1, 0, 0, 0, 1, 0, 0, 0, 1],
        "p": [focal, 0, cx, tx, 0, focal, 120, 0, 0, 0, 1, 0],
        "binning_x": 0,
        "binning_y": 0,
        "roi": SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0),
    }
    return SimpleNamespace(**fields | changes)


class Film:
    """Shows a sensor one frame after another."""

    def __init__(self, source="mono", infos=(), period=FRAME_TIME, **settings):
        self.sensor = sensor_for(TrackingSettings(source=source, **settings))
        for index, message in enumerate(infos):
            self.sensor.camera_info(index, message)
        self.stamp, self.period = FIRST_STAMP, period
        self.motions = []

    def positions(self, *images):
        self.stamp += self.period
        encodings = {"uint8": "bgr8", "uint16": "16UC1", "float32": "32FC1"}
        seen = self.sensor.track(
            *(raw(one, encodings[one.dtype.name], self.stamp) for one in images)
        )
        self.motions += [one for one in seen if isinstance(one, CameraMotion)]
        self.tracks = {one.track: one.position for one in seen if isinstance(one, PointObservation)}
        return [one.position for one in self.sensor.primary] or [None]

    def position(self, *images):
        return self.positions(*images)[0]

    def error(self, image, truth):
        """Pixels between a single camera's answer and the truth; infinite when it is lost."""
        position = self.position(image)
        return np.inf if position is None else np.hypot(*(position * image.shape[1] - truth))
