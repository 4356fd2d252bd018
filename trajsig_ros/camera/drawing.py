"""The debug image and the overlay: what is tracked, and where it has been."""

from collections.abc import Iterable, Mapping, Sequence

import cv2
import numpy as np

from trajsig_ros.camera.ellipse import Ellipse, region_of
from trajsig_ros.camera.images import Picture
from trajsig_ros.camera.tracker import Detection, Tracker
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
_WIDEST = 640  # pixels; the image is for people, and must not cost the frames that it shows
_WHITE, _BLACK, _GREEN = (255, 255, 255), (0, 0, 0), (80, 255, 80)


def annotated(
    picture: Picture,
    tracker: Tracker,
    detections: Sequence[Detection],
    trails: Mapping[tuple[int, int], Iterable[tuple[float, Ellipse]]],
    primary: int,
    lines: Sequence[str],
) -> Array:
    """BGR, with each track's box, id and trail: green for the primary track, or else white."""
    zoom = min(1.0, _WIDEST / picture.pixels.shape[1])
    small = cv2.resize(picture.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
    image = Picture(small, picture.red_first).bgr()
    tracker.draw(image, zoom)
    for one in detections:
        ink = _GREEN if one.track == primary else _WHITE
        path = zoom * np.array([outline[:2] for _, outline in trails[one.track, one.marker]])
        cv2.polylines(image, [np.rint(path).astype(np.int32)], False, ink, 1, cv2.LINE_AA)
        rows, columns = region_of(one.outline)
        corners = zoom * np.array([[columns.start, rows.start], [columns.stop, rows.stop]])
        near, far = corners.astype(int).tolist()
        cv2.rectangle(image, near, far, ink, 2)
        _write(image, str(one.track), far[0] + 4, near[1] + 12)
    for row, line in enumerate(lines, start=1):
        _write(image, line, 8, 24 * row)
    return image


def _write(image: Array, text: str, x: int, y: int) -> None:
    for offset, ink in ((1, _BLACK), (0, _WHITE)):
        place = (x + offset, y + offset)
        cv2.putText(image, text, place, cv2.FONT_HERSHEY_SIMPLEX, 0.6, ink, 1, cv2.LINE_AA)
