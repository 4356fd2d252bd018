"""trajsig evaluate: score methods on labelled strokes or streams, and write a report."""

import argparse
import functools
import json
from dataclasses import replace
from pathlib import Path

from trajsig_ros.cli import files
from trajsig_ros.cli.options import chosen_settings
from trajsig_ros.cli.printing import ProgressLine, print_table, tell, warn, warn_all
from trajsig_ros.settings.evaluation import EvaluationSettings
from trajsig_ros.settings.groups import DECISION


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DATASET... [options]"
    parser.add_argument("dataset", nargs="+", metavar="DATASET", help=files.FILES_HELP)
    parser.add_argument(
        "--compare",
        nargs="+",
        action="extend",
        default=[],
        metavar="METHOD",
        help="methods for the same splits, such as: aligned signature,form=literal; or all",
    )
    teacher = parser.add_mutually_exclusive_group()
    teacher.add_argument("--library", metavar="PATH", help="test this library, or a built-in one")
    teacher.add_argument(
        "--examples", action="append", default=[], metavar="DATASET", help="what streams are taught"
    )
    parser.add_argument(
        "-o", "--out", "--output", type=Path, metavar="FOLDER", help="default: evaluation-DATASET"
    )
    parser.add_argument("--json", action="store_true", help="print one object a method")
    files.add_reading(parser, EvaluationSettings, *DECISION, without=["max_age"])


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.datasets.axes import in_axes, library_axes, with_axes
    from trajsig_ros.datasets.libraries import open_library
    from trajsig_ros.evaluation.dataset import dataset_from, hash_of
    from trajsig_ros.evaluation.evaluate import evaluate
    from trajsig_ros.evaluation.report.page import Provenance, write_report
    from trajsig_ros.evaluation.variants import variants_from
    from trajsig_ros.recognition.library import Library
    from trajsig_ros.trajectory.recording import Recording

    settings = with_axes(chosen_settings(args), args.axes)
    evaluation, variants = settings.evaluation, variants_from(args.compare, settings)
    reader = files.reader_for(args, settings)
    try:
        recordings = list(reader.read(map(Path, args.dataset)))
        teaching = files.strokes_of(reader, args.examples)
        flat = any(one.points.shape[-1] == 2 for one in recordings)
        library = open_library(args.library, 2 if flat else 3) if args.library else None
        if library and args.axes == "source":
            library = replace(library, axes="source")
        axes = library.axes if library else library_axes(Library(), recordings, args.axes)
        turn = functools.partial(in_axes, target=axes, axes=args.axes, settings=settings)
        teaching = list(map(turn, teaching))
        dataset = dataset_from(recordings, evaluation.protocol, axes, turn, reader.problems.append)
    finally:
        warn_all([f"left out {problem}" for problem in reader.problems])
    tell(dataset.summary)
    folder = args.out or Path(f"evaluation-{Path(args.dataset[0]).resolve().stem}")
    folder.mkdir(parents=True, exist_ok=True)  # fail now, not after the work
    findings = evaluate(
        dataset,
        variants,
        evaluation,
        library=library,
        teaching=teaching,
        progress=ProgressLine(),
    )
    tell(f"Protocol {findings.protocol}")
    if args.json:
        print(*map(json.dumps, findings.scores), sep="\n")
    else:
        print_table(findings.table)
    examples = library.examples if library else ()
    taught = [
        *teaching,
        *(Recording("", e.stroke.points, e.stroke.times, e.label) for e in examples),
    ]
    hashed = {"data_sha256": dataset.recordings, "taught_sha256": taught}
    about = Provenance(
        ", ".join(Path(name).resolve().name for name in args.dataset),
        dataset.summary,
        reader.problems,
        {name: hash_of(recordings) for name, recordings in hashed.items() if recordings},
        settings,
        (EvaluationSettings, *DECISION, *files.READING),
        {name: getattr(args, name) for name in ("compare", "library", "examples", "axes", "topic")},
    )
    warn(f"Wrote {write_report(folder, findings, about)}, results.json and predictions.csv")
    return 0
