"""One page about one stroke: what was sensed, what the methods make of it, and what it is near."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from mpl_toolkits import mplot3d  # noqa: F401  Registers the 3-D projection.

from trajsig_ros.descriptors.shape_tree import shape_tree
from trajsig_ros.descriptors.signature import approximate_signature
from trajsig_ros.descriptors.signature_method import warping_between
from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.distances import nearest
from trajsig_ros.evaluation.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    flattened,
    new_figure,
    plain,
    tidy,
)
from trajsig_ros.recognition.library import Library
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.resampling import by_arc_length
from trajsig_ros.trajectory.smoothing import moving_average
from trajsig_ros.trajectory.stroke import Stroke

# Set by judgement:
_EVEN_POINTS = 100  # steps along a stroke: one for each percent
_SPAN = 11  # of those steps, over which it is smoothed for its signature
_CUSP = 10  # times the usual value, which would squash the rest of a linear axis
_LINKS = 25  # lines drawn between the stroke and its template
_DEEPEST_DRAWN = 6  # levels of the shape tree


def stroke_figure(title: str, raw: Stroke, library: Library, settings: Config) -> Figure:
    """Of several markers, the signature and the tree are the first's."""
    cleaning = settings.cleaning
    smooth = cleaned(raw, cleaning)
    templates, optical = library.examples, library.axes == "optical"
    figure = new_figure(14, 11)
    figure.suptitle(plain(title, 120))
    grid = figure.add_gridspec(3, 3, height_ratios=(1.25, 1, 1))

    def panel(row: int, column: int | slice) -> Any:
        return figure.add_subplot(grid[row, column])

    flat = raw.dimension == 2
    _in_space(
        figure.add_subplot(grid[0, 0], projection=None if flat else "3d"), raw, smooth, optical
    )
    _over_time(panel(0, slice(1, 3)), raw, smooth)
    _signature([panel(1, 0), panel(2, 0)], smooth)
    depth = settings.description.tree_depth
    _tree(panel(1, 1), panel(2, 1), _even(smooth), depth, optical)
    if not templates:
        _notice([panel(1, 2)], "No library to compare with: pass --library")
        return figure
    template = templates[nearest(raw, [example.stroke for example in templates], settings)]
    pair = [_even(smooth), _even(cleaned(template.stroke, cleaning))]
    _warping(panel(1, 2), panel(2, 2), pair, template.label, optical)
    return figure


def _in_space(axes: Any, raw: Stroke, smooth: Stroke, optical: bool) -> None:
    """The y axis is upright. Optical axes are reversed, to look from the person's side."""
    order = [0, 1] if raw.dimension == 2 else [0, 2, 1]
    for marker in range(raw.markers):
        axes.plot(*raw.points[:, marker, order].T, ".", color=GREY, markersize=3)
        axes.plot(*smooth.points[:, marker, order].T, color=BLUE)
        axes.plot(*smooth.points[:1, marker, order].T, "o", color=ORANGE)
    axes.set_title("Raw (dots) and smoothed, from the orange dot")
    points = raw.points[..., order].reshape(-1, len(order))
    reach = 0.55 * (np.ptp(points, axis=0).max() or 1)
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    for name, axis, middle in zip("xyz", order, centre, strict=False):
        limits = (middle - reach, middle + reach)[:: -1 if optical else 1]
        axes.set(**{f"{name}label": "xyz"[axis], f"{name}lim": limits})
    axes.locator_params(nbins=4)
    axes.set_box_aspect(1 if raw.dimension == 2 else (1, 1, 1))


def _over_time(axes: Any, raw: Stroke, smooth: Stroke) -> None:
    clock = np.arange(len(raw.points)) if raw.times is None else raw.times
    centre = smooth.points.mean(axis=0)
    for axis, name in enumerate("xyz"[: raw.dimension]):
        colour = f"C{axis}"
        axes.plot(clock, (raw.points - centre)[..., axis], ".", color=colour, markersize=3)
        axes.plot(clock, (smooth.points - centre)[..., axis], color=colour)[0].set_label(name)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_title("Each axis about its mean, raw (dots) and smoothed")
    tidy(axes, "sample" if raw.times is None else "seconds")


def _signature(panels: Sequence[Any], smooth: Stroke) -> None:
    # Derivatives magnify the corners that resampling leaves, most at the unsmoothed ends.
    points = moving_average(np.ascontiguousarray(_even(smooth).points[:, 0]), float(_SPAN))
    try:
        signature = approximate_signature(points)[_SPAN // 2 : -(_SPAN // 2)]
    except InputError as error:
        _notice(panels, str(error))
        return
    curves = (("Curvature", "κ"), ("Torsion", "τ"))
    for i, (axes, (name, symbol)) in enumerate(zip(panels, curves, strict=True)):
        if 2 * i == signature.shape[1]:
            _notice([axes], "A 2-D stroke has no torsion")
            continue
        curve = signature[:, 2 * i : 2 * i + 2]
        axes.plot(*curve.T, ".-", color=BLUE, linewidth=0.8, markersize=3)
        axes.plot(*curve[0], "o", color=ORANGE)
        axes.set_title(f"{name} signature")
        tidy(axes, symbol, f"d{symbol}/ds")
        for set_scale, sizes in zip(
            (axes.set_xscale, axes.set_yscale), np.abs(curve.T), strict=True
        ):
            usual = np.quantile(sizes, 0.8)
            if 0 < _CUSP * usual < sizes.max():
                # Just past a power of ten, or matplotlib crowds a further tick against 0.
                set_scale("symlog", linthresh=1.01 * 10 ** np.round(np.log10(usual)), linscale=2)


def _tree(on_curve: Any, by_depth: Any, even: Stroke, depth: int, optical: bool) -> None:
    tree = shape_tree(even.points[:, 0], min(depth, _DEEPEST_DRAWN))
    curve = flattened([even], optical)[0][:, 0]
    on_curve.plot(*curve.T, color=GREY, linewidth=3, alpha=0.5)
    for level in np.unique(tree.depth):
        nodes = tree.depth == level
        corners = curve[np.c_[tree.start, tree.split, tree.end][nodes].ravel()]
        on_curve.plot(*corners.T, ".-", color=f"C{level - 1}", linewidth=1)
        by_depth.plot(tree.split[nodes], tree.depth[nodes], "o", color=f"C{level - 1}")
    _bare(on_curve, "Shape tree: each depth's chords")
    nodes = np.c_[tree.split, tree.depth]
    branches = np.stack([nodes[tree.parent[1:]], nodes[1:]], axis=1)
    by_depth.add_collection(LineCollection(list(branches), color=GREY, linewidth=0.8, zorder=1))
    by_depth.set(title="Shape tree: where it splits", xlim=(0, 100), yticks=np.unique(tree.depth))
    by_depth.invert_yaxis()
    tidy(by_depth, "along the stroke (%)", "depth")


def _warping(
    links: Any, grid: Any, pair: Sequence[Stroke], label: str | None, optical: bool
) -> None:
    first, second = (
        p[:, 0] / (np.ptp(p[:, 0], axis=0).max() or 1) for p in flattened(pair, optical)
    )
    second[:, 0] += first[:, 0].max() - second[:, 0].min() + 0.2
    for curve, colour, name in ((first, BLUE, "stroke"), (second, ORANGE, "template")):
        links.plot(*curve.T, color=colour, label=name, marker="o", markevery=[0])
    links.legend(frameon=False, ncol=2, loc="upper center", bbox_to_anchor=(0.5, 0))
    _bare(links, f"Nearest template: {plain(label or '(negative)')}")
    try:
        path = warping_between(pair[0].points, pair[1].points).path
    except InputError as error:
        _notice([grid], str(error))
        return
    shown = path[:: max(1, len(path) // _LINKS)]
    lines = np.stack([first[shown[:, 0]], second[shown[:, 1]]], axis=1)
    links.add_collection(LineCollection(list(lines), color=GREY, linewidth=0.5, zorder=1))
    grid.plot([0, _EVEN_POINTS], [0, _EVEN_POINTS], ":", color=GREY)
    grid.plot(*path.T, color=BLUE)
    grid.set(title="Warping path of the signatures", xlim=(0, 100), ylim=(0, 100))
    tidy(grid, "along the stroke (%)", "along the template (%)")


def _even(stroke: Stroke) -> Stroke:
    """One point for each percent of the length, so that pauses do not crowd the figures."""
    channels = by_arc_length(stroke.channels, _EVEN_POINTS + 1)
    return Stroke(channels.reshape(-1, stroke.markers, stroke.dimension))


def _bare(axes: Any, title: str) -> None:
    axes.set_title(title)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_axis_off()


def _notice(panels: Sequence[Any], text: str) -> None:
    panels[0].text(0.5, 0.5, fill(text, 40), ha="center", color=GREY)
    for axes in panels:
        axes.set_axis_off()
