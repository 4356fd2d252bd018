"""A real video of hands drives a base through `trajsig run --video`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "commander_video.py"


def test_circles_drive_the_base_each_its_own_way_and_end_with_a_zero(data):
    for name in ("rclpy", "test_msgs", "ai_edge_litert"):
        pytest.importorskip(name)
    command = sys.executable, BENCHMARK, data, "--clips=2m_clear_circle_*"
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    # The clips are named as the image shows them, so the first is the person's clockwise circle.
    forwards, backwards = (json.loads(line)["speeds"] for line in done.stdout.splitlines())
    assert (set(forwards), forwards[-1]) == ({0.15, 0}, 0)
    assert (set(backwards), backwards[-1]) == ({-0.1, 0}, 0)
