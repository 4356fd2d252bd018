"""Real digits, filmed over real backgrounds, saved as bags, and replayed offline and live.

For each person in madlab_digits the library holds three examples a class by other people, and
each bag holds one stroke a class at its true size, 1.2 m from the camera.
"""

import argparse
import itertools
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from live_rig import private_ros, robot_in, start_processes
from recordings import load
from tracking_media import RATE, real_backgrounds

from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import START, scene_messages
from trajsig_ros.pipeline.replay import gestures_in
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.sources.stamps import nanoseconds_of
from trajsig_ros.trajectory.stroke import stroke_from

DISTANCE = np.array([0, 0, 1.2])


def filmed_path(strokes):
    """The marker appears, rests, draws, rests and is hidden. Returns it and each stroke's span."""
    parts, spans = [], []
    for stroke in strokes:
        moments = np.arange(-0.7, stroke.times[-1] + 1.0, 1 / RATE)
        points = np.column_stack([np.interp(moments, stroke.times, x) for x in stroke.points.T])
        began = START / 1e9 + sum(map(len, parts)) / RATE
        parts += [points - stroke.points.mean(axis=0) + DISTANCE, np.full((20, 3), np.nan)]
        spans.append((stroke.label, began, began + len(points) / RATE))
    return np.vstack(parts), spans


def live_gestures(session, bag, scene, library, rate):
    from ros_robot import STARTUP, executable

    with robot_in(session, "accuracy") as robot:
        start_processes(robot, scene, library=str(library))
        options = "--publish", "--namespace", robot.namespace, "--rate", str(rate), "--wait", "60"
        player = robot.spawn(executable("trajsig"), "replay", bag, *options, stderr=subprocess.PIPE)
        robot.wait(lambda: player.poll() is not None, STARTUP)
        robot.settle(1.5)
        return [(gesture.label, nanoseconds_of(gesture.end) / 1e9) for gesture in robot.gestures]


def outcomes(found, spans):
    return [[label for label, end in found if a <= end <= b] for _, a, b in spans]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with trajectories/ and media/")
    parser.add_argument("--people", type=int, default=10)
    parser.add_argument("--rate", type=float, default=3, help="of live playing; 0 leaves it out")
    args = parser.parse_args()
    recordings = load(args.data / "trajectories/madlab_digits.npz")
    classes = sorted({one.label for one in recordings})
    people = sorted({one.person for one in recordings})[: args.people]
    backgrounds = itertools.cycle(real_backgrounds(args.data / "media").values())
    rng, counts = np.random.default_rng(0), {"rgbd": np.zeros(4, int), "stereo": np.zeros(4, int)}
    with private_ros() as session:
        for person, background in zip(people, backgrounds, strict=False):
            mixed = [recordings[i] for i in rng.permutation(len(recordings))]
            own = [next(r for r in mixed if r.person == person and r.label == c) for c in classes]
            others = [
                [r for r in mixed if r.person != person and r.label == c][:3] for c in classes
            ]
            points, spans = filmed_path(own)
            for source, count in counts.items():
                with tempfile.TemporaryDirectory() as folder:
                    bag, file = Path(folder) / "bag", LibraryFile(folder)
                    taught = itertools.chain(*others)
                    file.add(
                        [Example(r.label, stroke_from(r.points, r.times)) for r in taught], "source"
                    )
                    scene, times = (
                        Scene(source, background=background),
                        np.arange(len(points)) / RATE,
                    )
                    write_bag(bag, scene_messages(scene, times, points))
                    replayed = gestures_in(observations_in(bag, {}), lambda _, f=file: f.load(), {})
                    offline = outcomes([(g.label, g.end) for g in replayed if g.accepted], spans)
                    live = args.rate and live_gestures(session, bag, scene, file.path, args.rate)
                for (label, *_), named, seen in zip(
                    spans, offline, outcomes(live or [], spans), strict=True
                ):
                    count += [1, named == [label], bool(set(named) - {label}), named == seen]
                print(person, source, offline, flush=True)
    for source, (total, right, wrong, same) in counts.items():
        agreed = f"; live agrees on {same}" if args.rate else ""
        print(f"{source}: {right} of {total} are one right event, {wrong} have a wrong one{agreed}")


if __name__ == "__main__":
    main()
