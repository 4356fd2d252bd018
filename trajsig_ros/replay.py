"""Recognise the gestures in a recording, with one call."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from trajsig_ros.bags.recorded_run import recorded_settings
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.datasets.transforms import in_fixed_frame
from trajsig_ros.errors import Report, quietly
from trajsig_ros.pipeline.events import Gesture
from trajsig_ros.pipeline.replay import gestures_in
from trajsig_ros.settings.config import Config

__all__ = ["replay"]


def replay(
    path: Path | str,
    library: Path | str | None = None,
    *,
    rejected: bool = False,
    topics: Sequence[str] = (),
    report: Report = quietly,
    **settings: object,
) -> Iterator[Gesture]:
    """The gestures that the nodes would publish for a bag, a video or a table of one track.

    `library` is a file or a built-in library's name; None is the user's own. With `rejected`, the
    refusals come too. `topics` chooses among several sensors, `report` hears what was chosen or
    skipped, and all other keywords are the nodes' settings. A bag from `trajsig record` gives the
    settings and the library of its run wherever the call does not.
    """
    given = settings if library is None else settings | {"library": str(library)}
    if recorded := {n: v for n, v in recorded_settings(Path(path)).items() if n not in given}:
        report(f"as recorded: {', '.join(f'{n} {v!r}' for n, v in recorded.items())}")
    config = Config.of(recorded | given)
    name = config.library.library
    library_for = functools.cache(functools.partial(open_library, name))
    library_for(3)  # a missing library is said at once
    seen = in_fixed_frame(observations_in(path, config, topics, report), path, config, report)
    return (one for one in gestures_in(seen, library_for, config) if one.accepted or rejected)
