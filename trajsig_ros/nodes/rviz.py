"""The marker's trail and the last gesture as RViz markers, made only while someone subscribes."""

from collections import deque

from builtin_interfaces.msg import Duration
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from trajsig_ros.nodes.support.messages import header_from, point_from
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.pipeline.events import Gesture, Kind, Sample

# Set by judgement:
_TRAIL = 3_000_000_000  # nanoseconds of a track that are drawn
_SHOWN_FOR = 3  # seconds for which RViz keeps a marker
_YELLOW, _GREEN, _RED = (1.0, 0.8, 0.1), (0.2, 0.9, 0.3), (0.9, 0.3, 0.2)


class RvizMarkers:
    def __init__(self, node: StageNode) -> None:
        self._publisher = node.create_publisher(MarkerArray, "markers", 5)
        self._trail: deque[Sample] = deque()
        self._watched = False
        node.periodic_tasks.append(self._publish_trail)

    def sample(self, sample: Sample) -> None:
        if not self._watched:
            self._trail.clear()
        elif sample.kind == Kind.POINT:
            self._trail.append(sample)
        while self._trail and abs(sample.stamp - self._trail[0].stamp) > _TRAIL:
            self._trail.popleft()

    def gesture(self, gesture: Gesture) -> None:
        if self._watched:
            colour = _GREEN if gesture.accepted else _RED
            text = _marker("gesture", 0, Marker.TEXT_VIEW_FACING, gesture.frame, colour)
            text.text = gesture.label or gesture.reason_code.word
            text.pose.position = point_from(gesture.end_position)
            text.scale.z = 0.1
            self._publisher.publish(MarkerArray(markers=[text]))

    def _publish_trail(self) -> None:
        self._watched = self._publisher.get_subscription_count() > 0
        if not self._watched or len(self._trail) < 2:
            return
        trails: dict[tuple[int, int], Marker] = {}
        for sample in self._trail:
            for marker, point in enumerate(sample.point[: 1 if sample.hand else None]):
                if (key := (sample.track, marker)) not in trails:
                    trails[key] = _marker(
                        "trail", len(trails), Marker.LINE_STRIP, sample.frame, _YELLOW
                    )
                    trails[key].scale.x = 0.01
                trails[key].points.append(point_from(point))
        lines = list(trails.values())
        self._publisher.publish(MarkerArray(markers=lines))


def _marker(name: str, number: int, kind: int, frame: str, rgb: tuple[float, ...]) -> Marker:
    return Marker(
        header=header_from(0, frame),  # stamp 0 has RViz use the latest transform
        ns=name,
        id=number,
        type=kind,
        color=ColorRGBA(r=rgb[0], g=rgb[1], b=rgb[2], a=1.0),
        lifetime=Duration(sec=_SHOWN_FOR),
    )
