"""Real videos of hands drive a stand-in base through `trajsig run --video`, with default settings.

The clips are Ivo Kersten's, in DATA/hands/kersten. Their circles are named as the image shows
them, which is the mirror of what the person draws.
"""

import argparse
import itertools
import json
import subprocess
from pathlib import Path

from live_rig import private_ros, robot_in
from ros_robot import STARTUP, executable
from stand_ins import StandIns

ACTIONS = Path(__file__).parents[1] / "examples" / "actions" / "mobile_base.yaml"


def drive(session, clip):
    """The gestures that fired, and each forward speed that the base was given, in order."""
    with robot_in(session, "video") as robot:
        world = StandIns(robot)
        options = "--marker=hand", "--library=starter", f"--namespace={robot.namespace}"
        commands = f"--actions={ACTIONS}", "--act-on-video"
        remap = "--ros-args", "-r", f"/cmd_vel:={robot.namespace}/cmd_vel", "--log-level", "warn"
        command = executable("trajsig"), "run", f"--video={clip}", *options, *commands, *remap
        run = robot.spawn(*command, stderr=subprocess.PIPE)
        robot.wait(lambda: run.poll() is not None, STARTUP)
        if run.returncode:
            raise SystemExit(run.communicate(timeout=5)[1])
        speeds = [speed for speed, _ in itertools.groupby(world.speeds)]
        return {"clip": clip.stem, "gestures": robot.labels, "speeds": speeds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--clips", default="*", help="a pattern of names; default: all")
    args = parser.parse_args()
    with private_ros() as session:
        for clip in sorted((args.data / "hands" / "kersten").glob(f"{args.clips}.mp4")):
            print(json.dumps(drive(session, clip)), flush=True)


if __name__ == "__main__":
    main()
