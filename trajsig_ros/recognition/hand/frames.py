"""From tracked joints to frames: what a hand's shape, attitude and place are, 30 times a second.

Lengths are in hand lengths, from the wrist to the tip of the middle finger, so that the unit of the
joints and the size of the hand do not matter.
"""

import math

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array, kernel

RATE = 30.0  # frames a second: that of most cameras, and the networks were trained at it
MAX_SECONDS = 600.0  # of one take, which bounds the memory for its frames; set by judgement

# The pairs of joints whose distances give the shape. They are the same in both hands.
PAIRS = np.array(
    [
        *[(0, 4), (0, 8), (0, 12), (0, 16), (0, 20)],  # each fingertip from the wrist
        *[(4, 8), (4, 12), (4, 17)],  # the thumb's tip from two other tips and across the palm
        *[(1, 4), (5, 8), (9, 12), (13, 16), (17, 20)],  # how straight each finger is
        *[(8, 12), (12, 16), (16, 20)],  # how far the fingers are spread
        *[(4, 16), (4, 20), (4, 5), (4, 10)],
    ]
)
MAIN_PAIRS = 8  # the first so many suffice to measure how fast the shape changes; set by judgement

# Where each part of a frame begins. The last four are vectors in the axes of the joints.
DISTANCES = 0
ALONG = len(PAIRS)  # the unit vector from the wrist to the knuckles
ACROSS = ALONG + 3  # the unit vector along the knuckles, towards the index finger
TIP = ACROSS + 3  # the place of the index finger's tip
PALM = TIP + 3  # the place of the middle of the palm
WIDTH = PALM + 3

_BONES_IN_A_LENGTH = 4.4  # the sum of all 20 bones over the hand's length, in SHREC'21's hands
# Set by judgement:
DEPTH_WEIGHT = 0.5  # cameras measure depth worst, so motion along z counts for this much


@kernel
def resampled_joints(joints: Array, times: Array, end: float, count: int) -> Array:
    """(count, 21, 3) joints at RATE, the last at `end`, smoothed by a triangle 0.1 s wide."""
    values = joints.reshape(len(joints), -1)
    result = np.zeros((count, values.shape[1]))
    start = 0
    for frame in range(count):
        centre = end - (count - 1 - frame) / RATE
        before = start
        for tap in range(-2, 3):
            time = min(max(centre + tap / (2 * RATE), times[0]), times[-1])
            while before < len(times) - 2 and times[before + 1] < time:
                before += 1
            if tap == -2:
                start = before
            after = min(before + 1, len(times) - 1)
            share = (time - times[before]) / max(times[after] - times[before], 1e-9)
            weight = (3 - abs(tap)) / 9
            for k in range(values.shape[1]):
                value = values[before, k] + share * (values[after, k] - values[before, k])
                result[frame, k] += weight * value
    return result.reshape(count, -1, 3)


@kernel
def _between(hand: Array, a: int, b: int) -> float:
    x, y, z = hand[a, 0] - hand[b, 0], hand[a, 1] - hand[b, 1], hand[a, 2] - hand[b, 2]
    return math.sqrt(x * x + y * y + z * z)


@kernel
def hand_length(hand: Array) -> float:
    """Of (21, 3) joints, from their bones, so that it is the same in every shape."""
    total = 0.0
    for joint in range(1, 21):
        total += _between(hand, joint, 0 if joint % 4 == 1 else joint - 1)
    return total / _BONES_IN_A_LENGTH


@kernel
def _normalise(frame: Array, at: int) -> None:
    norm = math.sqrt(frame[at] ** 2 + frame[at + 1] ** 2 + frame[at + 2] ** 2)
    for k in range(3):
        frame[at + k] /= max(norm, 1e-30)


@kernel
def frames_from(joints: Array) -> Array:
    """(n, 21, 3) joints as (n, WIDTH) frames."""
    frames = np.empty((len(joints), WIDTH))
    unit = 0.0
    for n in range(len(joints)):
        hand, frame = joints[n], frames[n]
        length = max(hand_length(hand), 1e-30)
        unit += length / len(joints)
        for k in range(len(PAIRS)):
            frame[DISTANCES + k] = _between(hand, PAIRS[k, 0], PAIRS[k, 1]) / length
        for k in range(3):
            knuckles = (hand[5, k] + hand[9, k] + hand[13, k] + hand[17, k]) / 4
            frame[ALONG + k] = knuckles - hand[0, k]
            frame[ACROSS + k] = hand[5, k] - hand[17, k]
            frame[TIP + k] = hand[8, k]
            frame[PALM + k] = (2 * knuckles + hand[0, k]) / 3
        _normalise(frame, ALONG)
        _normalise(frame, ACROSS)
    for n in range(len(joints)):
        for k in range(TIP, WIDTH):
            frames[n, k] /= unit
    return frames


@kernel
def change(a: Array, b: Array) -> tuple[float, float, float]:
    """How far apart two frames are, in hand lengths: in shape, in attitude and in place."""
    shape = turn = tip = palm = 0.0
    for k in range(MAIN_PAIRS):
        shape += (a[DISTANCES + k] - b[DISTANCES + k]) ** 2
    for k in range(3):
        weight = DEPTH_WEIGHT**2 if k == 2 else 1.0
        turn += weight * ((a[ALONG + k] - b[ALONG + k]) ** 2 + (a[ACROSS + k] - b[ACROSS + k]) ** 2)
        tip += weight * (a[TIP + k] - b[TIP + k]) ** 2
        palm += weight * (a[PALM + k] - b[PALM + k]) ** 2
    # The knuckles are about a quarter of a hand's length from the middle of the palm.
    return math.sqrt(shape / 2), math.sqrt(turn) / 4, math.sqrt((tip + palm) / 2)


@kernel
def speeds_in(frames: Array) -> Array:
    """(n, 3) hand lengths a second, of the shape, the attitude and the place."""
    speeds = np.zeros((len(frames), 3))
    for n in range(len(frames)):
        before, after = max(n - 1, 0), min(n + 1, len(frames) - 1)
        shape, turn, place = change(frames[before], frames[after])
        per_second = RATE / max(after - before, 1)
        speeds[n, 0], speeds[n, 1] = shape * per_second, turn * per_second
        speeds[n, 2] = place * per_second
    return speeds


def total_speed(frames: Array) -> Array:
    """(n,) hand lengths a second: of the shape, the attitude and the place together."""
    return np.asarray(speeds_in(frames).sum(axis=1))


def at_rate(joints: Array, times: Array | None) -> Array:
    """A whole take at RATE. Joints without times are taken to be at that rate already."""
    if times is None:
        times = np.arange(len(joints)) / RATE
    seconds = times[-1] - times[0]
    if seconds > MAX_SECONDS:
        raise InputError(f"a hand's gesture may last {MAX_SECONDS:g} s, not {seconds:g}")
    count = max(round(seconds * RATE) + 1, 2)
    return resampled_joints(
        np.ascontiguousarray(joints), np.ascontiguousarray(times), times[-1], count
    )
