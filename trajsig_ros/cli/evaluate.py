"""trajsig evaluate: score methods on labelled strokes or streams, and write a report."""

import argparse
import json
from pathlib import Path

from trajsig_ros.cli import files
from trajsig_ros.cli.options import chosen_settings, tell
from trajsig_ros.settings.evaluation import EvaluationSettings
from trajsig_ros.settings.spotting import SpottingSettings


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
    teacher.add_argument("--library", metavar="PATH", help="test this library, or starter")
    teacher.add_argument(
        "--examples", action="append", default=[], metavar="DATASET", help="what streams are taught"
    )
    parser.add_argument(
        "-o", "--out", "--output", type=Path, metavar="FOLDER", help="default: evaluation-DATASET"
    )
    parser.add_argument("--json", action="store_true", help="print one object a method")
    files.add_reading(parser, EvaluationSettings, SpottingSettings)


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.datasets.libraries import open_library
    from trajsig_ros.datasets.teaching import in_axes, library_axes
    from trajsig_ros.evaluation.evaluate import dataset_from, evaluate
    from trajsig_ros.evaluation.report.page import write_report
    from trajsig_ros.evaluation.variants import variants_from
    from trajsig_ros.recognition.library import Library

    settings = chosen_settings(args)
    evaluation, variants = settings.evaluation, variants_from(args.compare, settings)
    reader = files.reader_for(args, settings)
    try:
        recordings = list(reader.read(map(Path, args.dataset)))
        teaching = files.strokes_of(reader, args.examples)
        flat = any(one.points.shape[-1] == 2 for one in recordings)
        library = open_library(args.library, 2 if flat else 3) if args.library else None
        axes = library_axes(library or Library(), recordings, args.axes)
        recordings, teaching = (
            [in_axes(one, axes, args.axes, settings) for one in group]
            for group in (recordings, teaching)
        )
        dataset = dataset_from(recordings, evaluation.protocol, reader.problems.append)
    finally:
        files.warn_all([f"left out {problem}" for problem in reader.problems])
    tell(dataset.summary)
    folder = args.out or Path(f"evaluation-{Path(args.dataset[0]).resolve().stem}")
    folder.mkdir(parents=True, exist_ok=True)  # fail now, not after the work
    findings = evaluate(
        dataset,
        variants,
        evaluation,
        library=library,
        teaching=teaching,
        progress=files.ProgressLine(),
    )
    tell(f"Protocol {findings.protocol}")
    if args.json:
        print(*map(json.dumps, findings.scores), sep="\n")
    else:
        files.print_table(findings.table)
    about = {
        "dataset": ", ".join(Path(name).resolve().name for name in args.dataset),
        "summary": dataset.summary,
        "skipped": reader.problems,
        "settings": {"seed": evaluation.seed, **settings.chosen()},
    }
    files.warn(f"Wrote {write_report(folder, findings, about)}, results.json and predictions.csv")
    return 0
