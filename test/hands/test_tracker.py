"""The tracker inside the camera's sensor, and the choice of it by the settings."""

import numpy as np
import pytest
from drawn_hands import Drawn, DrawnNetworks

from trajsig_ros.camera.sensor import CameraSensor
from trajsig_ros.errors import InputError
from trajsig_ros.hands.tracker import HandTracker
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.stamps import SECOND


def observed(scenes):
    settings, networks = TrackingSettings(source="mono", marker="hand"), DrawnNetworks()
    sensor = CameraSensor(settings, HandTracker(settings, networks))
    sensor.prepare()
    for frame, hands in enumerate(scenes):
        seen = sensor.observe(frame * SECOND // 30, "camera", networks.picture(hands))
    return sensor, [one for one in seen if isinstance(one, PointObservation)]


def test_each_hand_is_an_optical_observation_of_21_joints_in_metres_and_is_drawn():
    hands = [Drawn((-0.3, 0.1, 1.0), presence=0.98), Drawn((0.3, -0.1, 1.2))]
    sensor, seen = observed([hands] * 5)
    assert [(one.track, one.confidence, one.optical) for one in seen] == [
        (1, 0.98, True),
        (2, 0.99, True),
    ]
    for one, hand in zip(seen, hands, strict=True):
        assert one.position == pytest.approx(hand.metres, abs=0.01)
    assert sensor.tracker.state == "tracking 2 hands"
    x, y = np.rint(hands[0].pixels()[10, :2]).astype(int)
    assert sensor.debug_image()[y, x, 0] < 60 < sensor.debug_image()[y, x, 2]


def test_a_frame_without_hands_says_so():
    sensor, seen = observed([[Drawn((0, 0, 1))]] * 3 + [[]] * 15)
    assert [one.position for one in seen] == [None]
    assert sensor.tracker.state == "searching"


def test_the_marker_setting_chooses_the_node():
    choices = ({}, {"marker": "hand"}, {"marker": "hand", "source": "points"})
    assert [TrackingSettings(**one).node for one in choices] == [
        "marker_tracker",
        "hand_tracker",
        None,
    ]


@pytest.mark.parametrize(
    "values",
    [
        {"marker": "hand", "marker2": "red"},
        {"marker2": "hand"},
        {"marker": "hand", "marker_box": "1,1,9,9"},
    ],
)
def test_the_settings_for_colours_are_refused_with_hands(values):
    with pytest.raises(InputError, match="are for colours"):
        TrackingSettings(**values)
