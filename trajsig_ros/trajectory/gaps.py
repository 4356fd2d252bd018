"""Find the place where the marker was hidden for a good part of a stroke."""

from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.resampling import arc_lengths

NO_GAP = -1
# Chosen by trial, on the task "occluded" of benchmarks/accuracy.py:
_LEAP = 3.0  # times the longest of the steps nearby
_NEARBY = 2  # steps on each side
_LEAST_SHARE = 0.08  # of the stroke's time or length; a straight line bridges less


@kernel
def _leap_in(progress: Array) -> int:
    """The step from which `progress` leaps, or NO_GAP."""
    longest = 0
    for i in range(len(progress) - 1):
        if progress[i + 1] - progress[i] > progress[longest + 1] - progress[longest]:
            longest = i
    leap = progress[longest + 1] - progress[longest]
    if leap <= _LEAST_SHARE * (progress[-1] - progress[0]):
        return NO_GAP
    for i in range(max(0, longest - _NEARBY), min(len(progress) - 1, longest + _NEARBY + 1)):
        if i != longest and _LEAP * (progress[i + 1] - progress[i]) > leap:
            return NO_GAP
    return longest


@kernel
def gap_in(channels: Array, times: Array | None) -> int:
    """The last sample before the gap, or NO_GAP. Without times, a gap shows as one long step."""
    if times is None:
        return _leap_in(arc_lengths(channels))
    return _leap_in(times)
