"""What an evaluation of any kind hands to the terminal, the files and the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from trajsig_ros.settings.config import Config

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Variants = Mapping[str, Config]  # the settings of each method compared, by its name
MethodScores = dict[str, Any]  # a method's scores, as results.json holds them
ProgressCallback = Callable[[str, int, int], None]  # what is being done, steps done, steps in all

_MOST_ROWS = 100  # in a table of the report; set by judgement


class Section(NamedTuple):
    """A part of the report. Its figure is drawn only when the report is written."""

    title: str
    text: str
    figure: "Callable[[], Figure] | None" = None
    table: Sequence[Mapping[str, str]] = ()


@dataclass(frozen=True)
class Findings:
    """`scores` and `table` have one entry a method: its numbers, and a few of them as text."""

    protocol: str
    scores: list[MethodScores]
    table: list[dict[str, str]]
    columns: Sequence[str]
    predictions: Sequence[Sequence[object]]
    sections: list[Section] = field(default_factory=list)


def breakdowns(score: MethodScores, row_of: Callable[[Any], dict[str, str]]) -> list[Section]:
    """A method's scores by person and by class, where there are several."""
    return [
        Section(
            f"By {what}: {score['method']}",
            f"The first {_MOST_ROWS}; results.json has them all." * (len(groups) > _MOST_ROWS),
            table=[{what: name, **row_of(one)} for name, one in groups.items()][:_MOST_ROWS],
        )
        for what in ("person", "class")
        if len(groups := score[f"by_{what}"]) > 1
    ]


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"
