import pytest
from rclpy.qos import QoSProfile
from ros_robot import STARTUP, executable, trajectory
from streams import CENTRE, drawn

from trajsig_ros import srv
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.trajectory.stroke import stroke_from


@pytest.fixture
def file(tmp_path):
    return LibraryFile(tmp_path / "gestures.jsonl")


def listed(robot):
    answer = robot.call(srv.ListGestures, "list_gestures")
    return dict(zip(answer.labels, answer.examples, strict=True))


def test_teach_list_and_forget(robot, file):
    robot.start(library=str(file.path))
    assert "--library starter" in robot.says("recognizer", "no gesture library")
    stroke = trajectory(drawn("5", pause=0.04))
    assert robot.call(srv.Teach, "teach", label="../左", trajectory=stroke).success
    assert listed(robot) == file.load().counts() == {"../左": 1}
    assert file.load().examples[0].stroke.points.ravel().tolist() == list(stroke.points)
    assert robot.call(srv.Classify, "classify", trajectory=stroke).result.label == "../左"
    assert robot.call(srv.Teach, "teach", label="twin", trajectory=stroke).advice
    assert not robot.call(srv.Teach, "teach", label="", trajectory=stroke).success
    assert not robot.call(srv.Forget, "forget", label="other").success
    assert robot.call(srv.Forget, "forget", label="../左").success
    assert listed(robot) == {"twin": 1}


def test_a_stroke_being_taught_does_not_fire_and_the_next_one_does(robot, file):
    file.add([Example("five", stroke_from(drawn("5", pause=0.04)))])
    robot.start(library=str(file.path))
    answer = robot.ask(srv.Teach, "teach", label="five")
    robot.settle(0.2)
    robot.draw(drawn("5", seed=1))
    robot.wait(answer.done)
    assert answer.result().success
    assert (robot.labels, listed(robot)) == ([], {"five": 2})
    robot.draw(drawn("5", seed=2))
    robot.wait(lambda: robot.labels == ["five"])


def test_waiting_for_a_stroke_times_out_and_recognition_resumes(robot, file):
    file.add([Example("five", stroke_from(drawn("5", pause=0.04)))])
    robot.start(library=str(file.path))
    assert "no stroke" in robot.call(srv.Teach, "teach", label="x", timeout=0.2).message
    robot.draw(drawn("5"))
    robot.wait(lambda: robot.labels == ["five"])


def test_read_only_turns_teaching_off(robot, file):
    file.add([Example("five", stroke_from(drawn("5")))])
    before = file.path.read_bytes()
    robot.start(library=str(file.path), read_only=True)
    taught = robot.call(srv.Teach, "teach", label="x", trajectory=trajectory(drawn("2")))
    forgot = robot.call(srv.Forget, "forget", label="five")
    assert "read-only" in taught.message
    assert (taught.success, forgot.success, file.path.read_bytes()) == (False, False, before)


def test_a_changed_file_is_taken_up_and_a_damaged_one_is_not(robot, file):
    robot.start(library=str(file.path))
    file.add([Example("five", stroke_from(drawn("5", pause=0.04)))])
    robot.wait(lambda: robot.health.get("recognizer", {}).get("gestures taught") == "1")
    file.path.write_text("rubbish")
    robot.says("recognizer", file.path.name)
    assert not robot.call(srv.Teach, "teach", label="x", trajectory=trajectory(drawn("2"))).success
    robot.draw(drawn("5"))
    robot.wait(lambda: robot.labels == ["five"])
    assert file.path.read_text() == "rubbish"


def test_teach_live_prompts_and_records(robot, file, tmp_path):
    robot.start(library=str(file.path))
    options = "--live", "--count", "2", "--ready", "0.1", "--namespace", robot.namespace
    said = tmp_path / "said"
    with said.open("w") as log:
        process = robot.spawn(executable("trajsig"), "teach", "two", *options, stderr=log)
    robot.wait(lambda: robot.health.get("recognizer", {}).get("state") == "teaching", STARTUP)
    for count in (1, 2):
        robot.wait(lambda n=count: said.read_text().count("Draw now") == n)
        robot.settle(0.5)
        robot.draw(drawn("2", seed=count))
    robot.wait(lambda: process.poll() is not None)
    assert (process.returncode, robot.labels, file.load().counts()) == (0, [], {"two": 2})


def test_forgetting_keeps_the_view_of_a_camera_that_has_moved(robot, file):
    labels = ["2", "3", "5", "8", "swipe_left", "swipe_right"]
    file.add(Example(label, stroke_from(drawn(label, pause=0.04))) for label in labels)
    robot.start(library=str(file.path), viewpoint="auto")

    def upside_down(*labels):
        robot.draw((drawn(*labels, seed=1) - CENTRE) * [-1, -1, 1] + CENTRE)

    upside_down("5", "3", "2", "3")
    robot.wait(lambda: len(robot.gestures) == 4)
    assert robot.call(srv.Forget, "forget", label="2").success
    view = list(robot.call(srv.ListGestures, "list_gestures").view)
    assert view == pytest.approx([-1, 0, 0, 0, -1, 0, 0, 0, 1], abs=0.3)
    assert robot.labels == ["5", "3", "2", "3"]


def test_a_library_file_that_was_removed_is_written_again_whole(robot, file):
    file.add(Example(label, stroke_from(drawn(label, pause=0.04))) for label in "23")
    robot.start(library=str(file.path))
    file.path.unlink()
    robot.says("recognizer", "no gesture library")
    assert robot.call(srv.Teach, "teach", label="5", trajectory=trajectory(drawn("5"))).success
    assert file.load().counts() == {"2": 1, "3": 1, "5": 1}


def test_sixty_teach_calls_at_once_are_all_stored(robot, file):
    robot.start(library=str(file.path))
    client = robot.create_client(srv.Teach, "teach", qos_profile=QoSProfile(depth=100))
    robot.wait(client.service_is_ready)
    robot.settle()
    request = srv.Teach.Request(label="2", trajectory=trajectory(drawn("2", pause=0.04)))
    answers = [client.call_async(request) for _ in range(60)]
    robot.wait(lambda: all(answer.done() for answer in answers))
    assert file.load().counts() == {"2": 60}


def test_teaching_does_not_drop_a_gesture_under_way(robot, file):
    file.add(Example(label, stroke_from(drawn(label, pause=0.04))) for label in "23")
    robot.start(library=str(file.path), max_gap=10)
    points = drawn("3")
    robot.draw(points[: len(points) // 2])
    assert robot.call(srv.Teach, "teach", label="8", trajectory=trajectory(drawn("8"))).success
    robot.draw(points[len(points) // 2 :])
    robot.wait(lambda: robot.labels == ["3"])


def test_a_correction_joins_the_library_at_once_and_can_be_undone(robot, file):
    file.add(Example(label, stroke_from(drawn(label, pause=0.04))) for label in "23")
    robot.start(library=str(file.path))
    assert "no stroke" in robot.call(srv.Correct, "correct", none=True).message
    robot.draw(drawn("2", seed=1))
    robot.wait(lambda: robot.gestures)
    wrong = robot.gestures[0].id
    assert "did you mean" in robot.call(srv.Correct, "correct", id=wrong, label="33").message
    assert robot.call(srv.Correct, "correct", id=wrong, none=True).success
    assert "already" in robot.call(srv.Correct, "correct", id=wrong, label="3").message
    assert [(e.label, e.correction) for e in file.load().examples][2:] == [(None, True)]
    robot.draw(drawn("2", seed=1))
    robot.draw(drawn("3", seed=1))
    robot.wait(lambda: len(robot.gestures) == 2)
    assert robot.call(srv.Correct, "correct", undo=True).success
    assert "no correction" in robot.call(srv.Correct, "correct", undo=True).message
    robot.draw(drawn("2", seed=1))
    robot.wait(lambda: len(robot.gestures) == 3)
    assert (robot.labels, len(file.load().examples)) == (["2", "3", "2"], 2)
