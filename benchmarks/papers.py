"""Rebuild the tables of Wu & Li and of Nierhoff & Hirche, and time their methods.

    python benchmarks/papers.py DATA [--tables wu-li-2 nierhoff-5 speed]

DATA is a folder with auslan.npz and madlab_digits.npz. The tables are printed as Markdown;
docs/papers.md sums them up. All take about ten minutes; `speed` needs dtaidistance.
"""

import argparse
from pathlib import Path

import papers_nierhoff_hirche as nierhoff_hirche
import papers_speed
import papers_wu_li as wu_li

TABLES = {
    "wu-li-1": wu_li.occlusion,
    "wu-li-noise": wu_li.noise,
    "wu-li-2": wu_li.accuracy,
    "wu-li-2-causes": wu_li.causes,
    "wu-li-3": wu_li.query_time,
    "nierhoff-1-4": nierhoff_hirche.nearest_neighbours,
    "nierhoff-5": nierhoff_hirche.clustering,
    "nierhoff-5-causes": nierhoff_hirche.causes,
    "speed": papers_speed.speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    args = parser.parse_args()
    for name in ("auslan.npz", "madlab_digits.npz"):
        if not (args.data / name).is_file():
            parser.error(f"{args.data} has no {name}")
    for name in args.tables:
        print(f"\n{name}: {TABLES[name].__doc__.splitlines()[0]}\n")
        for number, row in enumerate(TABLES[name](args.data)):
            print("|", " | ".join(f"{x:.1f}" if isinstance(x, float) else str(x) for x in row), "|")
            print("|---" * len(row) + "|\n" if number == 0 else "", end="", flush=True)


if __name__ == "__main__":
    main()
