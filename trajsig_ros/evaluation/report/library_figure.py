"""A contact sheet of a library's examples."""

from matplotlib.figure import Figure

from trajsig_ros.evaluation.report.drawing import flattened, plain, stroke_sheet
from trajsig_ros.recognition.hand.model import meant_part
from trajsig_ros.recognition.library import Library

# Set by judgement:
_COLUMNS = 8  # examples in a row
_MOST_DRAWN = 200  # examples on the sheet


def library_figure(library: Library) -> tuple[Figure, int]:
    """The figure, and how many examples it shows: each gesture's first, as many as fit."""
    groups = library.by_label()
    each = max(1, _MOST_DRAWN // len(groups))
    cells = []
    for label, examples in list(groups.items())[:_MOST_DRAWN]:
        strokes = [meant_part(example.stroke) for example in examples[:each]]
        name = "(negative)" if label is None else plain(label, 20)
        drawn = enumerate(flattened(strokes, library.axes == "optical"), start=1)
        cells += [(f"{name}\nexample {number}", points) for number, points in drawn]
    rows = [cells[i : i + _COLUMNS] for i in range(0, len(cells), _COLUMNS)]
    return stroke_sheet(rows), len(cells)
