import math

import numpy as np
import pytest
from drawn_hands import Drawn, DrawnNetworks
from hypothesis import given, settings
from hypothesis import strategies as st

from trajsig_ros.hands.crops import Crop
from trajsig_ros.hands.following import HandFollower
from trajsig_ros.hands.search import PalmSearch


def followed(scene, seconds, rate=30, **options):
    """For each frame, the drawn hands and the tracks' joints; then the models' runs."""
    networks = DrawnNetworks()
    follower, frames = HandFollower(networks, **options), []
    for time in np.arange(round(seconds * rate)) / rate:
        picture = networks.picture(scene(time))
        hands = follower.update(time, picture)
        frames.append((networks.hands, {hand.track: hand.joints for hand in hands}))
    return frames, networks.runs


def ids_of(frames, index=0):
    """Frame by frame, the tracks that lie on one of the drawn hands."""
    return [
        [track for track, joints in tracks.items() if error(joints, drawn[index]) < 4]
        for drawn, tracks in frames
        if len(drawn) > index
    ]


def error(joints, drawn):
    return np.abs(joints - drawn.pixels())[:, :2].max()


def circling(time, x=0.0, y=0.0, z=1.0, radius=0.15):
    return Drawn((x + radius * math.cos(4 * time), y + radius * math.sin(4 * time), z))


def test_flow_keeps_the_joints_on_a_moving_hand_between_runs_of_the_model():
    frames, runs = followed(lambda time: [circling(time)], 3)
    assert ids_of(frames) == [[1]] * 90
    assert 10 <= runs["landmarks"] <= 40


def test_a_still_hand_costs_a_few_runs_a_second():
    frames, runs = followed(lambda time: [Drawn((0, 0, 1))], 4)
    assert ids_of(frames) == [[1]] * 120
    assert runs["landmarks"] <= 16


def test_an_empty_room_is_searched_seldom_but_a_hand_that_enters_is_found_at_once():
    _, first = followed(lambda time: [], 2)
    frames, runs = followed(lambda time: [circling(time)] if time > 10 else [], 11)
    assert not any(tracks for _, tracks in frames[:300])
    assert ids_of(frames)[3:] == [[1]] * 26
    assert followed(lambda time: [], 10)[1]["palms"] - first["palms"] <= 5 < runs["palms"]


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.floats(-0.5, 0.5), st.floats(-0.33, 0.33), st.floats(2.0, 6.0))
def test_a_moving_hand_anywhere_across_a_room_is_found_within_half_a_second(x, y, z):
    frames, _ = followed(lambda time: [circling(time, x * z, y * z, z)], 0.7)
    assert ids_of(frames)[15:] == [[1]] * 6


def test_a_small_hand_that_never_moves_is_found_by_the_sweep():
    frames, _ = followed(lambda time: [Drawn((1.2, -0.8, 3.0))], 2)
    assert ids_of(frames)[-1] == [1]


def test_each_of_six_hands_keeps_an_id_of_its_own_and_max_hands_limits_them():
    def scene(time):
        return [circling(time + x + y, x, y, 2.5) for x in (-1, 0, 1) for y in (-0.5, 0.5)]

    frames, _ = followed(scene, 2.5)
    ids = [{tuple(one) for one in ids_of(frames[45:], index)} for index in range(6)]
    assert sorted(ids, key=min) == [{(track,)} for track in range(1, 7)]
    assert max(len(tracks) for _, tracks in followed(scene, 1.5, most_hands=2)[0]) == 2


@pytest.mark.parametrize("speed", [0.3, 0.6, 1.2])
@pytest.mark.parametrize("rate", [15, 30])
def test_two_hands_that_cross_keep_their_ids(speed, rate):
    def scene(time):
        x = min(max(speed * (time - 0.5) - 0.3, -0.3), 0.3)
        return [Drawn((x, 0, 1.05), handedness=0), Drawn((-x, 0.01, 1), handedness=1)]

    frames, _ = followed(scene, 1.2 + 0.6 / speed, rate)
    for index in (0, 1):
        ids = ids_of(frames, index)
        assert ids[-1] == ids[rate // 2] != []


@pytest.mark.parametrize(("gap", "last"), [(0.3, [1]), (1.5, [2])])
def test_a_hand_keeps_its_id_through_a_short_gap_only(gap, last):
    frames, _ = followed(lambda time: [] if 1 < time < 1 + gap else [circling(time)], 2 + gap)
    assert not frames[round(30 * (1 + gap)) - 1][1]
    assert ids_of(frames)[-1] == last


def test_a_hand_that_turns_up_far_from_a_lost_one_gets_a_new_id():
    frames, _ = followed(lambda time: [circling(time, 0.7 if time < 1 else -0.7, z=1.6)], 2)
    assert (ids_of(frames)[25], ids_of(frames)[-1]) == ([1], [2])


def test_more_hands_than_the_model_has_time_for_take_turns_and_keep_their_ids():
    hands = [Drawn((x, y, 2.0)) for x in (-0.9, -0.3, 0.3, 0.9) for y in (-0.5, 0.5)]
    frames, _ = followed(lambda time: hands, 8, rate=5)
    assert [sorted(tracks) for _, tracks in frames[-15:]] == [list(range(1, 9))] * 15


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(16, 900), st.integers(16, 900), st.sampled_from([3, 4]))
def test_noise_of_any_size_is_searched_within_its_bounds(width, height, channels):
    search, random = PalmSearch((width, height)), np.random.default_rng(0)
    hand = Crop(width, 0, 2.0 * height)
    for frame in range(6):
        pixels = random.integers(0, 256, (height, width, channels), np.uint8)
        crop = search.window(frame / 5, pixels, [hand] * (frame % 2), [hand] * (frame == 4)).crop
        assert 0 <= crop.x <= width
        assert 0 <= crop.y <= height


def test_a_doubtful_hand_starts_no_track_but_a_tracked_one_may_become_doubtful():
    def scene(time):
        return [circling(time)._replace(presence=0.99 if 1 < time < 2 else 0.72)]

    ids = ids_of(followed(scene, 3)[0])
    assert ids[:30] == [[]] * 30
    assert ids[45:] == [[1]] * 45


def test_memory_stays_flat_as_hands_come_and_go_and_no_id_is_used_twice():
    networks = DrawnNetworks()
    follower, tracks = HandFollower(networks), []
    for step in range(60):
        picture = networks.picture([Drawn((0.3 * (-1) ** step, 0, 1))])
        tracks += [hand.track for hand in follower.update(2.5 * step, picture)]
        assert len(follower.hands) <= 1
        if step == 30:
            follower.reset()
    assert len(set(tracks)) == len(tracks) > 20


@pytest.mark.parametrize(("handedness", "tracks"), [(0.0, 1), (1.0, 2)])
def test_joints_a_finger_apart_are_one_hand_unless_they_are_a_left_and_a_right(handedness, tracks):
    class Doubled(DrawnNetworks):
        def _unhidden(self):
            return self.hands

    networks = Doubled()
    picture = networks.picture([Drawn((0, 0, 1)), Drawn((0.058, 0, 1), handedness)])
    assert len(HandFollower(networks).update(0.0, picture)) == tracks
