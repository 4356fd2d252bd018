"""Tell a gesture's repetitions from the moves back to its start.

Both lie between pauses. Taught as the gesture, a move to the start would make any reach fire.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from trajsig_ros.errors import InputError, Report
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.recording import Recording
from trajsig_ros.trajectory.resampling import arc_lengths, by_arc_length

# The first four were chosen by trial.
_ARC = 0.055  # the most that one sweep of the arm strays from a parabola, as a share of its length
_CLEARLY = 1.4  # how many times further than any move a gesture must stray from a parabola
_SHORT = 0.35  # of the longest stroke's length; a shorter stroke is a move
_SAME_WAY = 0.7  # the least cosine between the chords of strokes that go one way
_OUTLINE = 16  # points; so few that noise adds no length
_MOST_LISTED = 12  # strokes in an error


def by_track(recordings: Sequence[Recording]) -> Iterator[list[Recording]]:
    """The strokes that were cut from one track under one label; any other stands alone."""
    for (track, _), group in groupby(recordings, lambda one: (one.cut_from, one.label)):
        strokes = list(group)
        yield from [strokes] if track else ([one] for one in strokes)


def repetitions_in(strokes: list[Recording], report: Report) -> list[Recording]:
    """Leave out the moves, which are short or one plain sweep, unless all strokes go one way."""
    if len(strokes) == 1:
        return strokes
    outlines = [by_arc_length(one.stroke().channels, _OUTLINE) for one in strokes]
    chords = np.array([outline[-1] - outline[0] for outline in outlines])
    reaches = np.linalg.norm(chords, axis=1)
    lengths = np.array([arc_lengths(outline)[-1] for outline in outlines])
    short = lengths < _SHORT * lengths.max()
    strays = np.where(short, 0, np.array([_stray_from_arc(one) for one in outlines]) / lengths)
    moves = strays < _ARC
    one_way = not short.any() and (chords @ chords[0] > _SAME_WAY * reaches * reaches[0]).all()
    clear = 0 < moves.sum() < len(moves) and strays[~moves].min() > _CLEARLY * strays[moves].max()
    if not moves.any() or (one_way and not clear):
        return strokes
    if not clear or moves.sum() > (~moves).sum() + 1:
        raise InputError(
            f"{strokes[0].cut_from}: gestures cannot be told from moves between them. Choose with "
            f"`teach --strokes 1,3`, or in a manifest: {_listing(strokes)}"
        )
    numbers = ", ".join(map(str, np.flatnonzero(moves) + 1))
    report(f"{strokes[0].cut_from}: took strokes {numbers} for moves to the start, not gestures")
    return [one for one, is_move in zip(strokes, moves, strict=True) if not is_move]


def _stray_from_arc(outline: Array) -> float:
    squares = np.polyfit(np.arange(len(outline)), outline, 2, full=True)[1]
    return float(np.sqrt(squares.sum() / len(outline)))


def _listing(strokes: Sequence[Recording]) -> str:
    spans = (one.source.removeprefix(f"{one.cut_from}, ") for one in strokes[:_MOST_LISTED])
    more = f"; ... up to {len(strokes)}" * (len(strokes) > _MOST_LISTED)
    return "; ".join(f"{number} is {span}" for number, span in enumerate(spans, start=1)) + more
