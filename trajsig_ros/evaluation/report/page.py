"""Write an evaluation's files: the scores, each prediction, and one self-contained page."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from trajsig_ros.errors import printable
from trajsig_ros.evaluation.findings import Findings, Section
from trajsig_ros.evaluation.report.drawing import image_of
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import Groups
from trajsig_ros.storage import replace_whole
from trajsig_ros.tables.spreadsheets import write_csv

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: white;
       max-width: 58rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { margin: 2.2rem 0 0.2rem }
p { color: #4b535d; margin-top: 0 }
img { max-width: 100% }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 15px;
        display: block; overflow-x: auto }
th, td { padding: 0.25rem 1.2rem 0.25rem 0; border-bottom: 1px solid #d8dee4; text-align: left }
td { white-space: nowrap }
summary { cursor: pointer; margin-top: 1rem; color: #4b535d }
</style>"""


class Provenance(NamedTuple):
    """What a reader needs to repeat an evaluation."""

    dataset: str
    summary: str
    skipped: Sequence[str]
    hashes: Mapping[str, str]  # of the data, and of whatever else was taught
    settings: Config
    groups: Groups  # those of the settings that had a part in it
    options: Mapping[str, object]  # the command's own


def write_report(folder: Path, findings: Findings, about: Provenance) -> Path:
    """Return the page's path."""
    made = {"version": version("trajsig_ros"), **about.hashes}
    results = {
        "dataset": about.dataset,
        "summary": about.summary,
        **made,
        "skipped": about.skipped,
        "settings": {**about.options, **about.settings.values(about.groups)},
        "protocol": findings.protocol,
        "methods": findings.scores,
    }
    replace_whole(folder / "results.json", json.dumps(results, indent=1).encode() + b"\n")
    write_csv(folder / "predictions.csv", findings.columns, findings.predictions)
    page = folder / "report.html"
    replace_whole(page, "\n".join(_page(findings, about, made)).encode())
    return page


def _page(findings: Findings, about: Provenance, made: Mapping[str, str]) -> Iterator[str]:
    title = _text(f"Evaluation of {about.dataset}")
    yield f"{_HEAD}\n<title>{title}</title>\n<h1>{title}</h1>"
    yield f"<p>{_text(about.summary)}.<br>Protocol {_text(findings.protocol)}.</p>"
    yield from _table(findings.table)
    sections = list(findings.sections)
    if about.skipped:
        skipped = [{"cause": cause} for cause in about.skipped]
        sections.append(Section("Left out", "These could not be used.", table=skipped))
    given = {name: value for name, value in about.options.items() if value}
    chosen = {**made, "seed": about.settings.evaluation.seed, **given, **about.settings.chosen()}
    text = "The version, a hash of the data as it was scored, and the settings that were changed."
    sections.append(Section("To repeat this", text, table=_named(chosen)))
    for section in sections:
        yield f"<h2>{_text(section.title)}</h2>\n<p>{_text(section.text)}</p>"
        if section.figure:
            image = b64encode(image_of(section.figure(), "svg")).decode()
            yield f'<img alt="{_text(section.title)}" src="data:image/svg+xml;base64,{image}">'
        yield from _table(section.table)
    yield "<details>\n<summary>Every setting</summary>"
    yield from _table(_named(about.settings.values(about.groups)))
    yield "</details>\n</html>\n"


def _named(values: Mapping[str, object]) -> list[dict[str, str]]:
    texts = {n: ", ".join(v) if isinstance(v, list | tuple) else str(v) for n, v in values.items()}
    return [{"name": name, "value": text} for name, text in texts.items()]


def _table(rows: Sequence[Mapping[str, str]]) -> Iterator[str]:
    if rows:
        yield "<table>\n<tr>" + "".join(f"<th>{_text(name)}</th>" for name in rows[0]) + "</tr>"
        for row in rows:
            yield "<tr>" + "".join(f"<td>{_text(cell)}</td>" for cell in row.values()) + "</tr>"
        yield "</table>"


def _text(text: str) -> str:
    return escape(printable(text))
