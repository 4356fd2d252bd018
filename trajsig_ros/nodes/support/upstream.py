"""message_filters and cv_bridge where ROS provides them; the core's own code where it does not."""

from collections.abc import Callable
from importlib import metadata
from types import SimpleNamespace
from typing import Any

from rclpy.duration import Duration

from trajsig_ros.camera.pairing import Pairer, PairingWatch
from trajsig_ros.nodes.support.messages import header_from
from trajsig_ros.sources.stamps import StampClock, stamp_of
from trajsig_ros.trajectory.arrays import Array

try:
    import message_filters
except ImportError:
    message_filters = None
try:
    import cv_bridge
except ImportError:
    cv_bridge = None

# Set by judgement:
_QUEUE = 30  # frames a stream
_FIRST_PERIOD = 1 / 90  # seconds, until the cameras have shown their own


class FilterPairer:
    """`Pairer`'s interface on ApproximateTimeSynchronizer. `watch` must see each frame first."""

    def __init__(self, watch: PairingWatch) -> None:
        self._watch = watch
        self._clocks = StampClock(), StampClock()
        self._pairs: list[tuple[Any, Any]] = []
        self._start()

    def add(self, index: int, message: Any, arrival: int) -> list[tuple[Any, Any]]:
        clock = self._clocks[index]
        if (time := clock.time_of(stamp_of(message), arrival)) is None:
            return []
        if clock.looped and index in self._stale:
            self._stale.remove(index)
        elif clock.looped:
            # It evicts the smallest stamp, so after a loop it would drop every new frame.
            self._start()
            self._stale.add(1 - index)
        # It pairs below the slop, and `Pairer` up to and including half a period.
        self._synchroniser.slop = Duration(seconds=(self._watch.period or _FIRST_PERIOD) / 2 + 1e-6)
        # It goes by the header's stamp, which may be one that the clock has had to replace.
        self._inputs[index].signalMessage(
            SimpleNamespace(header=header_from(time, ""), frame=message)
        )
        # Pairs are handed back, not handled in its callback, where an error would leave it locked.
        pairs, self._pairs = self._pairs, []
        if pairs:
            self._stale.clear()
        return pairs

    def _start(self) -> None:
        self._stale: set[int] = set()  # the stream that has yet to loop
        self._inputs = message_filters.SimpleFilter(), message_filters.SimpleFilter()
        self._synchroniser = message_filters.ApproximateTimeSynchronizer(
            list(self._inputs), _QUEUE, _FIRST_PERIOD / 2
        )
        self._synchroniser.registerCallback(lambda a, b: self._pairs.append((a.frame, b.frame)))


def pairer_for(watch: PairingWatch) -> FilterPairer | Pairer:
    return FilterPairer(watch) if message_filters else Pairer()


def bridge_decoder() -> Callable[[Any], Array] | None:
    """cv_bridge's decoder, unless it is the copy from PyPI, which reads 16-bit depth as 8-bit."""
    if cv_bridge is None or _installed_by_pip("cv_bridge"):
        return None
    bridge = cv_bridge.CvBridge()
    return lambda message: bridge.imgmsg_to_cv2(message, "passthrough")


def _installed_by_pip(name: str) -> bool:
    return any(found.read_text("INSTALLER") for found in metadata.distributions(name=name))
