"""The marker_tracker node: synchronised images in, the marker's position out."""

import functools
import time
from dataclasses import replace

from geometry_msgs.msg import PointStamped
from rclpy.parameter import Parameter
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from trajsig_ros import msg, srv
from trajsig_ros.camera.pairing import PairingWatch
from trajsig_ros.errors import InputError
from trajsig_ros.marker.sensing import MarkerSensor
from trajsig_ros.nodes.debug_image import DebugImage
from trajsig_ros.nodes.support.messages import STREAM_DEPTH, header_from, point_from
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode, drops
from trajsig_ros.nodes.support.subscriptions import MatchedSubscription
from trajsig_ros.nodes.support.upstream import bridge_decoder, pairer_for
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.sources.observation import CameraMotion, Observation
from trajsig_ros.sources.stamps import stamp_of
from trajsig_ros.sources.topics import rectified_by_name

_DEFAULT_TOPICS = {
    "rgbd": ("color/image_raw", "depth/image_raw"),
    "stereo": ("left/image_rect_color", "right/image_rect_color"),
    "mono": ("color/image_raw",),
}
_CHECK_PERIOD = 2.5  # seconds between checks that frames are getting through
_LONGEST_MISS = 1.0  # seconds; a longer gap is a camera that stopped, not frames that were lost


class MarkerTracker(StageNode):
    NAME = "marker_tracker"
    LIVE = ("marker", "marker2")

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        self._settings = self.config.tracking
        self._topics = self.config.camera_topics
        self._source = self._settings.camera_source
        if self._source not in _DEFAULT_TOPICS:
            raise InputError("source points needs no marker_tracker: start the other three nodes")
        given = self._topics.image_topic, self._topics.image2_topic
        defaults = _DEFAULT_TOPICS[self._source]
        names = [self.resolve_topic_name(a or b) for a, b in zip(given, defaults, strict=False)]
        settings = self._settings
        if settings.rectified == "auto":
            settings = replace(settings, rectified=rectified_by_name(names[0]))
        self._sensor = MarkerSensor(settings, bridge_decoder())
        self._sensor.prepare()
        self._watch = PairingWatch((names[0], names[-1]))
        self._pairer = pairer_for(self._watch) if len(names) > 1 else None
        self._checked_at, self._checked_frames = time.monotonic(), 0
        self._last_stamp = self._missed = 0
        self._positions = [
            self.create_publisher(PointStamped, f"{name}/position", STREAM_DEPTH)
            for name in ("marker", "marker2")
        ]
        self._motion = self.create_publisher(msg.CameraMotion, "marker/camera_motion", STREAM_DEPTH)
        self._debug = DebugImage(self, self._sensor)
        self.create_service(srv.LearnMarker, "learn_marker", self._learn_marker)
        self._images = [self._listen(index, name) for index, name in enumerate(names)]
        self.chores.append(self._check_input)
        self.announce_ready()

    def status(self) -> dict[str, object]:
        return {
            "state": self._sensor.state,
            "topics": ", ".join(images.offer.topic for images in self._images),
            "pairing": type(self._pairer).__name__ if self._pairer else "none",
            **drops({"missed or unpaired": self._missed, **self._sensor.dropped}),
        }

    def reconfigure(self, config: Config) -> None:
        MarkerSensor(config.tracking)  # check both colours before changing either
        for index, name in enumerate(self.LIVE):
            if (colour := getattr(config.tracking, name)) != getattr(self.config.tracking, name):
                self._sensor.set_marker(index, colour)

    def _listen(self, index: int, name: str) -> MatchedSubscription:
        """Suffixes go on after remapping, which would otherwise miss them."""
        base = name.removesuffix("/compressedDepth").removesuffix("/compressed")
        suffix = "/compressedDepth" if self._source == "rgbd" and index else "/compressed"
        raw, packed = (name, Image), (name + suffix * (name == base), CompressedImage)
        choices = {
            "auto": [raw, packed, (name, CompressedImage)] if name == base else [packed],
            "raw": [raw],
            "compressed": [packed],
        }[self._topics.transport]
        info = (self._topics.info_topic, self._topics.info2_topic)[index]
        beside = f"{base.rpartition('/')[0]}/camera_info", f"{base}/camera_info"
        infos = [(self.resolve_topic_name(one), CameraInfo) for one in ([info] if info else beside)]
        on_info = functools.partial(self._sensor.camera_info, index)
        MatchedSubscription(self, infos, on_info, depth=1, latched=True)
        on_image = functools.partial(self._on_image, index)
        return MatchedSubscription(self, choices, on_image, self._topics.queue_size)

    def _on_image(self, index: int, image: Image | CompressedImage) -> None:
        arrival = self.now()
        self.tally["second images" if index else "images"] += 1
        self._watch.saw(index, image, arrival)
        pairs = self._pairer.add(index, image, arrival) if self._pairer else [(image, None)]
        for first, second in pairs:
            self._watch.paired()
            self._count(stamp_of(first))
            for observation in self._sensor.track(first, second, arrival):
                self._publish(observation)
            self.delay_of(self._last_stamp)
            self._debug.show(first.header)

    def _count(self, stamp: int) -> None:
        self.tally["frames"] += 1
        step, period = (stamp - self._last_stamp) / 1e9, self._watch.period
        if period and 1.5 * period < step < _LONGEST_MISS:
            self._missed += round(step / period) - 1
        self._last_stamp = stamp

    def _publish(self, seen: Observation) -> None:
        if isinstance(seen, CameraMotion):
            motion = msg.CameraMotion(
                header=header_from(seen.stamp, seen.frame),
                duration=float(seen.duration),
                background_shift=float(seen.background_shift),
                marker_shift=float(seen.marker_shift),
            )
            self._motion.publish(motion)
        elif seen.position is not None:
            header, point = header_from(seen.stamp, seen.frame), point_from(seen.position)
            self._positions[seen.marker].publish(PointStamped(header=header, point=point))
            self.tally["positions"] += 1

    def _check_input(self) -> None:
        if time.monotonic() - self._checked_at < _CHECK_PERIOD:
            return
        topics = [images.offer.topic for images in self._images]
        self._watch.topics = topics[0], topics[-1]
        if self._pairer:
            self.warn("pairing", self._watch.diagnosis())
        elif self.tally["frames"] == self._checked_frames:
            self.warn("pairing", f"nothing arrives on {topics[0]}: `trajsig doctor` lists cameras")
        self.warn("stamps", self._sensor.notice)
        self._checked_at, self._checked_frames = time.monotonic(), self.tally["frames"]

    def _learn_marker(
        self, request: srv.LearnMarker.Request, response: srv.LearnMarker.Response
    ) -> srv.LearnMarker.Response:
        name, box = self.LIVE[request.second], (request.x, request.y, request.width, request.height)
        try:
            colour = self._sensor.learn_marker(int(request.second), box)
        except InputError as error:
            return srv.LearnMarker.Response(success=False, message=str(error))
        self.config = self.config.changed(**{name: colour})
        self.set_parameters([Parameter(name, value=colour)])
        return srv.LearnMarker.Response(success=True, message=colour)


def main() -> int:
    return run_node(MarkerTracker)
