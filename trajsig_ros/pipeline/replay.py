"""The nodes' stages chained without ROS, so that a recording gives the gestures it gives live."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping

from trajsig_ros.pipeline.buffer import Buffer, Output
from trajsig_ros.pipeline.description import Describer
from trajsig_ros.pipeline.events import CutStroke, Gesture, Sample
from trajsig_ros.pipeline.model import LibraryModel, check_labels
from trajsig_ros.pipeline.recognition import Recognition
from trajsig_ros.recognition.library import Library
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion, Reading

__all__ = ["gestures_in"]


def strokes_in(observations: Iterable[Reading], settings: Config) -> Iterator[CutStroke]:
    """The strokes, cut at pauses as the trajectory buffer cuts them."""
    return (item for item in buffered(observations, settings) if isinstance(item, CutStroke))


def gestures_in(
    observations: Iterable[Reading],
    library_for: Callable[[int], Library],
    settings: Config | Mapping[str, object],
) -> Iterator[Gesture]:
    """Every decision, refusals included. `library_for` is given the input's dimension."""
    config = Config.of(settings)

    @functools.cache
    def model_for(dimension: int) -> LibraryModel:
        library = library_for(dimension)
        check_labels(config.gate, library)
        return LibraryModel(library, config)

    describer, recognition = Describer(config.description), Recognition(model_for, config)
    for item in buffered(observations, config):
        if isinstance(item, Sample):
            yield from recognition.sample(item)
        elif isinstance(item, CameraMotion):
            recognition.gate.motions.add(item)
        elif not config.spots_gestures:
            yield from recognition.stroke(describer.describe(item))


def buffered(observations: Iterable[Reading], config: Config) -> Iterator[Output | CameraMotion]:
    """What the trajectory buffer would publish, with the camera's motion in its place."""
    buffer = Buffer(config.completed())
    for observation in observations:
        if isinstance(observation, CameraMotion):
            yield observation
        else:
            yield from buffer.push(observation)
    yield from buffer.flush()
