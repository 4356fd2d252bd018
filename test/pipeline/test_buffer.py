import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from streams import CENTRE, START, drawn, line, observations, rest, stamps_for

from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.buffer import Buffer
from trajsig_ros.pipeline.events import Kind, Sample
from trajsig_ros.pipeline.replay import strokes_in
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import PointObservation, Wrench

RIGHT, DOWN = np.array([0.3, 0, 0]), np.array([0, 0.3, 0])


def cut(points, rate=30, **settings):
    return list(strokes_in(observations(points, rate), Config.of(settings)))


def corner(hesitation=0.0, rate=30):
    turn, end = CENTRE + RIGHT, CENTRE + RIGHT + DOWN
    return np.vstack(
        [
            rest(CENTRE, 1, rate),
            line(CENTRE, turn, 0.8, rate),
            rest(turn, hesitation, rate),
            line(turn, end, 0.8, rate),
            rest(end, 1, rate),
        ]
    )


@pytest.mark.parametrize("rate", [5, 15, 30, 90, 500])
@pytest.mark.parametrize("hesitation", [0.0, 0.25])
def test_a_corner_or_a_hesitation_does_not_split_a_stroke_at_any_rate(rate, hesitation):
    (stroke,) = cut(corner(hesitation, rate), rate)
    assert stroke.start - START / 1e9 == pytest.approx(1.1, abs=0.2)
    assert np.allclose(stroke.raw.points[0, 0], CENTRE, atol=0.01)
    assert np.allclose(stroke.raw.points[-1, 0], CENTRE + RIGHT + DOWN, atol=0.01)
    assert (stroke.cut_start, stroke.cut_end, stroke.fault) == (False, False, "")


def test_a_pause_ends_a_stroke():
    assert len(cut(corner(hesitation=0.9))) == 2


@given(noise=st.floats(0, 0.015), seed=st.integers(0, 1000))
def test_a_still_marker_draws_nothing_however_noisy(noise, seed):
    assert cut(rest(CENTRE, 10) + np.random.default_rng(seed).normal(0, noise, (300, 3))) == []


@given(noise=st.floats(0, 0.008), seed=st.integers(0, 1000))
def test_noise_neither_splits_a_stroke_nor_hides_its_pause(noise, seed):
    points = np.vstack([corner(), rest(CENTRE + RIGHT + DOWN, 1)])
    (stroke,) = cut(points + np.random.default_rng(seed).normal(0, noise, points.shape))
    assert 0.9 < stroke.end - stroke.start < 2.4


def test_a_short_loss_is_bridged_and_a_long_one_cuts():
    points = corner()
    points[42:50] = np.nan
    assert len(cut(points)) == 1
    points[42:66] = np.nan
    before, after = cut(points)
    assert (before.cut_start, before.cut_end) == (False, True)
    assert (after.cut_start, after.cut_end) == (True, False)


@pytest.mark.parametrize("length", [1, 2])
@pytest.mark.parametrize("at", [10, 42])
def test_outliers_are_dropped(length, at):
    points = corner()
    points[at : at + length, 2] += 1.5
    (stroke,) = cut(points)
    assert np.ptp(stroke.raw.points[..., 2]) == 0
    assert not stroke.fault


def test_a_jump_to_a_bystander_discards_the_stroke_and_begins_a_new_track():
    points = corner()
    points[45:] += [0.5, 0, 0]
    buffer = Buffer(Config())
    out = [item for seen in observations(points) for item in buffer.push(seen)]
    (discard,) = [i for i, item in enumerate(out) if getattr(item, "kind", 0) == Kind.DISCARD]
    (stroke,) = [item for item in out if not isinstance(item, Sample)]
    assert out[discard + 1].stamp == stroke.stamp == stamps_for(points)[45]
    assert stroke.cut_start


@pytest.mark.parametrize("rate", [30, 120])
@pytest.mark.parametrize("filler", ["zeros", "frozen"])
def test_what_a_driver_sends_for_a_hidden_marker_is_a_gap(rate, filler):
    points = drawn("2", rate=rate)
    hidden = slice(round(1.5 * rate), round(1.75 * rate))
    lost = points.copy()
    lost[hidden] = np.nan
    points[hidden] = 0 if filler == "zeros" else points[hidden.start - 1]
    (stroke,), (expected,) = cut(points, rate), cut(lost, rate)
    assert np.array_equal(stroke.raw.points, expected.raw.points)


def test_a_dead_stop_is_a_rest():
    there = np.linspace(CENTRE, CENTRE + RIGHT, 15)
    (stroke,) = cut(np.vstack([rest(CENTRE, 1), there, rest(there[-1], 1.5)]))
    assert not stroke.cut_end


def test_a_jump_out_of_a_rest_begins_a_sound_stroke():
    (stroke,) = cut(np.vstack([rest(CENTRE + 1, 2), corner()]))
    assert not stroke.fault


def test_a_fast_swipe_is_no_jump():
    end = CENTRE + 3 * RIGHT
    (stroke,) = cut(np.vstack([rest(CENTRE, 1), line(CENTRE, end, 0.3), rest(end, 1)]))
    assert not stroke.fault


def test_a_recording_that_ends_in_mid_stroke_is_flushed():
    (stroke,) = cut(corner()[:70])
    assert stroke.cut_end


def test_the_second_pass_of_a_loop_equals_the_first():
    first, second = strokes_in(observations(drawn("3")) * 2, Config())
    assert first.stamp == second.stamp
    assert np.array_equal(first.clean.points, second.clean.points)


def test_endless_motion_is_refused_in_bounded_memory():
    angles = np.arange(3000)[:, None] / 10
    (stroke,) = cut(CENTRE + 0.2 * np.sin(angles + np.array([0, 1.5, 0])))
    assert stroke.fault.startswith("long")
    assert len(stroke.raw.points) < 100


def test_samples_beyond_the_rate_limit_are_dropped_and_counted():
    buffer = Buffer(Config())
    passed = [
        item
        for seen in observations(rest(CENTRE, 0.1, 10_000), 10_000)
        for item in buffer.push(seen)
    ]
    assert len(passed) == 200
    assert buffer.dropped["too_fast"] == 800


def test_millimetres_and_one_camera():
    (stroke,) = cut(corner() * 1000, unit=0.001, source="mono")
    assert np.allclose(stroke.raw.points[-1], [[0.3, 0.3]], atol=0.01)


@pytest.mark.parametrize("ahead", [0, 15])
def test_a_second_hand_is_joined_at_the_first_hands_stamps(ahead):
    first = observations(corner())
    second = observations(corner(rate=60) + RIGHT, 60, marker=1, start=START + 1_000_000)
    mixed = sorted(first + second, key=lambda one: one.stamp + one.marker * ahead * 33e6)
    (stroke,) = strokes_in(mixed, Config.of({"marker2": "red"}))
    assert stroke.raw.markers == 2
    assert np.allclose(stroke.raw.points[:, 1] - stroke.raw.points[:, 0], RIGHT, atol=0.03)


def test_orientation_never_wraps_and_a_wrench_adds_six_channels():
    angles = np.vstack([rest([0.0], 1), line([0.0], [7.0], 2), rest([7.0], 1)])[:, 0]
    readings = []
    for stamp, angle in zip(stamps_for(angles), angles, strict=True):
        turn = np.array([0, 0, np.sin(angle / 2), np.cos(angle / 2)]) * (-1) ** len(readings[::2])
        readings += [
            PointObservation(stamp, "tool", 0, CENTRE, turn),
            Wrench(stamp, (1, 2, 3), (4, 5, 6)),
        ]
    weights = {"orientation_weight": 0.1, "force_weight": 0.01, "torque_weight": 0.1}
    (stroke,) = strokes_in(readings, Config.of(weights))
    expected = [*CENTRE, 0, 0, 0.7, 0.01, 0.02, 0.03, 0.4, 0.5, 0.6]
    assert np.allclose(stroke.raw.points[-1, 0], expected, atol=0.01)


def test_a_bad_sample_is_named_and_costs_nothing_else():
    buffer, out = Buffer(Config()), []
    for index, seen in enumerate(observations(corner())):
        if index == 40:
            with pytest.raises(InputError, match="infinite"):
                buffer.push(seen._replace(position=np.array([np.inf, 0, 0])))
        else:
            out += buffer.push(seen)
    assert sum(not isinstance(item, Sample) for item in out) == 1


@pytest.mark.parametrize("rate", [15, 30, 90])
@pytest.mark.parametrize("metres", [0.08, 0.15, 0.5])
def test_a_jump_between_two_rests_is_no_stroke(rate, metres):
    assert (
        cut(np.vstack([rest(CENTRE, 1, rate), rest(CENTRE + metres * RIGHT / 0.3, 1, rate)]), rate)
        == []
    )


@given(size=st.floats(0.1, 0.6), seed=st.integers(0, 1000))
@example(size=0.1265967028625046, seed=111)
def test_a_rest_of_a_second_always_separates_two_strokes(size, seed):
    end = CENTRE + size * RIGHT / 0.3
    there = np.vstack([rest(CENTRE, 1), line(CENTRE, end, 0.8)])
    points = np.vstack([there, rest(end, 1), there[::-1]])
    assert len(cut(points + np.random.default_rng(seed).normal(0, 0.002, points.shape))) == 2
