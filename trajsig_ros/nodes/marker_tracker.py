"""The marker_tracker node: synchronised images in, the coloured markers' tracks out."""

from rclpy.parameter import Parameter

from trajsig_ros import srv
from trajsig_ros.errors import InputError
from trajsig_ros.marker.tracker import ColourTracker
from trajsig_ros.nodes.support.camera_node import CameraNode
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE


class MarkerTrackerNode(CameraNode):
    NAME = "marker_tracker"
    LIVE = ("marker", "marker2")

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        if not isinstance(self.sensor.tracker, ColourTracker):
            raise InputError("marker_tracker follows colours: for bare hands, start hand_tracker")
        self._tracker = self.sensor.tracker
        self.create_service(srv.LearnMarker, "learn_marker", self._learn_marker)
        self.announce_ready()

    def reconfigure(self, config: Config) -> None:
        ColourTracker(config.tracking)  # check both colours before changing either
        for index, name in enumerate(self.LIVE):
            if (colour := getattr(config.tracking, name)) != getattr(self.config.tracking, name):
                self._tracker.set_marker(index, colour)

    def _learn_marker(
        self, request: srv.LearnMarker.Request, response: srv.LearnMarker.Response
    ) -> srv.LearnMarker.Response:
        name, box = self.LIVE[request.second], (request.x, request.y, request.width, request.height)
        try:
            colour = self._tracker.learn_marker(int(request.second), box)
        except InputError as error:
            return srv.LearnMarker.Response(success=False, message=str(error))
        self.config = self.config.changed(**{name: colour})
        self.set_parameters([Parameter(name, value=colour)])
        return srv.LearnMarker.Response(success=True, message=colour)


def main() -> int:
    return run_node(MarkerTrackerNode)
