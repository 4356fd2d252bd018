"""The nodes' stages chained without ROS, so that a recording gives the gestures it gives live."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping

from trajsig_ros.pipeline.buffer import Buffer, Output
from trajsig_ros.pipeline.channels import Wrench
from trajsig_ros.pipeline.description import Describer
from trajsig_ros.pipeline.events import CutStroke, Gesture, Sample
from trajsig_ros.pipeline.recognition import Recognition
from trajsig_ros.pipeline.taught import Taught
from trajsig_ros.recognition.library import Library
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion, PointObservation

Observations = Iterable[PointObservation | CameraMotion | Wrench]


def strokes_in(observations: Observations, settings: Config) -> Iterator[CutStroke]:
    """The strokes, cut as the trajectory buffer cuts them."""
    return (item for item in _buffered(observations, settings) if isinstance(item, CutStroke))


def gestures_in(
    observations: Observations,
    library_for: Callable[[int], Library],
    settings: Config | Mapping[str, object],
) -> Iterator[Gesture]:
    """Every decision, refusals included. `library_for` is given the input's dimension."""
    config = Config.of(settings)
    taught_for = functools.cache(lambda dimension: Taught(library_for(dimension), config))
    describer = Describer(config.description)
    recognition = Recognition(taught_for, config)
    for item in _buffered(observations, config):
        if isinstance(item, Sample):
            yield from recognition.sample(item)
        elif isinstance(item, CutStroke):
            yield from recognition.stroke(describer.describe(item))
        else:
            recognition.gate.camera_moved(item)


def _buffered(observations: Observations, settings: Config) -> Iterator[Output | CameraMotion]:
    buffer = Buffer(settings.completed())
    for observation in observations:
        if isinstance(observation, CameraMotion):
            yield observation
        else:
            yield from buffer.push(observation)
    yield from buffer.flush()
