"""Find what a person meant in a take of a hand: a motion, or a held shape.

A take is a sequence of moves and holds. Some moves only bring the hand into place or take it away.
If any other move is left, the gesture is a motion; if not, it is the shape of the longest hold.
The limits were chosen by trial, on the examples of SHREC'17, SHREC'21 and EgoGestAR.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.recognition.hand.frames import (
    ACROSS,
    ALONG,
    PALM,
    RATE,
    at_rate,
    change,
    frames_from,
)
from trajsig_ros.recognition.hand.holds import holds_in
from trajsig_ros.recognition.hand.joints import require_hand
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.stroke import stroke_from

UP, DOWN = -1, 1  # along optical y

# Hand lengths:
_NOTICEABLE = np.array([0.17, 0.13, 0.3])  # changes of shape, attitude and place that are a move
_TRAVEL = 1.0  # of the palm, from which a move is the arm's and not the fingers'
FROM_THE_HIP = 2.0  # the least height of an arm's whole rise
_DRIFT = 0.6  # within one hold; more is a slow stroke
_CREEP = 0.9  # the same over a run of holds, each too slight a move to notice
# Of an arm's rise or drop, at least:
_STRAIGHT = 0.75  # its chord over its length
_STEEP = 0.6  # its height over its chord
# Frames that a hold must last to be the gesture itself, if the take also has:
_BESIDE_CUT_MOVES = 21  # a move that the take's start or end cuts off
_BETWEEN_RISE_AND_DROP = 24
_BESIDE_RISE_OR_DROP = 45
_AFTER_FORMING = 60  # a motion of the fingers that led to it
# Frames to wait in a live take:
_FINISHED = 18  # after a motion, in case it goes on
_UNMOVED = 90  # for a hand that has not moved since the take began
_SEPARATE = 9  # frames of rest, besides the margins, that set a smaller rise and drop apart
_SHORTEST_TAKE = 24  # frames; a hand that was followed for fewer gave only a part of something
_HANGING = 0.7  # the downward part of the unit vector along a hand that hangs, at least
_MARGIN = 3  # frames kept on each side of a motion


class FrameSpan(NamedTuple):
    first: int
    last: int
    held: bool = False

    @property
    def length(self) -> int:
        return self.last - self.first + 1


class _Move(NamedTuple):
    first: int
    last: int
    travels: bool
    descent: float  # hand lengths down, or negative up, if it is straight and steep; else 0
    cut: bool  # by the start or the end of the take


@kernel
def _extent(frames: Array) -> Array:
    extent = np.zeros(3)
    for frame in frames:
        moved = change(frames[0], frame)
        for k in range(3):
            extent[k] = max(extent[k], moved[k])
    return extent


def _moves_in(frames: Array) -> list[_Move]:
    holds = [(a, b) for a, b in holds_in(frames) if _extent(frames[a : b + 1])[2] < _DRIFT]
    edges = [0, *(frame for hold in holds for frame in hold), len(frames) - 1]
    moves = []
    for a, b in zip(edges[::2], edges[1::2], strict=True):
        first, last = max(min(a, b) - _MARGIN, 0), min(max(a, b) + _MARGIN, len(frames) - 1)
        if (
            a == b in (0, len(frames) - 1)
            or (_extent(frames[first : last + 1]) < _NOTICEABLE).all()
        ):
            continue
        path = frames[np.linspace(first, last, 8).round().astype(int), PALM : PALM + 2]
        chord, rise = np.linalg.norm(path[-1] - path[0]), path[-1, 1] - path[0, 1]
        direct = chord > _STRAIGHT * np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
        vertical = direct and chord > _TRAVEL and abs(rise) > _STEEP * chord
        travels = np.ptp(path, axis=0).max() > _TRAVEL
        cut = a == 0 or b == len(frames) - 1
        moves.append(_Move(first, last, travels, rise if vertical else 0.0, cut))
    return moves


def _around(moves: list[_Move]) -> FrameSpan:
    return FrameSpan(moves[0].first, moves[-1].last)


def _between(moves: list[_Move], count: int) -> list[FrameSpan]:
    """What lies before, between and after the moves: one more than there are of them."""
    edges = [0, *(frame for move in moves for frame in move[:2]), count - 1]
    pairs = zip(edges[::2], edges[1::2], strict=True)
    return [FrameSpan(min(a, b), max(a, b), held=True) for a, b in pairs]


def _has_rise_and_drop(
    frames: Array, moves: list[_Move], rests: list[FrameSpan]
) -> tuple[bool, bool]:
    """Whether the first and the last move are no part of the gesture, unlike the legs of a star."""
    if not moves:
        return False, False
    heights = np.array([-moves[0].descent, moves[-1].descent])
    pauses = np.array([rests[1].length, rests[-2].length])
    ends = frames[[moves[0].first, moves[-1].last], PALM + 1]
    lowest = frames[rests[1].first : max(rests[1].last, rests[-2].last) + 1, PALM + 1].max()
    both = (
        (heights > 0).all() and (pauses >= _SEPARATE).all() and (ends - lowest > heights / 3).all()
    )
    apart = (heights > FROM_THE_HIP) | ((heights > 0) & (pauses >= _BETWEEN_RISE_AND_DROP)) | both
    return bool(apart[0]), bool(apart[1])


def _parsed(frames: Array) -> tuple[list[_Move], list[_Move], FrameSpan]:
    """All moves, those that are the gesture, and the hold that is the gesture if none is."""
    moves = _moves_in(frames)
    rests = _between(moves, len(frames))
    rise, drop = _has_rise_and_drop(frames, moves, rests)
    first, after = int(rise), len(moves) - drop
    place = max(range(first, after + 1), key=lambda n: rests[n].length)
    hold, inner = rests[place], moves[first:after]
    if any(move.travels for move in inner):
        return moves, inner, hold
    formed = place > first and hold.length >= max(_AFTER_FORMING, 2 * rests[place - 1].length)
    cut_off = hold.length >= _BESIDE_CUT_MOVES and all(
        move.cut and move.last - move.first < hold.length for move in inner
    )
    return moves, [] if formed or cut_off else inner, hold


def meant_in(frames: Array) -> FrameSpan:
    """The gesture in a finished take."""
    moves, meant, hold = _parsed(frames)
    if meant:
        return _around(meant)
    if np.ptp(frames[hold.first : hold.last + 1, PALM : PALM + 2], axis=0).max() > _CREEP:
        return FrameSpan(0, len(frames) - 1)
    vertical = min(sum(bool(move.descent) for move in moves), 2)
    least = (0, _BESIDE_RISE_OR_DROP, _BETWEEN_RISE_AND_DROP)[vertical]
    return hold if hold.length >= least else _around(moves)


def longest_hold(frames: Array) -> FrameSpan:
    return _parsed(frames)[2]


def example_span(
    points: ArrayLike, times: ArrayLike | None = None, *, ended: bool = False, vertical: int = 0
) -> tuple[int, int] | None:
    """The first and the last sample of the gesture in a live take, or None while there is none.

    `points` are (n, 21, 3) joints in optical axes. The take has `ended` if the hand was lost. A
    straight move up or down is taken for the arm's rise or drop, unless `vertical` is UP or DOWN
    and so says that one is expected.
    """
    frames, samples = _frames_of(points, times)
    idle = _hanging(frames)
    if len(frames) - idle < _SHORTEST_TAKE:
        return None
    span = _finished_in(frames[idle:], ended, vertical)
    return None if span is None else (samples[idle + span.first], samples[idle + span.last])


def _hanging(frames: Array) -> int:
    """For how many frames at first the hand only hangs by the side, however it twitches."""
    raised = frames[:, ALONG + 1] < _HANGING
    raised |= frames[:, PALM + 1] < frames[0, PALM + 1] - FROM_THE_HIP
    lasting = np.convolve(raised, np.ones(_SEPARATE), "valid") == _SEPARATE
    return max(int(lasting.argmax()) - _SEPARATE, 0) if lasting.any() else len(frames)


def repetition_spans(points: ArrayLike, times: ArrayLike | None = None) -> list[tuple[int, int]]:
    """The first and the last sample of each showing of one gesture in a finished take.

    Showings are set apart by lowering the arm, or by pauses between motions of the fingers. A take
    with pauses between several paths gives none, since any of them may be a return.
    """
    frames, samples = _frames_of(points, times)
    moves = _moves_in(frames)
    cuts = [(a.last + b.first) // 2 for a, b in pairwise(moves) if a.descent > 0 > b.descent]
    spans = []
    for start, end in pairwise([0, *cuts, len(frames) - 1]):
        part = frames[start : end + 1]
        groups = _set_apart(_parsed(part)[1])
        if len(groups) > 1 and any(move.travels for group in groups for move in group):
            return []
        found = _without_returns(part, groups) if len(groups) > 1 else [FrameSpan(0, end - start)]
        spans += [(samples[start + span.first], samples[start + span.last]) for span in found]
    return spans


def _frames_of(points: ArrayLike, times: ArrayLike | None) -> tuple[Array, list[int]]:
    """A take's frames, and the number of the sample that is nearest to each."""
    take = stroke_from(points, times)
    require_hand(take.points)
    frames, numbers = frames_from(at_rate(take.points, take.times)), np.arange(len(take.points))
    clock = numbers / RATE if take.times is None else take.times
    moments = clock[-1] - np.arange(len(frames))[::-1] / RATE
    return frames, np.interp(moments, clock, numbers).round().astype(int).tolist()


def _set_apart(moves: list[_Move]) -> list[list[_Move]]:
    groups = [moves[:1]]
    for before, move in pairwise(moves):
        if move.first - before.last >= _FINISHED:
            groups.append([])
        groups[-1].append(move)
    return groups


def _without_returns(frames: Array, groups: list[list[_Move]]) -> list[FrameSpan]:
    spans = [_around(groups[0])]
    for span in map(_around, groups[1:]):
        if not undoes(frames[[spans[-1].first, spans[-1].last, span.last]]):
            spans.append(span)
    return spans


def undoes(frames: Array) -> bool:
    """Given a motion's first and last frame and a later one, whether the hand has gone back."""
    done, left = (sum(change(frames[0], frame)) for frame in frames[1:])
    return done > _NOTICEABLE[2] and left < done / 2


def _finished_in(frames: Array, ended: bool, vertical: int) -> FrameSpan | None:
    moves, meant, hold = _parsed(frames)
    if vertical and (expected := [move for move in moves if move.descent * vertical > 0]):
        meant = expected[-1:]
    if len(meant) == 1 and meant[0].first == 0 and not meant[0].travels:
        meant = []  # the hand came into view, or was still settling when the take began
    over = ended or (bool(moves) and moves[-1].descent > 0 and moves[-1] not in meant)
    if meant:
        span = _around(meant)
        reshaped = change(frames[span.first], frames[span.last])[0] > _NOTICEABLE[0]
        may_be_forming = reshaped and not any(move.travels for move in meant)
        wait = _AFTER_FORMING if may_be_forming else _FINISHED
        return span if over or len(frames) - span.last >= wait else None
    if vertical:
        return None
    if not hold.first:
        return hold if hold.length >= _UNMOVED and _is_raised(frames[hold.last]) else None
    return hold if hold.length >= (_BETWEEN_RISE_AND_DROP if over else _AFTER_FORMING) else None


def _is_raised(frame: Array) -> bool:
    """Whether the fingers or the thumb point up or the thumb down, unlike a hand at rest."""
    along, across = frame[ALONG + 1], frame[ACROSS + 1]
    return bool(along < -0.5 or (abs(across) > 0.7 and along < 0.4))
