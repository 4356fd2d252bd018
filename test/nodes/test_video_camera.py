"""A video file or a webcam in place of a camera driver."""

import subprocess
import time

import cv2
import numpy as np
import pytest
from ros_robot import STARTUP, executable
from sensor_msgs.msg import Image
from stand_ins import DRIVE, StandIns, actions_file
from streams import drawn

from trajsig_ros.camera.webcam import Webcam
from trajsig_ros.cli.main import main
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.nodes.video_camera import VideoCameraNode
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.robot import VideoSettings
from trajsig_ros.sources.stamps import stamp_of


def test_a_video_file_plays_at_its_own_pace_drives_the_base_and_ends_the_run(robot, tmp_path):
    path, scene, points = tmp_path / "a take.avi", Scene("mono", width=320, height=240), drawn("2")
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 30, scene.size)
    for point in [*points, *[points[-1]] * 30]:
        writer.write(scene.render(point)[0])
    writer.release()
    world, frames = StandIns(robot), []
    robot.create_subscription(
        Image, "video/image_raw", lambda one: frames.append((stamp_of(one), time.time_ns())), 200
    )
    actions = actions_file(tmp_path, {2: DRIVE % (0.5, 0.2)})
    options = "--library=digits", f"--namespace={robot.namespace}", "--queue-size=100"
    command = "run", "--video", path, "--actions", actions, "--act-on-video", *options
    run = robot.spawn(executable("trajsig"), *command, stderr=subprocess.PIPE)
    robot.wait(lambda: run.poll() is not None, STARTUP)
    assert (run.returncode, robot.labels) == (0, ["2"]), run.communicate(timeout=5)[1]
    assert (world.speeds[0], world.speeds[-1]) == (0.5, 0)
    stamps, arrivals = np.array(frames).T
    assert np.median(np.diff(stamps)) == pytest.approx(1e9 / 30, rel=0.01)
    assert (arrivals > stamps - 10**7).all()  # no frame comes before its time


class Socket:
    """Stands in for the device: it gives frames while a camera is plugged in."""

    plugged, handles = True, 0

    def open(self, name):
        if not self.plugged:
            raise OSError("there is no such device")
        self.handles += 1
        return self

    def read(self):
        time.sleep(0.03)
        return self.plugged, np.zeros((24, 32, 3), np.uint8) if self.plugged else None

    def release(self):
        self.handles -= 1


def test_an_unplugged_webcam_is_reported_and_comes_back(robot):
    socket, images = Socket(), robot.collect(Image, "video/image_raw")
    camera = VideoCameraNode(Config.of({"video": "0"}), robot.namespace, Webcam("0", socket.open))
    robot.local.append(camera)
    robot.session.add(camera)
    robot.wait(lambda: images)
    assert (images[0].width, images[0].encoding) == (32, "bgr8")
    socket.plugged = False
    robot.says("video_camera", "camera 0: there is no such device")
    assert socket.handles == 0
    images.clear()
    socket.plugged = True
    robot.wait(lambda: images and robot.health["video_camera"]["state"] == "running")


def test_a_missing_device_is_named():
    webcam = Webcam("/dev/v4l/by-id/no-such-camera")
    assert webcam.read() is None
    assert "there is no /dev/v4l/by-id/no-such-camera" in webcam.problem


def test_only_a_device_s_name_counts_as_live():
    live = ["0", "12", "/dev/video2", "/dev/v4l/by-id/usb-cam-video-index0"]
    files = ["0.mp4", "./0", "/dev/shm/take.mp4", "/dev/v4l/by-id/../../shm/take.mp4"]
    assert [name for name in live + files if VideoSettings(video=name).plays_file] == files


def test_a_video_is_one_camera(capsys):
    assert main(["run", "--video", "0", "--config", "realsense", "--library", "starter"]) == 1
    assert "source cannot be rgbd" in capsys.readouterr().err
