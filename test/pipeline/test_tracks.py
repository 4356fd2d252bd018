"""Several people in view."""

import functools
import gc
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from streams import CENTRE, START, command_results, drawn, observations, rest

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.starter import DIGITS
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.buffer import MAX_TRACKS, Buffer
from trajsig_ros.pipeline.events import Kind
from trajsig_ros.pipeline.model import LibraryModel
from trajsig_ros.pipeline.replay import gestures_in
from trajsig_ros.recognition.library import Example, Library
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.stroke import stroke_from

digits = functools.cache(functools.partial(open_library, "digits"))


def track(number, points, at=0.0, aside=None):
    """People stand round the robot, `aside` radians from ahead, and face it."""
    turn = Rotation.from_euler("y", 0.5 * (number % 3 - 1) if aside is None else aside)
    seen = observations(turn.apply(points), start=START + round(at * 1e9))
    return [one._replace(track=number) for one in seen]


def together(*tracks):
    return sorted((one for seen in tracks for one in seen), key=lambda one: one.stamp)


def outcomes(*tracks, **chosen):
    results = sorted(command_results(together(*tracks), **chosen), key=lambda one: one.end)
    return [(one.track_id, one.label or one.reason_code.word) for one in results]


@settings(max_examples=8)
@given(
    labels=st.lists(st.sampled_from(DIGITS), min_size=4, max_size=4),
    lag=st.floats(0, 2),
    seed=st.integers(0, 99),
)
def test_two_interleaved_tracks_get_exactly_what_each_gets_alone(labels, lag, seed):
    def facts(seen):
        results = gestures_in(seen, digits, {})
        return sorted((g.track_id, g.start, g.end, g.label or "", g.confidence) for g in results)

    first = track(1, drawn(*labels[:2], seed=seed))
    second = track(2, drawn(*labels[2:], seed=seed + 1), at=lag)
    alone = facts(first) + facts(second)
    assert {(fact[0], bool(fact[3])) for fact in alone} >= {(1, True), (2, True)}
    assert facts(together(first, second)) == alone


@pytest.mark.parametrize("lag", [0, 0.4])
def test_opposite_commands_at_once_fire_neither(lag):
    left, right = (
        track(1, drawn("swipe_left", pause=2)),
        track(2, drawn("swipe_right", pause=2), lag),
    )
    assert sorted(outcomes(left, right)) == [(1, "conflict"), (2, "conflict")]
    stops = outcomes(left, right, stop_labels=["swipe_right"])
    assert sorted(stops) == [(1, "conflict"), (2, "swipe_right")]
    stops = outcomes(left, right, stop_labels=["swipe_left"])
    assert sorted(stops) == [(1, "swipe_left"), (2, "conflict")]


def test_opposite_commands_one_after_the_other_both_fire():
    left, right = (
        track(1, drawn("swipe_left", pause=3)),
        track(2, drawn("swipe_right", pause=3), 2.5),
    )
    assert outcomes(left, right) == [(1, "swipe_left"), (2, "swipe_right")]


def test_a_still_bystander_does_not_delay_a_command():
    seen = track(1, drawn("swipe_left", pause=2))
    (alone,), (watched,) = map(command_results, (seen, together(seen, track(2, rest(CENTRE, 6)))))
    assert watched.reported == alone.reported


def test_opposites_are_known_by_name_and_by_shape():
    shapes = {
        "a": "circle_clockwise",
        "b": "circle_anticlockwise",
        "thumb up": "2",
        "thumb down": "3",
    }
    examples = [Example(name, stroke_from(drawn(one, pause=0.04))) for name, one in shapes.items()]
    model = LibraryModel(Library(examples), Config())
    pairs = {(a, b) for a in shapes for b in shapes if a < b and model.are_opposite(a, b)}
    assert pairs == {("a", "b"), ("thumb down", "thumb up")}


def test_the_track_that_woke_the_robot_has_control_until_it_lapses():
    first = drawn("wave", "circle_clockwise")
    first = np.vstack([first, rest(first[-1], 20)])
    others = track(2, drawn("swipe_left"), 7), track(3, drawn("wave", "swipe_right"), 16)
    assert outcomes(track(1, first), *others, wake_gesture="wave", wake_time=6) == [
        *((1, "wave"), (1, "circle_clockwise"), (2, "not_in_control")),
        *((3, "wave"), (3, "swipe_right")),
    ]


@pytest.mark.parametrize(("aside", "outcome"), [(0.1, "swipe_left"), (0.9, "not_in_control")])
def test_a_hand_that_comes_back_into_view_keeps_control(aside, outcome):
    later = track(2, drawn("swipe_left"), 6, aside)
    assert outcomes(track(1, drawn("wave")), later, wake_gesture="wave")[1] == (2, outcome)


def test_a_stop_passes_from_anyone():
    rules = {"wake_gesture": "wave", "labels": ["swipe_right"], "stop_labels": ["swipe_left"]}
    seen = track(1, drawn("swipe_left")), track(2, drawn("swipe_right"), 4)
    assert outcomes(*seen, **rules) == [(1, "swipe_left"), (2, "asleep")]


@pytest.mark.parametrize(
    ("setting", "nearest"),
    [({"wake_gesture": "wav"}, "wave"), ({"labels": "swipe-left"}, "swipe_left")],
)
def test_a_misspelt_label_is_an_error_that_names_the_nearest(setting, nearest):
    with pytest.raises(InputError, match=f"did you mean '{nearest}'"):
        outcomes(track(1, drawn("wave")), **setting)


def test_a_crowd_beyond_the_limit_is_counted():
    buffer = Buffer(Config())
    crowd = together(*(track(n + 1, rest(CENTRE, 0.1)) for n in range(MAX_TRACKS + 2)))
    tracks = {item.track for seen in crowd for item in buffer.push(seen) if item.kind == Kind.POINT}
    assert (len(tracks), buffer.dropped["too many tracks"]) == (MAX_TRACKS, 6)


def test_memory_stays_flat_as_thousands_come_and_go():
    sizes, waving = [], drawn("wave")

    def passers_by():
        for number in range(1, 2001):
            yield from track(number, rest(CENTRE, 0.1), at=0.2 * number, aside=0)
            if number == 1:
                tracemalloc.start()
            if number in (500, 2000):
                gc.collect()
                sizes.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        yield from track(9999, waving, at=500, aside=0)

    assert [(one.track_id, one.label) for one in command_results(passers_by())] == [(9999, "wave")]
    assert sizes[1] - sizes[0] < 50_000
