"""The hand tracker on real clips, side by side with MediaPipe Hands.

  cpu      CPU time a VGA frame, with hands in view and in an empty room
  crowd    four people tiled into one image: hands found, swapped ids, and CPU time
  walkers  hands reported on people who have their backs turned

MediaPipe needs an environment of its own:

  python3 -m venv peer && peer/bin/pip install mediapipe==0.10.21
  python benchmarks/hand_tracking.py DATA --peer peer/bin/python
"""

import argparse
import itertools
import json
import os
import subprocess
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from trajsig_ros.camera.images import picture_of
from trajsig_ros.camera.video import video_frames
from trajsig_ros.hands.crops import crop_around_joints
from trajsig_ros.hands.skeleton import palm_centre
from trajsig_ros.pipeline.trackers import sensor_for
from trajsig_ros.settings.tracking import HAND, TrackingSettings
from trajsig_ros.sources.stamps import SECOND

SAME_PLACE = 0.3  # sides of the reference's crop, which is about half the hand's length
HANGING = np.radians(120)  # from upright; a hand that points further down hangs by the side
CROWD_FRAMES = 150
STEADY = 0.5  # seconds for which MediaPipe must follow a hand, for it to count as one


class Ours:
    """The whole sensor, as a node runs it: camera motion, tracking and lifting included."""

    def __init__(self) -> None:
        self.sensor = sensor_for(TrackingSettings(source="mono", marker=HAND))
        self.sensor.prepare()
        self.seconds: list[float] = []

    def hands(self, stamp: int, image: np.ndarray) -> dict[int, np.ndarray]:
        """Each track's (21, 2) joints in pixels."""
        start = time.process_time()
        self.sensor.observe(stamp, "camera", picture_of(image))
        self.seconds.append(time.process_time() - start)
        return {hand.track: hand.joints[:, :2] for hand in self.sensor.tracker.hands}


def peer_on(python: Path, images: Iterable[np.ndarray], most: int = 2) -> Iterator[tuple]:
    """Each image, with MediaPipe's CPU seconds for it and its hands."""
    images = iter(images)
    first = next(images)
    script = Path(__file__).with_name("hand_tracking_peer.py")
    command = [python, script, *map(str, (*first.shape[1::-1], most))]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, **pipes) as child:
        for image in itertools.chain([first], images):
            child.stdin.write(image[..., ::-1].tobytes())
            child.stdin.flush()
            seconds, hands = json.loads(child.stdout.readline())
            yield image, seconds, [np.array(hand) for hand in hands]


def images_of(*clips: Path) -> Iterator[np.ndarray]:
    return (image for clip in clips for _, image in video_frames(clip))


def empty_room(data: Path, frames: int = 1200) -> Iterator[np.ndarray]:
    """A real room, with fresh sensor noise of three grey levels in each frame."""
    room = cv2.imread(str(min((data / "media" / "rgbd_room").rglob("*color*/*.png"))))
    noise = np.random.default_rng(0).normal(0, 3, (7, *room.shape))
    noisy = (room + noise).clip(0, 255).astype(np.uint8)
    return (noisy[frame % len(noisy)].copy() for frame in range(frames))


def cpu(data: Path, python: Path) -> None:
    """The two take turns, frame by frame. Clips follow each other as one stream at 30 Hz."""
    scenes = {
        "two hands, signing": images_of(*sorted(data.glob("hands/signs/*.mp4"))[::2]),
        "one hand, drawing": images_of(*sorted(data.glob("hands/egogestar/*.mp4"))[::12]),
        "an empty room": empty_room(data),
    }
    for name, images in scenes.items():
        ours, theirs, counts = Ours(), [], []
        for frame, (image, seconds, hands) in enumerate(peer_on(python, images)):
            counts.append((len(ours.hands(frame * SECOND // 30, image)), len(hands)))
            theirs.append(seconds)
        # The first frame, in which MediaPipe starts its graph, is left out.
        mine, peer = 1e3 * np.mean(ours.seconds[1:]), 1e3 * np.mean(theirs[1:])
        print(
            f"{name}: {mine:.2f} ms against {peer:.2f} ms, a ratio of {mine / peer:.3f}; "
            "{:.2f} hands a frame against {:.2f}".format(*np.mean(counts, axis=0))
        )


def paired(wanted: dict, found: dict) -> dict:
    """For each key of `wanted`, that of the hand in `found` which is at the same place."""
    gaps = np.ones((len(wanted), len(found)))
    for row, one in enumerate(wanted.values()):
        for column, other in enumerate(found.values()):
            gap = np.linalg.norm(palm_centre(one - other)) / crop_around_joints(one).side
            gaps[row, column] = min(gap / SAME_PLACE, 1)
    rows, columns = list(wanted), list(found)
    best = zip(*linear_sum_assignment(gaps), strict=True)
    return {rows[row]: columns[column] for row, column in best if gaps[row, column] < 1}


def reference(python: Path, images: list[np.ndarray], rate: float) -> list[dict]:
    """The hands that MediaPipe follows steadily in the middle square of one person's clip."""
    height, width = images[0].shape[:2]
    left, ids, frames = (width - height) // 2, itertools.count(), [{}]
    for _, _, hands in peer_on(python, (image[:, left : left + height] for image in images)):
        whole = [hand for hand in hands if hand.min() >= 0 and hand.max() < height]
        now = {index: np.add(hand, (left, 0)) for index, hand in enumerate(whole)}
        known = paired(now, frames[-1])
        frames.append({known.get(index, next(ids)): hand for index, hand in now.items()})
    lengths = Counter(track for frame in frames for track in frame)
    return [{k: v for k, v in one.items() if lengths[k] >= STEADY * rate} for one in frames[1:]]


def tiled(clips: list[list[np.ndarray]], references: list[list[dict]]) -> Iterator[tuple]:
    """Four clips as one, each played to and fro, with the hands in each frame."""
    height, width = clips[0][0].shape[:2]
    corners = [(0, 0), (width, 0), (0, height), (width, height)]
    orders = [itertools.cycle([*range(len(clip)), *range(len(clip) - 2, 0, -1)]) for clip in clips]
    for frames in itertools.islice(zip(*orders, strict=True), CROWD_FRAMES):
        a, b, c, d = (clip[frame] for clip, frame in zip(clips, frames, strict=True))
        hands = {
            (tile, track): joints + corners[tile]
            for tile, frame in enumerate(frames)
            for track, joints in references[tile][frame].items()
        }
        yield np.vstack([np.hstack([a, b]), np.hstack([c, d])]), hands


def side_by_side(frames: Iterable[dict]) -> set[tuple]:
    """The pairs of hands that are ever in view at once. MediaPipe may report one hand twice."""
    return {
        (a, b)
        for hands in frames
        for a, b in itertools.permutations(hands, 2)
        if a[0] == b[0] and not paired({a: hands[a]}, {b: hands[b]})
    }


def scored(scene: list[tuple], rate: float) -> Counter:
    """An id is swapped if it moves to another person, or to that person's other hand."""
    ours, tally, owners = Ours(), Counter(frames=len(scene)), {}
    together = side_by_side(hands for _, hands in scene)
    for frame, (image, hands) in enumerate(scene):
        pairs = paired(hands, ours.hands(round(frame * SECOND / rate), image))
        raised = {key for key, one in hands.items() if abs(crop_around_joints(one).angle) < HANGING}
        tally.update(hands=len(hands), found=len(pairs))
        tally.update(raised=len(raised), raised_found=len(raised & set(pairs)))
        for hand, track in pairs.items():
            before = owners.get(track, hand)
            tally["swaps"] += before[0] != hand[0] or (before, hand) in together
            owners[track] = hand
    tally["seconds"] = sum(ours.seconds)
    return tally


def crowds(data: Path) -> dict[str, tuple[list[Path], float]]:
    """The clips of each kind, to be taken four at a time, and their frames a second."""
    return {
        "standing at 2 and 3 m": (sorted(data.glob("hands/kersten/*.mp4")), 20),
        "drawing close by": (sorted(data.glob("hands/egogestar/*.mp4"))[3::7][:16], 30),
        "signing": (sorted(data.glob("hands/signs/*.mp4")), 30),
    }


def crowd(data: Path, python: Path) -> None:
    for name, (paths, rate) in crowds(data).items():
        tally, scenes = Counter(), len(paths) // 4
        for first in range(scenes):
            clips = [list(images_of(path)) for path in paths[first::scenes]]
            scene = list(tiled(clips, [reference(python, clip, rate) for clip in clips]))
            tally.update(scored(scene, rate))
            peer = peer_on(python, (image for image, _ in scene), most=8)
            for (_, hands), (_, seconds, found) in zip(scene, peer, strict=True):
                tally.update(peer=len(paired(hands, dict(enumerate(found)))), peer_seconds=seconds)
        mine, theirs = (1e3 * tally[key] / tally["frames"] for key in ("seconds", "peer_seconds"))
        print(
            f"four people {name}: {tally['found'] / tally['hands']:.1%} of {tally['hands']} hands, "
            f"{tally['raised_found'] / tally['raised']:.1%} of {tally['raised']} raised ones, "
            f"{tally['swaps']} swapped ids, {mine:.1f} ms a frame; "
            f"MediaPipe {tally['peer'] / tally['hands']:.1%}, {theirs:.1f} ms"
        )


def walkers(data: Path, python: Path | None = None) -> None:
    ours, clip = Ours(), data / "hands" / "bystanders" / "walkers.mp4"
    counts = [len(ours.hands(stamp, image)) for stamp, image in video_frames(clip)]
    print(f"walkers: {np.mean(counts):.3f} hands a frame, in {len(counts)} frames")


def main() -> None:
    parts = {part.__name__: part for part in (cpu, crowd, walkers)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds hands/ and media/")
    parser.add_argument("--peer", type=Path, help="a Python that has mediapipe 0.10.21")
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    if not args.peer and args.only != "walkers":
        parser.error("--peer is needed for cpu and crowd")
    cv2.setNumThreads(1)
    for name in [args.only] if args.only else parts:
        parts[name](args.data, args.peer)


if __name__ == "__main__":
    main()
