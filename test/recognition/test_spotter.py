import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.motion import chained, reach
from trajsig_ros.datasets.starter import (
    COMMANDS,
    DIGITS,
    LABELS,
    performance,
    performed,
    phrases,
    starter_examples,
)
from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.streams import detections_in, score_stream
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition import Recognizer, Spotter

RATE = 30
BELOW = np.array([0.15, 0.5, 0.1])


def taught(labels=LABELS, dimension=3, change=lambda points: points, **options):
    recognizer = Recognizer(**options)
    for label, points, times in starter_examples(dimension):
        if label in labels:
            recognizer.teach(label, change(points), times)
    return recognizer


@pytest.fixture(scope="module")
def starter():
    return Spotter(taught())


def drawn(label, seed=0):
    return performed(label, np.random.default_rng(seed))[0]


def rest(point, seconds=1.2):
    return np.repeat(point[None], round(seconds * RATE), axis=0)


def between_rests(points):
    return np.concatenate([rest(points[0]), points, rest(points[-1])])


def raised_and_dropped(points):
    rise, fall = reach(points[0] + BELOW, points[0], 20), reach(points[-1], points[-1] + BELOW, 20)
    return between_rests(np.concatenate([rise, points, fall]))


def fired(spotter, points, times=None):
    times = np.arange(len(points)) / RATE if times is None else times
    return [detection.label for detection in detections_in(spotter, points, times)]


@pytest.mark.parametrize("dimension", [2, 3])
def test_every_gesture_between_pauses_fires_once_and_soon(dimension):
    points, times, spans = performance(LABELS, np.random.default_rng(1))
    score = score_stream(Spotter(taught(dimension=dimension)), points[:, :dimension], times, spans)
    assert (score.missed, score.false, score.early_share) == ((), (), 0)
    assert score.delay(1) < 0.75


@pytest.mark.parametrize("label", [*COMMANDS, *DIGITS])
def test_approach_and_retreat_do_not_matter(commands, starter, label):
    spotter = commands if label in COMMANDS else starter
    assert fired(spotter, raised_and_dropped(drawn(label))) == [label]


def test_gestures_follow_each_other_without_pauses(starter):
    labels = ["3", "8", "2", "2", "5", "4"]
    points, times, _ = performance(labels, np.random.default_rng(2), pause=0)
    assert fired(starter, points, times) == labels


def test_the_event_says_when_and_where(starter):
    points = between_rests(drawn("3"))
    starter.reset()
    (event,) = [e for i, p in enumerate(points) for e in starter.push(p, 1e9 + i / RATE)]
    assert event.start - 1e9 == pytest.approx(1.2, abs=0.2)
    assert event.end - 1e9 == pytest.approx(len(points) / RATE - 1.2, abs=0.2)
    assert event.start_position == pytest.approx(points[0], abs=0.03)
    assert event.end_position == pytest.approx(points[-1], abs=0.03)
    assert event.ranking[0] == ("3", event.confidence)


@pytest.fixture(scope="module")
def commands():
    return Spotter(open_library("starter").recognizer())


def moves(*steps):
    """From the origin, a reach for each (x, y, seconds), or a rest for a number of seconds."""
    parts = [np.zeros((1, 3))]
    for step in steps:
        here = parts[-1][-1]
        if isinstance(step, tuple):
            parts.append(reach(here, np.array([*step[:2], 0]), round(step[2] * RATE)))
        else:
            parts.append(rest(here, step + 1 / RATE))
    points = between_rests(np.concatenate(parts))
    return points + np.random.default_rng(0).normal(0, 0.001, points.shape)


@pytest.mark.parametrize(("library", "labels"), [("starter", COMMANDS), ("digits", DIGITS)])
@pytest.mark.parametrize(("dimension", "rate"), [(3, 30), (2, 30), (3, 10), (3, 120)])
def test_whole_phrases_fire_once_and_what_lies_between_is_silent(library, labels, dimension, rate):
    points, times, _ = phrases(labels, np.random.default_rng(0), rate)
    spotter = Spotter(open_library(library, dimension).recognizer())
    assert fired(spotter, points[:, :dimension], times) == list(labels)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.floats(0.35, 0.65), st.floats(0.35, 0.6), st.floats(0, 1.5), st.floats(0.9, 1.6))
def test_the_return_of_a_swipe_never_fires(commands, metres, seconds, hold, back):
    assert fired(commands, moves((metres, 0, seconds), hold, (0, 0, back))) == ["swipe_left"]


def test_repeated_swipes_fire_each_time(commands):
    swipe = (-0.45, 0, 0.4), (0, 0, 1.0), 0.3
    assert fired(commands, moves(*swipe * 3)) == ["swipe_right"] * 3


def test_a_swipe_back_after_a_rest_is_meant(commands):
    assert fired(commands, moves((0.5, 0, 0.5), 3, (0, 0, 0.5))) == ["swipe_left", "swipe_right"]


@pytest.mark.parametrize("turns", [1, 2.5, 6])
@pytest.mark.parametrize("ends", [raised_and_dropped, lambda points: points])
def test_loops_fire_once_even_if_the_track_ends_in_them(commands, turns, ends):
    angle = 1 + np.linspace(0, 2 * np.pi * (turns + 0.1), round(36 * turns))
    loops = 0.18 * np.column_stack([np.cos(angle), -np.sin(angle), 0 * angle])
    assert fired(commands, ends(loops)) == ["circle_clockwise"]


@pytest.mark.parametrize("metres", [0.5, 1, 3])
def test_a_carried_marker_fires_nothing(commands, metres):
    points = moves((metres, 0, 0.7 + metres))
    bob = np.sin(0.38 * np.arange(len(points))) * np.gradient(points[:, 0])
    points[:, 1] += 0.02 * bob / np.abs(bob).max()
    assert fired(commands, points) == []
    assert fired(commands, np.vstack([points, points[-1] + moves((0.5, 0, 0.5))])) == ["swipe_left"]


def test_a_line_that_was_under_way_when_the_track_began_is_refused(commands):
    swipe = moves((0.7, 0, 0.6))
    assert fired(commands, swipe) == ["swipe_left"]
    assert [fired(commands, swipe[first:]) for first in range(40, 48)] == [[]] * 8


def test_a_slow_steady_swipe_fires_and_a_slower_one_is_refused_for_its_pace(commands):
    def steady(seconds):
        return between_rests(np.linspace([0, 0, 0], [0.45, 0, 0], round(seconds * RATE)))

    assert fired(commands, steady(1.0)) == ["swipe_left"]
    assert [event.reason_code for event in stepped(commands, steady(1.9))] == [Reason.PACE]


def test_whole_takes_can_be_taught():
    recognizer, rng = Recognizer(), np.random.default_rng(0)
    labels = ["swipe_left", "swipe_right", "3", "wave"]
    for label in labels * 2:
        recognizer.teach(label, *phrases([label], rng)[:2])
    assert fired(Spotter(recognizer), *performance(labels[::2], rng)[:2]) == labels[::2]
    assert fired(Spotter(recognizer), *phrases(labels, rng)[:2]) == labels


def stepped(spotter, points):
    return [e for i, p in enumerate(points) for e in spotter.step(p, i / RATE)] + spotter.finish()


def test_an_unknown_shape_is_reported_as_refused_and_can_be_taught_from_the_report():
    spotter = Spotter(taught(["swipe_left", "wave"]))
    points, _, ((_, start, end),) = phrases(["8"], np.random.default_rng(0))
    (event,) = stepped(spotter, points)
    assert (event.label, event.reason_code) == (None, Reason.UNKNOWN)
    assert (event.start, event.end) == pytest.approx((start, end), abs=0.35)
    spotter.recognizer.teach("8", points[round(event.start * RATE) : round(event.end * RATE)])
    assert fired(spotter, raised_and_dropped(drawn("8", seed=3))) == ["8"]


def test_the_sensitivity_is_read_at_each_decision():
    spotter, points = Spotter(taught(["3", "8"])), between_rests(drawn("3"))
    spotter.recognizer.sensitivity = 0
    (event,) = stepped(spotter, points)
    assert (event.label, event.ranking[0][0]) == (None, "3")
    spotter.recognizer.sensitivity = 0.5
    assert fired(spotter, points) == ["3"]


def test_a_negative_example_suppresses_what_is_like_it():
    spotter = Spotter(open_library("starter").recognizer())
    assert fired(spotter, moves((0.35, -0.09, 0.45))) == ["swipe_left"]
    spotter.recognizer.teach_negative(moves((0.36, -0.1, 0.5))[34:-34], np.arange(20) / RATE)
    (event,) = stepped(spotter, moves((0.35, -0.09, 0.45)))
    assert event.reason_code == Reason.NEGATIVE
    assert fired(spotter, moves((0.5, 0.02, 0.5))) == ["swipe_left"]


@pytest.mark.parametrize("share", [0.5, 0.7, 0.75])
def test_teaching_does_not_drop_a_gesture_under_way(share):
    spotter, points, events = Spotter(taught(["3", "8"])), between_rests(drawn("3")), []
    for i, point in enumerate(points):
        if i == round(share * len(points)):
            spotter.recognizer.teach("2", drawn("2"))
        events += spotter.push(point, i / RATE)
    assert [event.label for event in events] == ["3"]


def test_extra_channels_tell_gestures_apart():
    def with_force(points, force):
        return np.column_stack([points, force * np.linspace(0, 0.4, len(points)) ** 2 * 3])

    recognizer = Recognizer()
    for label, force in (("press", 1), ("pull", -1)):
        recognizer.teach(label, with_force(drawn("3"), force))
    assert fired(Spotter(recognizer), between_rests(with_force(drawn("3", 1), -1))) == ["pull"]


@pytest.mark.parametrize(("length", "seconds"), [(0.45, 5), (0.05, 0.8), (4, 2)])
def test_slow_short_or_huge_drift_is_no_swipe(starter, length, seconds):
    line = reach(np.zeros(3), np.array([length, 0, 0]), round(seconds * RATE))
    assert fired(starter, between_rests(line)) == []


@pytest.mark.parametrize(("label", "share"), [("0", 0.7), ("7", 0.6), ("8", 0.5), ("9", 0.55)])
def test_a_hesitation_does_not_fire_the_first_part(starter, label, share):
    points = drawn(label)
    at = int(share * len(points))
    halting = np.concatenate([points[:at], rest(points[at], 0.35), points[at:]])
    assert fired(starter, between_rests(halting)) == [label]


@pytest.mark.parametrize("label", ["0", "3", "8", "9"])
@pytest.mark.parametrize("share", [0.3, 0.5, 0.7])
def test_a_broken_track_fires_no_other_gesture(label, share):
    starter = Spotter(taught([*COMMANDS, *DIGITS]))
    points = between_rests(drawn(label))
    at = round(1.2 * RATE + share * len(drawn(label)))
    times = np.arange(len(points)) / RATE + 2 * (np.arange(len(points)) >= at)
    assert fired(starter, points) == [label]
    assert set(fired(starter, points[:at])) <= {label}
    assert set(
        fired(starter, np.delete(points, [at, at + 1], 0), np.delete(times, [at, at + 1]))
    ) <= {label}


def test_a_circle_does_not_fire_inside_an_eight_made_of_circles():
    turn = np.linspace(0, 2 * np.pi, 45)
    circle = 0.1 * np.column_stack([np.sin(turn), 1 - np.cos(turn), 0 * turn])
    eight = np.concatenate([circle, circle[1:] * [1, -1, 1]])
    recognizer = Recognizer()
    for label, points in (("circle", circle), ("eight", eight)):
        recognizer.teach(label, points, np.arange(len(points)) / RATE)
    spotter = Spotter(recognizer)
    assert fired(spotter, between_rests(eight)) == ["eight"]
    assert fired(spotter, between_rests(circle)) == ["circle"]


def test_a_long_wave_is_one_wave(starter):
    angle = 0.42 * np.cos(np.linspace(0, 14 * np.pi, 190))
    points = 0.32 * np.column_stack([np.sin(angle), -np.cos(angle), 0 * angle])
    assert fired(starter, between_rests(points)) == ["wave"]


def wagging(cycles, hertz=3):
    angle = 0.5 * np.cos(np.linspace(0, 2 * np.pi * cycles, round(cycles * RATE / hertz) + 1))
    return 0.12 * np.column_stack([np.sin(angle), -np.cos(angle), 0 * angle])


def spotter_of(**examples):
    recognizer = Recognizer()
    for label, points in examples.items():
        recognizer.teach(label, points, np.arange(len(points)) / RATE)
    return Spotter(recognizer)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(4, 9), st.integers(3, 12))
def test_a_taught_oscillation_fires_once_with_any_number_of_cycles(taught_cycles, cycles):
    spotter = spotter_of(no=wagging(taught_cycles))
    assert fired(spotter, between_rests(wagging(cycles))) == ["no"]


def test_cycles_are_counted_where_two_gestures_differ_in_nothing_else():
    spotter = spotter_of(two=2 * wagging(2, hertz=2), four=2 * wagging(4, hertz=2))
    assert fired(spotter, between_rests(2 * wagging(2, hertz=2))) == ["two"]
    assert fired(spotter, between_rests(2 * wagging(4, hertz=2))) == ["four"]


def circle_from(first, turn=1):
    angle = first + turn * np.linspace(0, 2 * np.pi, 45)
    return 0.18 * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.floats(0, 6.28))
def test_a_taught_circle_may_start_anywhere_but_not_turn_the_other_way(first):
    spotter = spotter_of(round=circle_from(-1.57))
    assert fired(spotter, between_rests(circle_from(first))) == ["round"]
    refused = stepped(spotter, between_rests(circle_from(first, turn=-1)))
    assert [event.reason_code for event in refused] == [Reason.VIEW]


def test_the_refusal_of_a_slanted_wag_can_be_corrected():
    spotter = spotter_of(no=wagging(5))
    slanted = between_rests(wagging(5) @ Rotation.from_rotvec([0, 0, 1]).as_matrix())
    (event,) = stepped(spotter, slanted)
    assert event.reason_code == Reason.VIEW
    frames = np.arange(round(event.start * RATE), round(event.end * RATE) + 1)
    spotter.recognizer.correct("no", slanted[frames], frames / RATE)
    assert fired(spotter, slanted) == ["no"]


def test_a_cut_stroke_that_begins_and_ends_low_is_not_trimmed_to_a_part():
    arch = np.linspace(0, np.pi, 45)
    up = 0.2 * np.column_stack([-np.sin(arch), np.cos(arch), 0 * arch])
    half_moon = np.vstack([up, rest(up[-1], 0.3), reach(up[-1], up[0], 30)])
    spotter = spotter_of(moon=half_moon)
    assert fired(spotter, between_rests(half_moon)) == ["moon"]
    assert fired(spotter, between_rests(up)) == []


def test_one_correction_that_contradicts_the_examples_waits_for_a_second():
    spotter, three = spotter_of(two=drawn("2"), three=drawn("3")), between_rests(drawn("3", 1))
    spotter.recognizer.correct("two", drawn("3", 1))
    assert fired(spotter, three) == ["three"]
    spotter.recognizer.correct("two", drawn("3", 2))
    assert fired(spotter, three) == ["two"]


def test_a_correction_that_is_like_no_other_gesture_counts_at_once():
    spotter, eight = spotter_of(two=drawn("2"), left=drawn("swipe_left")), drawn("8", 1)
    assert fired(spotter, between_rests(eight)) == []
    spotter.recognizer.correct("two", drawn("8"))
    assert fired(spotter, between_rests(eight)) == ["two"]


@pytest.mark.parametrize("rate", [10, 12, 120])
def test_any_frame_rate_will_do(starter, rate):
    labels = ["2", "swipe_left", "circle_clockwise", "6"]
    points, times, _ = performance(labels, np.random.default_rng(3), rate)
    assert fired(starter, points, times) == labels


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_any_unit_will_do(unit):
    points, times, _ = performance(["5", "swipe_left"], np.random.default_rng(3))
    assert fired(Spotter(taught(change=lambda p: p * unit)), points * unit, times) == [
        "5",
        "swipe_left",
    ]


def test_bad_stamps_spikes_and_lost_points_are_ridden_out(starter):
    points = raised_and_dropped(drawn("8"))
    times = 100 + np.arange(len(points)) / RATE
    times[60::7] -= 1 / RATE
    times[[65, 72, 79]] = 0, np.nan, np.inf
    points[85:89] = np.nan
    points[95] += 0.5
    assert fired(starter, points, times) == ["8"]
    assert fired(starter, points, np.zeros(len(points))) == ["8"]


def test_a_stream_that_loops_gives_the_same_again(starter):
    points, times, _ = performance(["2", "swipe_right"], np.random.default_rng(4))
    assert fired(starter, np.tile(points, (2, 1)), np.tile(times, 2)) == ["2", "swipe_right"] * 2


def test_a_source_that_is_silent_at_rest_still_has_pauses(starter):
    swipe = drawn("swipe_left")
    points = np.concatenate([swipe[:1], swipe, swipe[-1:]])
    times = np.concatenate([[0], 60 + np.arange(len(swipe)) / RATE, [120]])
    assert fired(starter, points, times) == ["swipe_left"]


def test_two_hands_are_told_apart_by_the_second():
    def pair(points, way):
        return np.stack([points, points * [way, 1, 1] + [0.5, 0, 0]], axis=1)

    recognizer = Recognizer()
    for label, way in (("together", 1), ("mirrored", -1)):
        recognizer.teach(label, pair(drawn("3"), way))
    points = raised_and_dropped(drawn("3", seed=1))
    assert fired(Spotter(recognizer), pair(points, -1)) == ["mirrored"]


@pytest.mark.parametrize(
    ("viewpoint", "expected"), [("auto", ["3"]), ("any", ["3"]), ("fixed", [])]
)
def test_the_viewpoint_is_honoured(viewpoint, expected):
    turn = Rotation.from_rotvec([0.9, 1.1, 0.6]).as_matrix()
    spotter = Spotter(taught(["3", "4", "8"], viewpoint=viewpoint))
    assert fired(spotter, raised_and_dropped(drawn("3")) @ turn) == expected


def test_swipes_follow_a_moved_camera():
    labels = ["3", "4", "8", "5", "3", "swipe_left", "circle_clockwise"]
    points, times, _ = performance(labels, np.random.default_rng(5))
    turn = Rotation.from_rotvec([0, 0.4, 1.5]).as_matrix()
    assert fired(Spotter(taught(viewpoint="auto")), points @ turn, times) == labels


@pytest.mark.parametrize("method", ["signature", "curvature_tree", "fourier"])
def test_the_papers_methods_can_confirm(method):
    spotter = Spotter(taught(["3", "4", "8"], method=method))
    assert fired(spotter, raised_and_dropped(drawn("8"))) == ["8"]


def test_teaching_forgetting_and_negative_examples_take_effect():
    recognizer = Recognizer()
    spotter, zero = Spotter(recognizer), between_rests(drawn("0"))
    assert fired(spotter, zero) == []
    recognizer.teach("oval", drawn("0", seed=1)[:38])
    recognizer.teach("3", drawn("3"))
    assert fired(spotter, zero) == ["oval"]
    recognizer.teach_negative(drawn("0", seed=2))
    assert fired(spotter, zero) == []
    recognizer.forget("3")
    assert fired(spotter, between_rests(drawn("3"))) == []


def test_a_large_library_keeps_each_way_of_drawing():
    recognizer = Recognizer()
    for seed in range(150):
        recognizer.teach("digit", drawn("2" if seed % 10 else "8", seed))
    points, _, _ = chained([(x, drawn(x), np.arange(len(drawn(x))) / RATE) for x in "28"])
    assert fired(Spotter(recognizer), between_rests(points)) == ["digit", "digit"]


def test_progress_names_the_gesture_before_it_ends(starter):
    points = np.concatenate([rest(drawn("8")[0]), drawn("8")])
    starter.reset()
    guesses = []
    for i, point in enumerate(points):
        assert starter.push(point, i / RATE) == []
        guesses.append(starter.progress)
    assert guesses[30] is None
    middle, late = guesses[-25], guesses[-8]
    assert (middle.label, late.label) == ("8", "8")
    assert 0.4 < middle.share < late.share
    assert late.confidence > 0.9
    assert late.start == pytest.approx(1.2, abs=0.3)


def test_flush_decides_and_reset_drops(starter):
    points = np.concatenate([rest(drawn("3")[0]), drawn("3")])
    assert fired(starter, points) == ["3"]
    assert [e for i, p in enumerate(points) for e in starter.push(p, i / RATE)] == []
    starter.reset()
    assert starter.flush() == []


def test_memory_does_not_grow():
    spotter = Spotter(taught(["2", "3"]))
    points, times, _ = performance(["2", "3", "6"] * 6, np.random.default_rng(6))
    tracemalloc.start()
    used = []
    for lap in range(2):
        for point, time in zip(points, times + lap * (times[-1] + 1 / RATE), strict=True):
            spotter.push(point, time)
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 50_000


@pytest.mark.parametrize(("point", "time"), [([0, 0], 0), ("here", 0), ([0, 0, 0], None)])
def test_bad_input_is_named(starter, point, time):
    with pytest.raises(InputError, match=r"shape \(3,\)|must be numbers"):
        starter.push(point, time)


def test_an_unknown_setting_is_refused():
    with pytest.raises(InputError, match="did you mean pause"):
        Spotter(Recognizer(), paus=1)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(), st.floats(-9, 9), st.floats(-0.05, 0.7) | st.floats())))
def test_no_stream_of_numbers_breaks_it(starter, samples):
    starter.reset()
    time = 0.0
    for x, y, step in samples:
        time = time + step if abs(step) < 1 else time
        starter.push([x, y, 0], time if abs(step) < 1 else step)
        assert starter.progress is None or 0 <= starter.progress.confidence <= 1
    starter.flush()
    assert fired(starter, between_rests(drawn("3"))) == ["3"]
