"""Processor time to read other trackers' files and messages, at two sizes.

    python benchmarks/reading.py

The input is generated. NumPy's loadtxt, which is told where the numbers begin, is the peer.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from trajsig_ros.bags.types import message_types
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.datasets.reader import Reader
from trajsig_ros.datasets.scene_messages import point_messages
from trajsig_ros.settings.config import Config

RATE = 30
MINUTES = (1, 10)


def seconds_of(work: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.process_time()
    work(*arguments, **options)
    return time.process_time() - began


def write_tables(folder: Path, joints: np.ndarray) -> dict[str, tuple[Path, int]]:
    """Each table's path, and the lines of its header."""
    frames = np.arange(len(joints))
    names = ",,,".join(f"m{joint}" for joint in range(21))
    vicon = f"Trajectories\n{RATE}\n,,{names},,\nFrame,Sub Frame{',X,Y,Z' * 21}\n,{',mm' * 63}"
    long = np.c_[frames.repeat(21), np.tile(np.arange(21), len(frames)), joints.reshape(-1, 3)]
    tables = {
        "Vicon, 21 markers": (vicon, np.c_[frames, 0 * frames, joints.reshape(len(frames), -1)]),
        "Landmarks, a row each": ("frame,landmark,x,y,z", long),
    }
    for name, (header, rows) in tables.items():
        np.savetxt(folder / f"{name}.csv", rows, "%.6g", ",", header=header, comments="")
    return {name: (folder / f"{name}.csv", one[0].count("\n") + 1) for name, one in tables.items()}


def write_bags(folder: Path, joints: np.ndarray) -> dict[str, Path]:
    types = message_types().types
    times = np.arange(len(joints)) / RATE
    each = [point_messages(times, joints[:, joint], pose=True) for joint in range(21)]
    frames = [[message for *_, message in poses] for poses in zip(*each, strict=True)]

    def as_array(poses: list) -> object:
        return types["geometry_msgs/msg/PoseArray"](poses[0].header, [one.pose for one in poses])

    def as_tf(poses: list) -> object:
        stamped, transform = (types[f"geometry_msgs/msg/Transform{s}"] for s in ("Stamped", ""))
        links = [
            stamped(one.header, f"m{i}", transform(one.pose.position, one.pose.orientation))
            for i, one in enumerate(poses)
        ]
        return types["tf2_msgs/msg/TFMessage"](links)

    makers = {"Bag of 21 poses a frame": as_array, "Bag of 21 TF frames": as_tf}
    for name, make in makers.items():
        write_bag(folder / name, (("/tf", 1 + i, make(poses)) for i, poses in enumerate(frames)))
    return {name: folder / name for name in makers}


def main() -> None:
    rows: dict[str, list[str]] = {}
    settings = Config.of({"point": "8", "cut": "never"})
    message_types()
    for minutes in MINUTES:
        joints = np.random.default_rng(0).normal(size=(60 * RATE * minutes, 21, 3)).cumsum(axis=0)
        with tempfile.TemporaryDirectory() as folder:
            for name, (path, skipped) in write_tables(Path(folder), joints).items():
                ours = seconds_of(list, Reader(settings).read([path]))
                peer = seconds_of(np.loadtxt, path, delimiter=",", skiprows=skipped)
                rows.setdefault(name, []).append(f"{ours:.2f} s (loadtxt {peer:.2f})")
            for name, path in write_bags(Path(folder), joints).items():
                ours = seconds_of(list, observations_in(path, settings))
                rows.setdefault(name, []).append(f"{ours:.2f} s")
    print("| Input at 30 Hz |", " | ".join(f"{minutes} min" for minutes in MINUTES), "|")
    for name, cells in rows.items():
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
