"""What the tracker nodes share: synchronised images in, tracks out."""

import functools
import time

from geometry_msgs.msg import PointStamped
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from trajsig_ros import msg
from trajsig_ros.camera.pairing import PairingWatch
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.debug_image import DebugImage
from trajsig_ros.nodes.support.messages import (
    STREAM_DEPTH,
    camera_motion_message,
    header_from,
    point_from,
    tracks_message,
)
from trajsig_ros.nodes.support.stage import StageNode, drops
from trajsig_ros.nodes.support.subscriptions import MatchedSubscription
from trajsig_ros.nodes.support.upstream import bridge_decoder, pairer_for
from trajsig_ros.pipeline.trackers import sensor_for
from trajsig_ros.recognition.hand.joints import hand_point
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.settings.tracking import POINTS, RGBD
from trajsig_ros.sources.observation import CameraMotion, Observation, PointObservation
from trajsig_ros.sources.stamps import stamp_of
from trajsig_ros.sources.topics import rectified_by_name

# Set by judgement:
_CHECK_PERIOD = 2.5  # seconds between checks that frames are getting through
_LONGEST_MISS = 1.0  # seconds; a longer gap is a camera that stopped, not frames that were lost


class CameraNode(StageNode):
    """A subclass gives its NAME, adds its own services, and calls `announce_ready`."""

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        settings, self._topics = self.config.tracking, self.config.camera_topics
        if settings.source == POINTS:
            raise InputError(f"source points needs no {self.NAME}: start the other three nodes")
        given = self._topics.image_topic, self._topics.image2_topic
        options = [
            [self.resolve_topic_name(one.strip()) for one in (name or default).split(",")]
            for name, default in zip(given, settings.camera.topics, strict=False)
        ]
        names = [first for first, *_ in options]
        self.sensor = sensor_for(rectified_by_name(settings, names[0]), bridge_decoder())
        self.sensor.prepare()
        self._watch = PairingWatch((names[0], names[-1]))
        self._pairer = pairer_for(self._watch) if len(names) > 1 else None
        self._checked_at, self._checked_frames = time.monotonic(), 0
        self._last_stamp = self._missed = 0
        self._positions = [
            self.create_publisher(PointStamped, f"{name}/position", STREAM_DEPTH)
            for name in ("marker", "marker2")
        ]
        self._tracks = self.create_publisher(msg.Tracks, "tracks", STREAM_DEPTH)
        self._motion = self.create_publisher(msg.CameraMotion, "marker/camera_motion", STREAM_DEPTH)
        self._debug = DebugImage(self, self.sensor)
        self._images = [self._listen(index, one) for index, one in enumerate(options)]
        self.periodic_tasks.append(self._check_input)

    def status(self) -> dict[str, object]:
        return {
            "state": self.sensor.tracker.state,
            "topics": ", ".join(images.offer.topic for images in self._images),
            "pairing": type(self._pairer).__name__ if self._pairer else "none",
            **drops({"missed or unpaired": self._missed, **self.sensor.dropped}),
        }

    def _listen(self, index: int, names: list[str]) -> MatchedSubscription:
        """Suffixes go on after remapping, which would otherwise miss them."""
        is_depth = index and self.sensor.settings.camera is RGBD
        suffix = "/compressedDepth" if is_depth else "/compressed"
        choices, beside = [], []
        for name in names:
            base = name.removesuffix("/compressedDepth").removesuffix("/compressed")
            raw, packed = (name, Image), (name + suffix * (name == base), CompressedImage)
            choices += {
                "auto": [raw, packed, (name, CompressedImage)] if name == base else [packed],
                "raw": [raw],
                "compressed": [packed],
            }[self._topics.transport]
            beside += [f"{base.rpartition('/')[0]}/camera_info", f"{base}/camera_info"]
        info = (self._topics.info_topic, self._topics.info2_topic)[index]
        infos = [(self.resolve_topic_name(one), CameraInfo) for one in ([info] if info else beside)]
        on_info = functools.partial(self.sensor.camera_info, index)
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
            self._publish(self.sensor.track(first, second, arrival))
            self.delay_of(self._last_stamp)
            self._debug.show(first.header)

    def _count(self, stamp: int) -> None:
        self.tally["frames"] += 1
        step, period = (stamp - self._last_stamp) / 1e9, self._watch.period
        if period and 1.5 * period < step < _LONGEST_MISS:
            self._missed += round(step / period) - 1
        self._last_stamp = stamp

    def _publish(self, observations: list[Observation]) -> None:
        for one in observations:
            if isinstance(one, CameraMotion):
                self._motion.publish(camera_motion_message(one))
        if points := [one for one in observations if isinstance(one, PointObservation)]:
            self._tracks.publish(tracks_message(points))
        for one in self.sensor.primary:
            assert one.position is not None
            point = point_from(hand_point(one.position) if one.is_hand else one.position)
            header = header_from(one.stamp, one.frame)
            self._positions[one.marker].publish(PointStamped(header=header, point=point))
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
        self.warn("stamps", self.sensor.notice)
        self._checked_at, self._checked_frames = time.monotonic(), self.tally["frames"]
