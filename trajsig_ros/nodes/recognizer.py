"""The recognizer node: descriptions and the sample stream in, gestures out."""

import time

from std_srvs.srv import SetBool, Trigger

from trajsig_ros import msg, srv
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.library_keeper import LibraryKeeper
from trajsig_ros.nodes.rviz import RvizMarkers
from trajsig_ros.nodes.support import messages
from trajsig_ros.nodes.support.messages import EVENT_DEPTH, STREAM_DEPTH
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.nodes.teaching import Teaching
from trajsig_ros.pipeline.events import CutStroke, Gesture
from trajsig_ros.pipeline.ordering import InOrder
from trajsig_ros.pipeline.recognition import Recognition
from trajsig_ros.reasons import Reason, code_of
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.gate import GateSettings
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.sources.observation import CameraMotion
from trajsig_ros.sources.stamps import nanoseconds_of, stamp_of

_MUTED = Reason.MUTED.because("recognition was muted while this was drawn")


class Recognizer(StageNode):
    NAME = "recognizer"
    LIVE = tuple(GateSettings.declared())

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        self._reading = self.config.cleaning, self.config.axes
        keeper = LibraryKeeper(self)
        self._recognition = Recognition(keeper.taught_for, self.config)
        self._order: InOrder[msg.Sample | msg.Descriptor] = InOrder()
        self._handle = self.guarded(self._on_ordered)
        self._accepted = self.create_publisher(msg.GestureResult, "gesture", EVENT_DEPTH)
        self._refused = self.create_publisher(msg.GestureResult, "gesture/rejected", EVENT_DEPTH)
        self._early = self.create_publisher(msg.GestureResult, "gesture/progress", 1)
        self._rviz = RvizMarkers(self)
        self._teaching = Teaching(self, keeper, self._recognition, self._stroke_from)
        self.create_service(srv.Classify, "classify", self._classify)
        self.create_service(SetBool, "mute", self._mute)
        self.create_service(Trigger, "reset_view", self._reset_view)
        self.create_subscription(
            msg.CameraMotion, "marker/camera_motion", self._on_camera_motion, STREAM_DEPTH
        )
        self.create_subscription(msg.Sample, "trajectory/stream", self._on_sample, STREAM_DEPTH)
        self.create_subscription(msg.Descriptor, "descriptor", self._on_descriptor, EVENT_DEPTH)
        self.chores.append(lambda: self._take(self._order.due(time.monotonic())))
        self.announce_ready()

    def status(self) -> dict[str, object]:
        holds = [code_of(reason).word for reason in sorted(self._recognition.gate.holds)]
        return {
            "state": ", ".join(holds) or "listening",
            "method": self._recognition.method,
            "gestures taught": len(self._recognition.in_use().recognizer.labels),
        }

    def reconfigure(self, config: Config) -> None:
        self._recognition.gate.settings = config.gate

    def _stroke_from(self, trajectory: msg.Trajectory) -> CutStroke:
        return messages.stroke_from_message(trajectory, *self._reading)

    def _on_camera_motion(self, message: msg.CameraMotion) -> None:
        shifts = message.duration, message.background_shift, message.marker_shift
        motion = CameraMotion(stamp_of(message), message.header.frame_id, *shifts)
        self._recognition.gate.camera_moved(motion)

    def _on_sample(self, message: msg.Sample) -> None:
        self.tally["samples"] += 1
        self._take(self._order.push(message.sequence, message, time.monotonic()))

    def _on_descriptor(self, message: msg.Descriptor) -> None:
        self.tally["strokes"] += 1
        if message.method != self._recognition.method:
            self.warn("method", self._recognition.mismatch(message.method))
        self._take(self._order.push(message.trajectory.sequence, message, time.monotonic()))

    def _take(self, ordered: list[msg.Sample | msg.Descriptor]) -> None:
        for message in ordered:
            self._handle(message)

    def _on_ordered(self, message: msg.Sample | msg.Descriptor) -> None:
        sent = nanoseconds_of(message.sent)
        if isinstance(message, msg.Descriptor):
            self._recognise_stroke(message, sent)
            return
        sample = messages.sample_from(message)
        self._publish(self._recognition.sample(sample, self.delay_of(sample.stamp, sent)))
        self._rviz.sample(sample)
        if self._early.get_subscription_count() and (guess := self._recognition.early_guess()):
            self._early.publish(messages.gesture_message(guess))

    def _recognise_stroke(self, message: msg.Descriptor, sent: int) -> None:
        try:
            described = messages.described_from(message, *self._reading)
        except InputError as error:
            self._refused.publish(_invalid(message.trajectory, error))
            raise
        stroke = described.stroke
        if not self._teaching.takes(stroke):
            # The pause that ends a stroke is no delay.
            cut_at = self._recognition.stamp if stroke.sequence else stroke.end_stamp
            self._publish(self._recognition.stroke(described, self.delay_of(cut_at, sent)))

    def _publish(self, gestures: list[Gesture]) -> None:
        for gesture in gestures:
            publisher = self._accepted if gesture.accepted else self._refused
            publisher.publish(messages.gesture_message(gesture))
            self.tally["accepted" if gesture.accepted else "refused"] += 1
            self._rviz.gesture(gesture)
            if gesture.accepted:
                self.get_logger().info(f"{gesture.label!r} ({gesture.confidence:.2f})")
            elif gesture.reason_code in (Reason.STALE, Reason.INVALID):
                self.warn("refused", gesture.reason)

    def _classify(
        self, request: srv.Classify.Request, response: srv.Classify.Response
    ) -> srv.Classify.Response:
        try:
            gesture = self._recognition.classify(self._stroke_from(request.trajectory))
            response.result = messages.gesture_message(gesture)
        except InputError as error:
            response.result = _invalid(request.trajectory, error)
        return response

    def _mute(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self._recognition.hold(_MUTED, request.data)
        return SetBool.Response(success=True, message="muted" if request.data else "listening")

    def _reset_view(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._recognition.in_use().recognizer.reset_view()
        return Trigger.Response(success=True, message="the taught view is assumed again")


def _invalid(trajectory: msg.Trajectory, error: InputError) -> msg.GestureResult:
    reason = trajectory.fault or Reason.INVALID.because(error)
    return msg.GestureResult(header=trajectory.header, reason=reason, progress=1.0)


def main() -> int:
    return run_node(Recognizer)
