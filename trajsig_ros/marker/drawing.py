"""The debug image: what has the marker's colour, what is locked on, and where it has been."""

from collections.abc import Sequence

import cv2
import numpy as np

from trajsig_ros.camera.images import Picture
from trajsig_ros.marker.colour import SHIFT, table_of
from trajsig_ros.marker.marker import Marker
from trajsig_ros.marker.pixels import SURE
from trajsig_ros.trajectory.arrays import Array

_WIDEST = 640  # the image is for people, and must not cost the frames that it shows
_TRAIL = 2.0  # seconds
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)


def debug_image(picture: Picture, markers: Sequence[Marker], lines: Sequence[str]) -> Array:
    """BGR: dim grey, but for the pixels of the markers' colours, with boxes, trails and text."""
    zoom = min(1.0, _WIDEST / picture.pixels.shape[1])
    small = cv2.resize(picture.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
    colour = Picture(small, picture.red_first).bgr()
    image = cv2.cvtColor(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY) // 2, cv2.COLOR_GRAY2BGR)
    levels = tuple(np.moveaxis(colour >> SHIFT, 2, 0))
    for marker in markers:
        mask = table_of(marker.colour, False)[levels] >= SURE
        cv2.copyTo(colour, mask.view(np.uint8), image)
    for marker in markers:
        recent = [blob[:2] for time, blob in marker.trail if time > marker.trail[-1][0] - _TRAIL]
        path = np.rint(zoom * np.reshape(recent, (-1, 2))).astype(np.int32)
        cv2.polylines(image, [path], False, marker.colour.bgr, 2, cv2.LINE_AA)
        if marker.blob:
            rows, columns = marker.blob.region()
            corners = zoom * np.array([[columns.start, rows.start], [columns.stop, rows.stop]])
            near, far = corners.astype(int).tolist()
            cv2.rectangle(image, near, far, _WHITE, 1)
    for row, line in enumerate(lines, start=1):
        for offset, ink in ((1, _BLACK), (0, _WHITE)):
            place = (8 + offset, 24 * row + offset)
            cv2.putText(image, line, place, cv2.FONT_HERSHEY_SIMPLEX, 0.6, ink, 1, cv2.LINE_AA)
    return image
