"""Follow a recorded marker in a fixed frame, by the transforms in its bag."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from trajsig_ros.bags.reading import Bag, Report, is_bag, quietly
from trajsig_ros.bags.transform_tree import MissingTransformError, TransformTree
from trajsig_ros.datasets.observations import Reading
from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.points import TF_TYPE
from trajsig_ros.sources.stamps import SECOND, stamp_of
from trajsig_ros.sources.transforms import NO_TRANSFORM, Pose, placed, require_depth

_LOOK_AHEAD = 5 * SECOND  # localisers date their transforms ahead, and slow links come late


def in_fixed_frame(
    readings: Iterable[Reading],
    path: Path | str,
    settings: Config | Mapping[str, object],
    report: Report = quietly,
) -> Iterator[Reading]:
    """The readings of the bag at `path`, moved into `fixed_frame` if the settings name one."""
    chosen = Config.of(settings).transforms
    if not chosen.fixed_frame:
        yield from readings
        return
    if not is_bag(Path(path)):
        raise InputError(f"fixed_frame needs a bag's transforms, and {path} is no bag")
    missing, moved = Counter[str](), 0
    with Bag(path) as bag:
        recorded = _Recorded(bag, chosen.fixed_frame)
        for one in readings:
            if not isinstance(one, PointObservation) or one.position is None:
                yield one
                continue
            require_depth(flat=len(one.position) < 3)
            try:
                yield placed(one, chosen, recorded.pose_of)
                moved += 1
            except MissingTransformError as error:
                missing[str(error)] += 1
                yield one
    for cause, count in missing.most_common(1):
        report(f"{NO_TRANSFORM} ({count} of {moved + missing.total()}): {cause}")


class _Recorded:
    """Reads no further than a look-up needs, so that a long bag takes no more memory."""

    def __init__(self, bag: Bag, fixed_frame: str) -> None:
        topics = {name for name, kind in bag.topics.items() if kind == TF_TYPE}
        if not topics:
            raise InputError(f"fixed_frame needs /tf or /tf_static, and {bag.path} has neither")
        self._tree, self._fixed_frame = TransformTree(), fixed_frame
        static = {name for name in topics if name.endswith("tf_static")}
        for transform in _transforms(bag, static):
            self._tree.add(transform, static=True)
        self._coming = _transforms(bag, topics - static)
        self._read_to = -1

    def pose_of(self, frame: str, stamp: int) -> Pose:
        while self._read_to < stamp + _LOOK_AHEAD and (transform := next(self._coming, None)):
            self._tree.add(transform, static=False)
            self._read_to = stamp_of(transform)
        return self._tree.pose_in(self._fixed_frame, frame, stamp)


def _transforms(bag: Bag, topics: set[str]) -> Iterator[Any]:
    return (one for _, _, message in bag.messages(topics) for one in message.transforms)
