"""The recognizer node: the sample stream or described strokes in, gestures out."""

import time

from rclpy.parameter import Parameter
from std_srvs.srv import SetBool, Trigger

from trajsig_ros import msg, srv
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.library_keeper import LibraryKeeper
from trajsig_ros.nodes.rviz import RvizMarkers
from trajsig_ros.nodes.state import StatePublisher
from trajsig_ros.nodes.support import messages
from trajsig_ros.nodes.support.messages import EVENT_DEPTH, STREAM_DEPTH
from trajsig_ros.nodes.support.parameters import ros_value
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.saved_state import SavedState
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.nodes.teaching import Teaching
from trajsig_ros.pipeline.events import CutStroke, Gesture, Kind, Sample
from trajsig_ros.pipeline.gate import MUTED
from trajsig_ros.pipeline.model import check_labels
from trajsig_ros.pipeline.recognition import Recognition
from trajsig_ros.reasons import Reason
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.gate import GateSettings
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.sources.points import camera_motion_from
from trajsig_ros.sources.stamps import nanoseconds_of


class RecognizerNode(StageNode):
    NAME = "recognizer"
    LIVE = (*GateSettings.declared(), "sensitivity")

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        self._saved = SavedState(self, self.config.chosen())
        self._keeper = LibraryKeeper(self)
        # Microseconds keep the ids rising across restarts, and exact as JSON numbers.
        self._recognition = Recognition(self._keeper.model_for, self.config, time.time_ns() // 1000)
        self._restore()
        self._view_changes = 0
        self._was_drawing = False

        self._accepted = self.create_publisher(msg.GestureResult, "gesture", EVENT_DEPTH)
        self._refused = self.create_publisher(msg.GestureResult, "gesture/rejected", EVENT_DEPTH)
        self._early = self.create_publisher(msg.GestureResult, "gesture/progress", 1)
        self._rviz = RvizMarkers(self)
        self._state = StatePublisher(self, self._recognition)
        self._teaching = Teaching(self, self._keeper, self._recognition, self._stroke_from)
        self.serve(srv.Classify, "classify", self._classify)
        self.serve(SetBool, "mute", self._mute)
        self.serve(Trigger, "reset_view", self._reset_view)
        for kind, topic, callback, depth in (
            (msg.CameraMotion, "marker/camera_motion", self._on_camera_motion, STREAM_DEPTH),
            (msg.Sample, "trajectory/stream", self._on_sample, STREAM_DEPTH),
            (msg.Descriptor, "descriptor", self._on_descriptor, EVENT_DEPTH),
        ):
            self.create_subscription(kind, topic, self.guarded(callback), depth)
        self.announce_ready()

    def status(self) -> dict[str, object]:
        return {
            "state": self._state.text,
            "method": self._recognition.method,
            "gestures taught": len(self._recognition.in_use().recognizer.labels),
        }

    def reconfigure(self, config: Config) -> None:
        if not self._restoring and config.gate != self.config.gate:
            check_labels(config.gate, self._keeper.model.library)
        self._recognition.gate.configure(config.gate)
        self._keeper.set_sensitivity(config.recognition.sensitivity)
        self._save(config)

    def destroy_node(self) -> None:
        self._saved.close()
        super().destroy_node()

    def _restore(self) -> None:
        """A robot that was muted, or limited to some labels, must stay so after a crash."""
        saved = self._saved.load()
        if not saved:
            check_labels(self.config.gate, self._keeper.model.library)
        self._recognition.gate.hold(MUTED, bool(saved.pop("muted", False)), 0)
        self._restoring = True  # a label that was forgotten since must not keep the node down
        if saved:
            self.set_parameters_atomically([Parameter(n, value=v) for n, v in saved.items()])
            self.get_logger().info("kept the mute and the parameters that were set before it ended")
        self._restoring = False

    def _save(self, config: Config) -> None:
        values = config.values()
        muted = MUTED in self._recognition.gate.holds
        self._saved.save({"muted": muted, **{name: ros_value(values[name]) for name in self.LIVE}})

    def _stroke_from(self, trajectory: msg.Trajectory) -> CutStroke:
        return messages.stroke_from_message(trajectory, self.config)

    def _on_camera_motion(self, message: msg.CameraMotion) -> None:
        self._recognition.gate.motions.add(camera_motion_from(message))

    def _on_sample(self, message: msg.Sample) -> None:
        self.tally["samples"] += 1
        sample, sessions = messages.sample_from(message), self._recognition.sessions
        if sample.kind == Kind.END:
            self._teaching.watch(sessions.get(sample.track), ended=True)
        try:
            delay = self.delay_of(sample.stamp, nanoseconds_of(message.sent))
            self._publish(self._recognition.sample(sample, delay))
        except InputError as error:
            self._refuse_input(sample, message, error)
            raise
        self._state.heard(usable=True)
        self._rviz.sample(sample)
        if sample.kind != Kind.POINT:
            return
        self._teaching.watch(self._recognition.sessions.get(sample.track), ended=False)
        watched = self._early.get_subscription_count()
        if watched and (guess := self._recognition.early_guess(sample.track)):
            self._early.publish(messages.gesture_message(guess))

    def _refuse_input(self, sample: Sample, message: msg.Sample, error: InputError) -> None:
        """Once a movement, say in public why nothing can come of it."""
        self._state.heard(usable=False)
        if sample.drawing and not self._was_drawing:
            self._refused.publish(messages.invalid_message(message.header, error))
        self._was_drawing = sample.drawing

    def _on_descriptor(self, message: msg.Descriptor) -> None:
        self.tally["strokes"] += 1
        if message.method != self._recognition.method:
            self.warn("method", self._recognition.mismatch(message.method))
        try:
            described = messages.described_from(message, self.config)
        except InputError as error:
            fault = message.trajectory.fault.removeprefix("invalid: ")
            self._refused.publish(messages.invalid_message(message.header, fault or error))
            raise
        stroke = described.stroke
        # The pause that ends a stroke is no delay.
        cut_at = stroke.end_stamp + round(self.config.segmentation.pause * 1e9) * bool(stroke.track)
        delay = self.delay_of(cut_at, nanoseconds_of(message.sent))
        self._publish(self._recognition.stroke(described, delay))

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
        if gestures:
            self._state.publish()
            changes = self._recognition.in_use().recognizer.view_changes
            if changes > self._view_changes:
                self.warn("view", "the gestures show another viewpoint; reset_view undoes that")
            self._view_changes = changes

    def _classify(
        self, request: srv.Classify.Request, response: srv.Classify.Response
    ) -> srv.Classify.Response:
        try:
            gesture = self._recognition.classify(self._stroke_from(request.trajectory))
            response.result = messages.gesture_message(gesture)
        except InputError as error:
            response.result = messages.invalid_message(request.trajectory.header, error)
        return response

    def _mute(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self._recognition.gate.hold(MUTED, request.data, self._recognition.stamp)
        self._save(self.config)
        self._state.publish()
        return SetBool.Response(success=True, message="muted" if request.data else "listening")

    def _reset_view(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._recognition.in_use().recognizer.reset_view()
        for session in self._recognition.sessions.values():
            session.recognizer.reset_view()
        return Trigger.Response(success=True, message="the taught view is assumed again")


def main() -> int:
    return run_node(RecognizerNode)
