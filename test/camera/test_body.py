"""A marker that moves with the whole body is told from one that an arm moves."""

import numpy as np
import pytest
from filming import FIRST_STAMP, Film, texture, wall, with_person

from trajsig_ros.pipeline.camera_motion import MotionLog

EASED = (1 - np.cos(np.linspace(0, np.pi, 24))) / 2


def refusal(room, pattern, torso_shift, hand_shift, track=1):
    film, log, rng = Film(), MotionLog(), np.random.default_rng(0)
    for share in [0] * 3 + [*EASED]:
        image = with_person(
            room, 100 + share * torso_shift, (125 + share * hand_shift, 120), pattern
        )
        noisy = np.clip(image + rng.normal(0, 3, image.shape), 0, 255).astype(np.uint8)
        assert film.position(noisy) is not None
    for motion in film.motions:
        log.add(motion)
    return log.refusal("camera", track, FIRST_STAMP + 4 * film.period, film.stamp)


@pytest.mark.parametrize("pattern", [False, True])
@pytest.mark.parametrize("room", [wall(), texture()], ids=["blank wall", "room"])
class TestBeforeAFixedCamera:
    @pytest.mark.parametrize("lean", [0, 15, 30])
    def test_a_swipe_passes_though_the_person_leans_into_it(self, room, pattern, lean):
        assert refusal(room, pattern, lean, 100) == ""

    @pytest.mark.parametrize("torso_shift", [80, 100])
    def test_a_step_aside_or_a_pan_before_a_blank_wall_is_refused(self, room, pattern, torso_shift):
        assert refusal(room, pattern, torso_shift, 100).startswith("body_moved")


def test_one_persons_step_does_not_refuse_anothers_gesture():
    assert refusal(wall(), True, 100, 100, track=2) == ""
