"""The page's server, asked as a browser would ask it."""

import http.client
import json

import cv2
import numpy as np
import pytest
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from trajsig_ros import msg
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.debug_image import bgr_message
from trajsig_ros.nodes.support.messages import LATCHED
from trajsig_ros.nodes.web.pictures import gesture_pictures
from trajsig_ros.nodes.web.server import PageServer
from trajsig_ros.nodes.web_page import WebPageNode
from trajsig_ros.recognition.library import Example, Library, LibraryFile
from trajsig_ros.trajectory.stroke import stroke_from

MARKUP = "<img src=x> & 'q' \"q\" </script> 手"


def ask(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection(*server.server_address[:2], timeout=20)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return response.status, body


@pytest.fixture(scope="module")
def server():
    server = PageServer("127.0.0.1", 0, {})
    yield server
    server.close()


def test_the_page_follows_the_state_the_results_the_image_and_the_library(robot, tmp_path):
    file = LibraryFile(tmp_path / "gestures.jsonl")
    (page,) = robot.start(WebPageNode, web_port=0, library=str(file.path))

    def fetched(name):
        return json.loads(ask(page.server, f"/{name}.json")[1])

    assert page.server.server_address[0] == "127.0.0.1"
    empty = fetched("status")
    assert (empty["state"], fetched("gestures")["pictures"]) == ("no recognizer", [])
    states = robot.create_publisher(msg.State, "state", LATCHED)
    timer = robot.create_timer(0.1, lambda: states.publish(msg.State(text="busy", controller=2)))
    robot.wait(lambda: [fetched("status")[key] for key in ("state", "controller")] == ["busy", 2])
    robot.output(msg.GestureResult, "gesture").publish(
        msg.GestureResult(label=MARKUP, accepted=True)
    )
    robot.wait(lambda: [one["label"] for one in fetched("status")["results"]] == [MARKUP])
    timer.cancel()
    robot.wait(lambda: fetched("status")["state"] == "no recognizer")

    file.add([Example(MARKUP, open_library("starter").examples[0].stroke)])
    assert fetched("status")["library"] != empty["library"]
    assert [one["label"] for one in fetched("gestures")["pictures"]] == [MARKUP]

    assert (robot.count_subscribers("debug_image"), ask(page.server, "/image.jpg")[0]) == (0, 204)
    blue = np.full((48, 64, 3), (255, 0, 0), np.uint8)
    robot.output(Image, "debug_image").publish(bgr_message(blue, Header()))
    robot.wait(lambda: ask(page.server, "/image.jpg")[0] == 200)
    jpeg = np.frombuffer(ask(page.server, "/image.jpg?1")[1], np.uint8)
    assert cv2.imdecode(jpeg, cv2.IMREAD_COLOR) == pytest.approx(blue.astype(float), abs=3)
    robot.wait(lambda: not robot.count_subscribers("debug_image"))  # nobody looks any more
    assert ask(page.server, "/image.jpg")[0] == 204


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 200),
        ("127.0.0.1", 200),
        ("[::1]:8765", 200),
        ("robot.example", 403),
        ("127.0.0.1.robot.example", 403),
        ("[", 403),
        ("", 403),
    ],
)
def test_only_this_machine_s_own_names_are_answered(server, host, status):
    assert ask(server, "/", Host=host)[0] == status


def test_it_serves_its_own_files_and_changes_nothing(server):
    assert [ask(server, path)[0] for path in ("/page.css", "/server.py")] == [200, 404]
    assert [ask(server, "/", method)[0] for method in ("HEAD", "POST", "PUT")] == [200, 501, 501]
    script = ask(server, "/page.js")[1]
    assert (b"textContent" in script, b"HTML" in script) == (True, False)


def test_a_port_in_use_is_named(server):
    with pytest.raises(InputError, match="choose another web_host or web_port"):
        PageServer("127.0.0.1", server.server_address[1], {})


def test_pictures_show_a_gesture_as_the_person_sees_it():
    pictures = {one["label"]: one for one in gesture_pictures(open_library("starter"))}
    swipe, circle = (np.array(pictures[k]["paths"][0]) for k in ("swipe_left", "circle_clockwise"))
    assert (swipe[0, 0], swipe[-1, 0]) == pytest.approx((1, -1))
    x, y = circle.T
    assert (x[:-1] * y[1:] - x[1:] * y[:-1]).sum() > 0  # clockwise, where y points down


def test_a_hand_is_pictured_with_its_bones():
    joints = np.random.default_rng(0).normal(size=(21, 3)) + np.linspace(0, 1, 9)[:, None, None]
    (picture,) = gesture_pictures(Library([Example("open", stroke_from(joints))]))
    assert (np.shape(picture["frames"])[1:], len(picture["bones"])) == ((21, 2), 20)
