"""What a few seconds of a sensor show: its rates, the marker, and what is wrong."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from trajsig_ros.datasets.observations import observations_from
from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion, PointObservation
from trajsig_ros.sources.topics import Sensors

_SLOWEST = 12.0  # Hz; any slower, and a quick swipe has under five samples
_OFTEN = 0.5


@dataclass
class Findings:
    found: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)


def checkup(recording: Any, sensors: Sensors, settings: Config) -> Findings:
    """`recording` is a bag, or anything else with its `path` and `messages`."""
    findings = Findings([f"source {sensors.source}", *filter(None, [sensors.note])])
    _check_streams(recording.messages(sensors.streams), sensors, findings)
    observations = seen = moving = 0
    try:
        for one in observations_from(recording, sensors, settings, findings.wrong.append):
            moving += isinstance(one, CameraMotion)
            if isinstance(one, PointObservation):
                observations += 1
                seen += one.position is not None
    except InputError as error:
        findings.wrong.append(str(error))
    if observations and sensors.source != "points":
        findings.found.append(f"the marker is tracked in {seen / observations:.0%} of the frames")
    if moving > _OFTEN * observations:
        findings.wrong.append(
            "the camera seems to move most of the time, so gestures will be refused; on a robot "
            "with TF, set fixed_frame"
        )
    return findings


def _check_streams(
    messages: Iterable[tuple[str, int, Any]], sensors: Sensors, findings: Findings
) -> None:
    arrivals: defaultdict[str, list[int]] = defaultdict(list)
    forms = {}
    for topic, arrival, message in messages:
        arrivals[topic].append(arrival)
        forms[topic] = _form_of(message)
    for topic in sensors.streams:
        times = arrivals[topic]
        if len(times) < 2 or times[-1] <= times[0]:
            findings.wrong.append(f"only {len(times)} messages came on {topic}")
            continue
        rate = (len(times) - 1) * 1e9 / (times[-1] - times[0])
        findings.found.append(f"{topic}: {rate:.1f} Hz, {forms[topic]}")
        if rate < _SLOWEST:
            findings.wrong.append(f"{topic} has {rate:.1f} Hz, too few for quick gestures")


def _form_of(message: Any) -> str:
    frame = f"frame {message.header.frame_id!r}"
    if hasattr(message, "encoding"):
        return f"{message.width} x {message.height} {message.encoding}, {frame}"
    return f"{message.format}, {frame}" if hasattr(message, "format") else frame
