"""The web_page node: one read-only page with the image, the state, the results and the gestures."""

import json
import math
import time
from typing import Any

import cv2
from sensor_msgs.msg import Image

from trajsig_ros import msg
from trajsig_ros.camera.images import picture_from
from trajsig_ros.datasets.libraries import BUILT_IN, library_file, open_library
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.feed import Feed, result_detail
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.nodes.web.server import PageServer
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE

# Set by judgement:
_RESULTS = 20  # that the page lists
_WATCHED_FOR = 3.0  # seconds after a request for the image for which the tracker keeps drawing
_IMAGE_AGE = 2.0  # seconds after which an image would pass a lost camera off as a still scene
_IMAGE_WIDTH = 960  # pixels at most; the page shows no more
_JPEG_QUALITY = 75  # out of 100


class WebPageNode(StageNode):
    """The server's threads only read values that this node replaces whole, so there is no lock."""

    NAME = "web_page"

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        self._results: list[dict[str, Any]] = []
        self._activity = ""
        self._image: tuple[Image | None, float] = None, -math.inf
        self._watched_at = -math.inf
        self._images = None
        self._feed = Feed(self, self._on_result, self._on_activity)
        self.periodic_tasks.append(self._follow_viewers)
        routes = {
            "/status.json": ("application/json", self._status_json),
            "/gestures.json": ("application/json", self._gestures_json),
            "/image.jpg": ("image/jpeg", self._image_jpeg),
        }
        self.server = PageServer(self.config.web.web_host, self.config.web.web_port, routes)
        self.get_logger().info(f"the page is at {self.server.url}")

    def status(self) -> dict[str, object]:
        return {"page": self.server.url}

    def destroy_node(self) -> None:
        self.server.close()
        super().destroy_node()

    def _on_result(self, result: msg.GestureResult) -> None:
        shown = {name: getattr(result, name) for name in ("accepted", "label", "reason")}
        shown |= {"detail": result_detail(result), "time": time.time()}
        self._results = [shown, *self._results[: _RESULTS - 1]]

    def _on_activity(self, activity: msg.Activity) -> None:
        self._activity = activity.text

    def _on_image(self, image: Image) -> None:
        self._image = image, time.monotonic()

    def _follow_viewers(self) -> None:
        """A tracker draws its image only while somebody subscribes."""
        watched = time.monotonic() - self._watched_at < _WATCHED_FOR
        if watched and self._images is None:
            self._images = self.create_subscription(Image, "debug_image", self._on_image, 1)
        elif not watched and self._images is not None:
            self.destroy_subscription(self._images)
            self._images = None

    def _status_json(self) -> bytes:
        state, name = self._feed.state, self.config.library.library
        status = {
            "state": state.text,
            "controller": state.controller,
            "activity": self._activity,
            "results": self._results,
            "library": name if name in BUILT_IN else str(library_file(name).version()),
        }
        return json.dumps(status).encode()

    def _gestures_json(self) -> bytes:
        from trajsig_ros.nodes.web.pictures import gesture_pictures  # it loads Matplotlib

        try:
            library = open_library(self.config.library.library)
        except (InputError, OSError) as error:
            return json.dumps({"pictures": [], "note": str(error)}).encode()
        pictures, count = gesture_pictures(library), len(library.counts())
        note = f"The first {len(pictures)} of {count} gestures." if count > len(pictures) else ""
        return json.dumps({"pictures": pictures, "note": note}).encode()

    def _image_jpeg(self) -> bytes:
        self._watched_at = time.monotonic()
        image, received_at = self._image
        if image is None or self._watched_at - received_at > _IMAGE_AGE:
            return b""
        pixels = picture_from(image).bgr()
        if (scale := _IMAGE_WIDTH / image.width) < 1:
            pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return bytes(
            cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].data
        )


def main() -> int:
    return run_node(WebPageNode)
