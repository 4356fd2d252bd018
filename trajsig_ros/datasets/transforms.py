"""Follow a recorded marker in a fixed frame, by the transforms in its bag."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from trajsig_ros.bags.reading import Bag, is_bag
from trajsig_ros.bags.transform_tree import TransformTree
from trajsig_ros.errors import InputError, Report, quietly
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import PointObservation, Reading
from trajsig_ros.sources.points import TF_TYPE
from trajsig_ros.sources.stamps import SECOND, stamp_of
from trajsig_ros.sources.transforms import NO_TRANSFORM, MissingTransformError, Pose, Transformer

__all__ = ["in_fixed_frame"]


# Set by judgement:
_LOOK_AHEAD = 5 * SECOND  # localisers date their transforms ahead, and slow links come late


def in_fixed_frame(
    readings: Iterable[Reading],
    path: Path | str,
    settings: Config | Mapping[str, object],
    report: Report = quietly,
) -> Iterator[Reading]:
    """The readings of the bag at `path`, with what its TF says of them.

    They are moved into `fixed_frame` if the settings name one. Otherwise TF gives a camera's roll.
    """
    config = Config.of(settings)
    fixed = bool(config.transforms.fixed_frame)
    if not is_bag(Path(path)):
        if fixed:
            raise InputError(f"fixed_frame needs a bag's transforms, and {path} is no bag")
        yield from readings
        return
    missing, moved = Counter[str](), 0
    with Bag(path) as bag:
        if TF_TYPE not in bag.topics.values():
            if fixed:
                raise InputError(f"fixed_frame needs /tf or /tf_static, and {bag.path} has neither")
            yield from readings
            return
        transformer = Transformer(config, _Recorded(bag).pose_in)
        for one in readings:
            if isinstance(one, PointObservation) and not fixed:
                one = transformer.with_gravity(one, one.stamp)
            elif isinstance(one, PointObservation) and one.position is not None:
                try:
                    one, moved = transformer.in_fixed_frame(one), moved + 1
                except MissingTransformError as error:
                    missing[str(error)] += 1
            yield one
    for cause, count in missing.most_common(1):
        report(f"{NO_TRANSFORM} ({count} of {moved + missing.total()}): {cause}")


class _Recorded:
    """Reads no further than a look-up needs, so that a long bag takes no more memory."""

    def __init__(self, bag: Bag) -> None:
        topics = {name for name, kind in bag.topics.items() if kind == TF_TYPE}
        self._tree = TransformTree()
        static = {name for name in topics if name.endswith("tf_static")}
        for transform in _transforms(bag, static):
            self._tree.add(transform, static=True)
        self._coming = _transforms(bag, topics - static)
        self._read_to = -1

    def pose_in(self, parent: str, frame: str, stamp: int) -> Pose:
        while self._read_to < stamp + _LOOK_AHEAD and (transform := next(self._coming, None)):
            self._tree.add(transform, static=False)
            self._read_to = stamp_of(transform)
        return self._tree.pose_in(parent, frame, stamp)


def _transforms(bag: Bag, topics: set[str]) -> Iterator[Any]:
    return (one for _, _, message in bag.messages(topics) for one in message.transforms)
