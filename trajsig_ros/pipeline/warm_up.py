"""Compile the kernels beforehand, so that the first real stroke is not late."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np

from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.settings.tracking import CAMERAS, TrackingSettings
from trajsig_ros.trajectory.stroke import Stroke, stroke_from


def warm_up_stroke(dimension: int) -> Stroke:
    times = np.linspace(0, 1.5, 45)
    return stroke_from(0.1 * np.sin(np.outer(times, 2 + np.arange(dimension))), times)


def compile_everything() -> None:
    """Fill Numba's cache on disk. The two halves share few kernels, so they run side by side."""
    with ProcessPoolExecutor(max_workers=2) as pool:
        for job in [pool.submit(half) for half in (_compile_tracking, _compile_recognition)]:
            job.result()


def _compile_tracking() -> None:
    from trajsig_ros.pipeline.trackers import sensor_for

    for source in CAMERAS:
        sensor_for(TrackingSettings(source=source)).prepare()


def _compile_recognition() -> None:
    from trajsig_ros.recognition import Recognizer, Spotter

    for method in DescriptionSettings.declared()["method"].choices:
        Spotter(Recognizer(method)).prepare()
    Spotter(Recognizer(layout="hand")).prepare()
