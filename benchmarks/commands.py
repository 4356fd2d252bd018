"""Time the offline commands on usual input and on ten times as much.

    python benchmarks/commands.py [DATA] [--times 10] [--only WORD]

Each command is a new process, so its start-up counts. The input is generated, except for the video
of a bare hand, which needs the folder of real recordings. The table gives seconds of processor
time, and the peak memory of the large case.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from trajsig_ros.camera.video import video_frames
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import point_messages
from trajsig_ros.datasets.starter import COMMANDS as GESTURES
from trajsig_ros.datasets.starter import LABELS, performed, phrases
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.trajectory.stroke import stroke_from

# The usual input: examples in a library or dataset, points in a stroke, and frames at 30 Hz.
EXAMPLES, POINTS, STREAM_FRAMES, VIDEO_FRAMES = 50, 100, 1800, 150
PEOPLE = 10
HAND_VIDEO = "hands/kersten/2m_clear_circle_clockwise.mp4"
COMMANDS = (
    "teach 8 stroke.csv --library library.jsonl",
    "teach --labelled set.npz --library new.jsonl",
    "teach --negative bag --library negative.jsonl",
    "classify stroke.csv --library library.jsonl",
    "classify bag --library starter",
    "replay bag --library starter",
    "replay bag --library library.jsonl",
    "replay landmarks.csv --library signs",
    "replay marker.mp4 --library starter",
    "replay hand.mp4 --marker hand --library starter",
    "track marker.mp4 -o track.csv",
    "track marker.mp4 -o track.csv --overlay seen.mp4",
    "axes moves",
    "doctor bag",
    "doctor marker.mp4",
    "library list --library library.jsonl",
    "library remove 8 --library library.jsonl",
    "library undo --library library.jsonl",
    "library check --library library.jsonl",
    "library draw --library library.jsonl",
    "library export set.csv --library library.jsonl",
    "evaluate set.npz",
    "evaluate stream.npz --library starter --axes optical",
    "plot stroke.csv --library library.jsonl",
)


def write_examples(folder: Path, count: int, rng: np.random.Generator) -> None:
    labels = [LABELS[i % len(LABELS)] for i in range(count)]
    strokes = [stroke_from(*performed(label, rng)) for label in labels]
    LibraryFile(folder / "library.jsonl").add(map(Example, labels, strokes), "source")
    np.savez(
        folder / "set.npz",
        points=np.concatenate([stroke.points for stroke in strokes]),
        times=np.concatenate([stroke.times for stroke in strokes]),
        offsets=np.cumsum([0, *(len(stroke.points) for stroke in strokes)]),
        labels=labels,
        subjects=np.arange(count) % PEOPLE,
    )


def write_stream(folder: Path, frames: int, rng: np.random.Generator) -> np.ndarray:
    """Commands among everyday motion: as a bag, as a marked stream, and as a hand's landmarks."""
    path, times, spans = phrases(rng.choice(GESTURES, frames // 150).tolist(), rng)
    path, times = path[:frames], times[:frames]
    write_bag(folder / "bag", point_messages(times, path))
    labels, starts, ends = zip(*(span for span in spans if span[2] < times[-1]), strict=True)
    events = {"event_start": times.searchsorted(starts), "event_end": times.searchsorted(ends)}
    events |= {"event_label": labels, "event_session": np.zeros(len(labels), int)}
    np.savez(folder / "stream.npz", points=path, times=times, offsets=[0, frames], **events)
    hand = open_library("signs").examples[0].stroke.points[0]
    joints = (path[:, None] + hand - hand.mean(axis=0)).reshape(-1, 3)
    columns = np.repeat(times, len(hand)), np.tile(np.arange(len(hand)), frames)
    write_table(folder / "landmarks.csv", "t,landmark,x,y,z", *columns, joints)
    return path


def write_moves(folder: Path, size: int) -> None:
    """The three moves that `axes` asks for, with a rest after each, at `size` times 30 Hz."""
    corners = np.cumsum([[0, 0, 1.5], [-0.3, 0, 0], [0, -0.3, 0], [0, 0, -0.3]], axis=0)
    times, moments = np.arange(0, 11, 1 / (30 * size)), [0, 2, 3, 5, 6, 8, 9, 11]
    path = np.column_stack([np.interp(times, moments, c.repeat(2)) for c in corners.T])
    write_bag(folder / "moves", point_messages(times, path))


def write_table(path: Path, header: str, *columns: np.ndarray) -> None:
    np.savetxt(path, np.column_stack(columns), "%.7g", ",", header=header, comments="")


def write_video(path: Path, images: Iterable[np.ndarray]) -> None:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), 30, (640, 480))
    for image in images:
        writer.write(cv2.resize(image, (640, 480)))
    writer.release()


def write_input(folder: Path, size: int, data: Path | None) -> None:
    rng = np.random.default_rng(0)
    write_examples(folder, size * EXAMPLES, rng)
    points, times = performed("8", rng)
    clock = np.linspace(0, times[-1], size * POINTS)
    resampled = (np.interp(clock, times, axis) for axis in points.T)
    write_table(folder / "stroke.csv", "t,x,y,z", clock, *resampled)
    write_moves(folder, size)
    path, scene = write_stream(folder, size * STREAM_FRAMES, rng), Scene("mono")
    frames = size * VIDEO_FRAMES
    write_video(folder / "marker.mp4", (scene.render(point)[0] for point in path[:frames]))
    if data:
        clip = itertools.cycle(image for _, image in video_frames(data / HAND_VIDEO))
        write_video(folder / "hand.mp4", itertools.islice(clip, frames))


def measure(command: str, folder: Path) -> tuple[float, float]:
    """Processor seconds and peak megabytes."""
    # A child's peak starts at its parent's, so a small process starts the command.
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
    )
    words = [sys.executable, "-c", script, sys.executable, "-m", "trajsig_ros.cli"]
    environment = os.environ | {"ROS_HOME": tempfile.mkdtemp(dir=folder)}  # no cached tracks
    done = subprocess.run(
        [*words, *command.split()], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"trajsig {command} failed:\n{done.stderr}")
    seconds, megabytes = map(float, done.stdout.split())
    return seconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder that holds hands/")
    parser.add_argument("--times", type=int, default=10, help="the large input's size")
    parser.add_argument("--only", default="", metavar="WORD", help="the commands that contain it")
    args = parser.parse_args()
    subprocess.run([sys.executable, "-m", "trajsig_ros.cli", "prepare"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        usual, large = Path(scratch, "usual"), Path(scratch, "large")
        write_input(usual, 1, args.data)
        write_input(large, args.times, args.data)
        print(f"{'command':54}{'usual s':>9}{'large s':>9}{'large MB':>10}")
        for command in COMMANDS:
            if args.only in command and (args.data or "hand.mp4" not in command):
                small, (seconds, megabytes) = measure(command, usual)[0], measure(command, large)
                print(f"{command:54}{small:9.2f}{seconds:9.2f}{megabytes:10.0f}", flush=True)


if __name__ == "__main__":
    main()
