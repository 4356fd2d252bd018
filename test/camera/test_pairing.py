from types import SimpleNamespace

import pytest
from filming import FIRST_STAMP, header
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.camera.pairing import Pairer, PairingWatch
from trajsig_ros.sources.stamps import StampClock

MS = 10**6


def frames(count, period=33 * MS, offset=0, lag=0):
    """(arrival, camera, message) in order of arrival; the second camera is `lag` frames late."""
    events = []
    for number in range(count):
        for camera in (0, 1):
            stamp = FIRST_STAMP + number * period + camera * offset
            message = SimpleNamespace(header=header(stamp), number=number)
            events.append((stamp + camera * lag * period, camera, message))
    return sorted(events, key=lambda event: event[:2])


def paired(events, pairer=None):
    pairer = pairer or Pairer()
    pairs = [pair for arrival, i, message in events for pair in pairer.add(i, message, arrival)]
    return [(first.number, second.number) for first, second in pairs]


@given(st.sampled_from([5, 15, 30, 90]), st.floats(-0.45, 0.45), st.integers(-8, 8))
def test_stamps_within_half_a_frame_period_are_paired(rate, offset, lag):
    period = 10**9 // rate
    assert paired(frames(20, period, int(offset * period), lag)) == [(n, n) for n in range(20)]


@given(st.sets(st.integers(4, 59), max_size=12))
def test_a_missing_frame_costs_only_its_own_pair(missing):
    events = [event for i, event in enumerate(frames(30, offset=3 * MS)) if i not in missing]
    assert paired(events) == [(n, n) for n in range(30) if not {2 * n, 2 * n + 1} & missing]


@given(st.integers(-4, 4), st.sampled_from([0, 4 * MS]), st.integers(0, 3))
def test_the_second_pass_of_a_loop_equals_the_first(lag, offset, cut):
    events = frames(40, offset=offset, lag=lag)[: 80 - cut]
    assert paired(events * 3) == paired(events) * 3


@pytest.mark.parametrize("stamp", [0, FIRST_STAMP])
def test_frames_whose_stamps_never_change_are_paired_by_arrival(stamp):
    events = frames(20, offset=MS)
    for _, _, message in events:
        message.header = header(stamp)
    assert paired(events)[-17:] == [(n, n) for n in range(3, 20)]


def test_frames_without_partners_are_dropped_and_counted():
    pairer = Pairer()
    assert paired([event for event in frames(500) if event[1] == 0], pairer) == []
    assert pairer.dropped == 470


def watched(events):
    watch = PairingWatch(("/colour", "/depth"))
    for arrival, index, message in events:
        watch.saw(index, message, arrival)
    return watch


def test_the_diagnosis_names_topics_counts_the_smallest_gap_and_the_fix():
    watch = watched(frames(10, offset=5297 * MS))
    text = watch.diagnosis()
    assert "10 messages on /colour, 10 on /depth, 0 pairs, smallest stamp gap 5000.0 ms" in text
    assert "one clock" in text
    watch.paired()
    assert watch.diagnosis() == ""


def test_the_diagnosis_names_a_silent_topic():
    text = watched([event for event in frames(10) if event[1] == 0]).diagnosis()
    assert "Nothing arrives on /depth" in text


def test_repeated_and_slightly_backward_stamps_are_dropped_and_counted():
    clock = StampClock()
    assert [clock.time_of(stamp, 99) for stamp in (0, 5, 5, 4, 6)] == [0, 5, None, None, 6]
    assert "dropped 2" in clock.notice


@given(st.lists(st.integers(0, 3).map(lambda n: n * 400 * MS)))
def test_time_rises_unless_the_clock_says_that_it_looped(stamps):
    clock, last = StampClock(), -1
    for arrival, stamp in enumerate(stamps):
        if (time := clock.time_of(stamp, FIRST_STAMP + arrival)) is not None:
            assert clock.looped or time > last
            last = time
