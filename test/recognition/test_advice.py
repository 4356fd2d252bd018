import numpy as np
from gesture_shapes import DISTINCTIVE, drawn, taught

from trajsig_ros.recognition import Recognizer


def test_good_examples_draw_no_comment():
    rng = np.random.default_rng(0)
    recognizer = Recognizer()
    for name in (*DISTINCTIVE, "left", "right") * 2:
        points = drawn(name, rng)
        assert recognizer.advice(name, points) == []
        recognizer.teach(name, points)
    assert recognizer.warnings() == []


def test_a_mislabelled_example_is_unlike_its_class_and_too_like_another():
    unlike, too_like = taught(DISTINCTIVE).advice("hook", drawn("star"))
    assert "unlike the other examples of 'hook'" in unlike
    assert "too like 'star'" in too_like


def test_classes_that_only_pose_tells_apart_are_named_when_pose_is_ignored():
    assert taught(["left", "right", "star"], viewpoint="any").warnings() == [
        "'left' and 'right' cannot be told apart when their pose is ignored."
    ]


def test_lines_and_circles_alone_cannot_show_a_moved_camera():
    (warning,) = taught(["right", "circle"], viewpoint="auto").warnings()
    assert "moved camera cannot be noticed" in warning
    assert taught(["right", "circle"]).warnings() == []
