"""The hri_bridge node: ROS4HRI's tracked bodies in as tracks, and gestures out as intents.

REP 155 lists the bodies on one topic, and gives each a skeleton topic of its own.
"""

import functools
import json
import time
from collections.abc import Callable
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import String

from trajsig_ros import msg
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.messages import EVENT_DEPTH, LATCHED, STREAM_DEPTH, tracks_message
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.nodes.support.subscriptions import type_named
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE, is_replay
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.points import SKELETON_TYPE, PointSource
from trajsig_ros.sources.stamps import stamp_of
from trajsig_ros.sources.topics import INFO_TYPE

_ANY = QoSProfile(depth=30, reliability=ReliabilityPolicy.BEST_EFFORT)  # suits every publisher
# Set by judgement:
_OPEN_FRAMES = 3  # that may wait for a body's skeleton
_PATIENCE = 0.1  # seconds that a frame waits for them
_LINGER = 2.0  # seconds for which an id that has left the list is still listened to
_SILENCE = 5.0  # seconds without a list of bodies after which the user is told
_MOST_TRACKS = 1000  # whose bodies are remembered, for gestures that end as a person leaves
_USUAL_PRIORITY = 128  # as Intent.msg gives it


class HriBridgeNode(StageNode):
    NAME = "hri_bridge"

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        try:
            ids, skeleton, self._intent = map(
                type_named, ("hri_msgs/msg/IdsList", SKELETON_TYPE, "hri_actions_msgs/msg/Intent")
            )
        except ImportError as error:
            self.destroy_node()
            raise InputError(
                f"ROS4HRI needs hri_msgs and hri_actions_msgs ({error}): install "
                "ros-$ROS_DISTRO-hri-msgs and ros-$ROS_DISTRO-hri-actions-msgs"
            ) from error
        topics = self.config.hri
        root = self.resolve_topic_name(topics.humans_topic or "/humans")
        self._source = PointSource(self.config.points.point, self.config.channels.two_hands)
        self._frames: dict[int, tuple[float, dict[str, list[PointObservation]]]] = {}  # by stamp
        self._body_of: dict[int, str] = {}  # by track
        self._bodies = _SubscriptionsById(
            self, f"{root}/bodies", "skeleton2d", skeleton, _ANY, self._on_body
        )
        self._persons = _SubscriptionsById(self, f"{root}/persons", "body_id", String, LATCHED)
        self._has_image_size, self._heard_at = False, time.monotonic()

        self._tracks = self.create_publisher(msg.Tracks, "tracks", STREAM_DEPTH)
        replayed = is_replay(self.get_namespace())
        name = topics.intents_topic.lstrip("/") if replayed else topics.intents_topic
        self._intents = self.create_publisher(self._intent, name, EVENT_DEPTH)
        self.create_subscription(ids, f"{root}/bodies/tracked", self._on_bodies, _ANY)
        self.create_subscription(ids, f"{root}/persons/tracked", self._persons.update, _ANY)
        self.create_subscription(msg.GestureResult, "gesture", self._on_gesture, EVENT_DEPTH)
        self.periodic_tasks += [self._publish_frames, self._check_input]
        self.announce_ready()

    def status(self) -> dict[str, object]:
        return {"bodies": len(self._bodies.ids)}

    def _on_bodies(self, listed: Any) -> None:
        self._heard_at = time.monotonic()
        self._bodies.update(listed)
        if not listed.ids and not self._frames:
            nobody = PointObservation(stamp_of(listed), listed.header.frame_id, 0, None)
            self._tracks.publish(tracks_message([nobody]))

    def _on_body(self, body: str, skeleton: Any) -> None:
        self.tally["skeletons"] += 1
        pushed = self._source.push(skeleton, self.now(), body)
        if seen := [one for one in pushed if isinstance(one, PointObservation)]:
            self._body_of |= {one.track: body for one in seen if one.position is not None}
            if len(self._body_of) > _MOST_TRACKS:
                del self._body_of[next(iter(self._body_of))]
            self._frames.setdefault(seen[0].stamp, (time.monotonic(), {}))[1][body] = seen
            self._publish_frames()

    def _publish_frames(self) -> None:
        """The buffer takes one message for each stamp, so the bodies of a frame go together."""
        for stamp, (opened, bodies) in list(self._frames.items()):
            waits = len(self._frames) <= _OPEN_FRAMES and time.monotonic() - opened < _PATIENCE
            if waits and not bodies.keys() >= self._bodies.ids:
                return
            del self._frames[stamp]
            self._tracks.publish(tracks_message([one for seen in bodies.values() for one in seen]))

    def _on_gesture(self, gesture: msg.GestureResult) -> None:
        kind, body = self._intent, self._body_of.get(gesture.track_id)
        persons = (name for name, one in self._persons.latest.items() if body and one.data == body)
        intent = kind(
            intent=gesture.label,
            data=json.dumps({"body": body, "track_id": gesture.track_id, "id": gesture.id}),
            source=next(persons, kind.UNKNOWN_AGENT),
            modality=kind.MODALITY_MOTION,
            priority=_USUAL_PRIORITY,
            confidence=gesture.confidence,
        )
        self._intents.publish(intent)
        self.tally["intents"] += 1

    def _check_input(self) -> None:
        self.warn("point", self._source.point_notice)
        if time.monotonic() - self._heard_at > _SILENCE:
            self.warn("bodies", f"nothing arrives on {self._bodies.root}/tracked: start a detector")
        if not self._has_image_size and self._bodies.ids:
            self._listen_for_image_size()

    def _listen_for_image_size(self) -> None:
        """Skeletons are in shares of the image, so circles need its proportions."""
        given = self.config.camera_topics.info_topic
        listed = [name for name, kinds in self.get_topic_names_and_types() if INFO_TYPE in kinds]
        if name := given or min(listed, key=lambda name: "depth" in name, default=""):
            self._has_image_size = True
            resize = self._source.set_image_size
            self.create_subscription(CameraInfo, name, lambda i: resize(i.width, i.height), _ANY)


class _SubscriptionsById:
    """Subscribes to `root/<id>/name` for as long as an IdsList holds the id."""

    def __init__(
        self,
        node: StageNode,
        root: str,
        name: str,
        kind: Any,
        qos: QoSProfile,
        callback: Callable[[str, Any], None] | None = None,
    ) -> None:
        self.root, self._node, self._name, self._kind, self._qos = root, node, name, kind, qos
        self.ids: set[str] = set()
        self.latest: dict[str, Any] = {}
        self._callback = callback or self.latest.__setitem__
        self._subscriptions: dict[str, tuple[Any, float]] = {}  # and when each was last listed

    def update(self, listed: Any) -> None:
        now = time.monotonic()
        self.ids = {one for one in listed.ids if one.isascii() and one.isidentifier()}
        if unusable := set(listed.ids) - self.ids:
            self._node.warn("ids", f"the id {min(unusable)!r:.40} cannot be part of a topic's name")
        for one in self.ids:
            known = self._subscriptions.get(one)
            self._subscriptions[one] = known[0] if known else self._subscribe(one), now
        for one, (subscription, seen_at) in list(self._subscriptions.items()):
            if now - seen_at > _LINGER:
                self._node.destroy_subscription(subscription)
                del self._subscriptions[one]
                self.latest.pop(one, None)

    def _subscribe(self, one: str) -> Any:
        callback = self._node.guarded(functools.partial(self._callback, one))
        topic = f"{self.root}/{one}/{self._name}"
        return self._node.create_subscription(self._kind, topic, callback, self._qos)


def main() -> int:
    return run_node(HriBridgeNode)
