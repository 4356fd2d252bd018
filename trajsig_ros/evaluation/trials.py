"""Teach and test one method on every split of a plan."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from trajsig_ros.descriptors.curves import mean_template
from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.protocols import Plan
from trajsig_ros.recognition.library import Example, Library, teach
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import RECOGNIZER
from trajsig_ros.trajectory.stroke import Stroke


class Prediction(NamedTuple):
    """`first` is the first-ranked label; `answer` is None where the stroke was refused."""

    split: int
    stroke: int
    truth: str
    taught: bool
    first: str | None
    answer: str | None
    confidence: float
    reason: str
    seconds: float


@dataclass
class Trial:
    predictions: list[Prediction] = field(default_factory=list)
    teaching_seconds: list[float] = field(default_factory=list)  # for each split
    unteachable: int = 0


def taught_in(plan: Plan, split: int, examples: Sequence[Example]) -> list[Example]:
    taught = [examples[i] for i in plan.splits[split].taught]
    if not plan.averaged:
        return taught
    return [
        Example(label, Stroke(mean_template([e.stroke.points for e in taught if e.label == label])))
        for label in dict.fromkeys(example.label for example in taught)
    ]


def run_trial(
    plan: Plan,
    examples: Sequence[Example],
    settings: Config,
    *,
    refusal: bool,
    progress: Callable[[int, int], None],
) -> Trial:
    """Strokes are classified, not observed, so no answer depends on the order of the tests."""
    trial, total = Trial(), sum(len(split.tests) for split in plan.splits)
    Recognizer(**settings.values(RECOGNIZER)).prepare()  # compiling is no part of the timing
    for number, split in enumerate(plan.splits):
        taught = taught_in(plan, number, examples)
        began = time.process_time()
        recognizer = _recognizer(taught, settings, trial)
        warm_up = examples[split.tests[0]].stroke  # finishes what training was put off
        recognizer.classify(warm_up.points, warm_up.times)
        trial.teaching_seconds.append(time.process_time() - began)
        labels = {example.label for example in taught}
        for index in split.tests.tolist():
            truth, stroke = str(examples[index].label), examples[index].stroke
            began = time.process_time()
            result = recognizer.classify(stroke.points, stroke.times)
            seconds = time.process_time() - began
            first = result.ranking[0][0] if result.ranking else None
            answer = result.label if refusal else first
            reason = "" if answer is not None else result.reason
            verdict = (first, answer, float(result.confidence), reason, seconds)
            trial.predictions.append(Prediction(number, index, truth, truth in labels, *verdict))
            progress(len(trial.predictions), total)
    return trial


def _recognizer(taught: Sequence[Example], settings: Config, trial: Trial) -> Recognizer:
    """An example that the method cannot take is left out, which counts against the method."""
    # The papers' methods and the other viewpoints take a hand's joints as so many markers.
    usual = (settings.description.method, settings.recognition.viewpoint) == ("aligned", "fixed")
    layout = Library(taught).layout if usual else "points"
    recognizer = Recognizer(**settings.values(RECOGNIZER), layout=layout)
    errors = []
    for example in taught:
        try:
            teach(recognizer, example)
        except InputError as error:
            errors.append(error)
    if len(errors) == len(taught):
        raise errors[0]
    trial.unteachable += len(errors)
    return recognizer
