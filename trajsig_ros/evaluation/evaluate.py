"""Choose the kind of evaluation that the data and the settings call for, and run it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.dataset import Dataset, require_same_shape
from trajsig_ros.evaluation.findings import Findings, ProgressCallback, Variants
from trajsig_ros.evaluation.protocols import Plan, plan_for, sampled
from trajsig_ros.evaluation.splits import Split
from trajsig_ros.evaluation.stream_trials import evaluate_streams
from trajsig_ros.evaluation.strokes import evaluate_strokes
from trajsig_ros.pipeline.model import LibraryModel
from trajsig_ros.recognition.hand.joints import HAND_SHAPE, POINT_SHAPE
from trajsig_ros.recognition.library import Example, Library
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.evaluation import EvaluationSettings
from trajsig_ros.trajectory.recording import Recording
from trajsig_ros.trajectory.stroke import Stroke


def evaluate(
    dataset: Dataset,
    variants: Variants,
    settings: EvaluationSettings,
    *,
    library: Library | None = None,
    teaching: Sequence[Recording] = (),
    progress: ProgressCallback,
) -> Findings:
    """A `library` is taught whole; streams may instead be taught a few `teaching` strokes."""
    if library and library.examples and dataset.recordings[0].is_hand:
        dataset = _suited(dataset, library, next(iter(variants.values())))
    recordings = dataset.recordings
    if library and library.examples and not _fits_hands(recordings[0], library):
        taught = Recording("the library", library.examples[0].stroke.points)
        require_same_shape([recordings[0], taught])
    if dataset.streams:
        require_same_shape([recordings[0], *teaching])
        return evaluate_streams(dataset, variants, settings, library, teaching, progress)
    if teaching:
        raise InputError("--examples is for streams; strokes are tested on a --library")
    if library is not None and (settings.protocol != "auto" or settings.untaught):
        raise InputError("with --library, all of it is taught: leave out --protocol and --untaught")
    if settings.protocol == "nierhoff-hirche":
        from trajsig_ros.evaluation.pairs import evaluate_pairs

        return evaluate_pairs(recordings, variants, settings, progress)
    examples = [Example(one.label, one.stroke()) for one in recordings]
    if library is None:
        labels, people = [str(r.label) for r in recordings], [r.person for r in recordings]
        plan = plan_for(labels, people, settings)
    else:
        plan = sampled(_whole_library(examples, library), settings)
        examples += library.examples
    refusal = settings.refusal == "on"
    return evaluate_strokes(
        recordings, examples, plan, variants, refusal=refusal, progress=progress
    )


def _fits_hands(recording: Recording, library: Library) -> bool:
    return library.layout == "hand" and recording.points.shape[1:] in (HAND_SHAPE, POINT_SHAPE)


def _suited(dataset: Dataset, library: Library, settings: Config) -> Dataset:
    """Hands as the library takes them: a library of paths follows one point of each."""
    model = LibraryModel(library, settings)
    suited = (model.suited_stroke(Stroke(one.points)).points for one in dataset.recordings)
    pairs = zip(dataset.recordings, suited, strict=True)
    return replace(dataset, recordings=[replace(one, points=points) for one, points in pairs])


def _whole_library(tests: Sequence[Example], library: Library) -> Plan:
    if library.counts().keys().isdisjoint(test.label for test in tests):
        raise InputError("the library has none of the dataset's labels")
    split = Split(len(tests) + np.arange(len(library.examples)), np.arange(len(tests)))
    return Plan(f"library: its {len(library.examples):,} examples are taught", [split])
