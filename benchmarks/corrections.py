"""What correcting mistakes is worth, on `taught_desk` of spotting_natural.py with one example.

Each mistake that the spotter reports in half of the streams is taught back, as `correct` would,
and the other half is tested again. A gesture that gave no result at all cannot be corrected.
Apart from that, one right result is "corrected" to another label, to see what harm that does.
"""

from collections.abc import Iterator

import numpy as np
import spotting_natural as natural
from spotting_natural import Tally, recognizer_for, run

from trajsig_ros.recognition import Recognizer, Spotter


def results(recognizer: Recognizer, scene) -> Iterator[tuple]:
    """Each result's label, the label that it should have had, and its stroke."""
    spotter, answered = Spotter(recognizer), set()
    for point, now in zip(scene.points, scene.times, strict=True):
        for event in spotter.step(point, now):
            span = next((s for s in scene.meant if s[1] < event.end and event.start < s[2]), None)
            inside = (scene.times >= event.start) & (scene.times <= event.end)
            if span not in answered and inside.sum() >= 5:
                yield event.label, span and span[0], (scene.points[inside], scene.times[inside])
            answered |= {span} - {None}


def main() -> None:
    parser = natural.options(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    args = parser.parse_args()
    choose, tallies = natural.chooser(args), {x: Tally() for x in ("before", "after", "misled")}
    for seed in range(args.seed, args.seed + args.seeds):
        rng = np.random.default_rng(seed)
        for examples, tests in natural.taught_desk(args.data, rng, count=1):
            corrected, misled = (recognizer_for(examples, 3) for _ in range(2))
            tested, right = choose(tests[::2]), []
            run(corrected, tested, tallies["before"])
            for scene in tests[1::2]:
                for label, meant, stroke in results(corrected, scene):
                    if label == meant:
                        right += [(label, stroke)] * bool(label)
                    elif meant:
                        corrected.teach(meant, *stroke)
                    else:
                        corrected.teach_negative(*stroke)
            run(corrected, tested, tallies["after"])
            label, stroke = right[rng.integers(len(right))]
            misled.teach(str(rng.choice([x for x in misled.labels if x != label])), *stroke)
            run(misled, tested, tallies["misled"])
        print(
            f"to seed {seed}:",
            *(f"{x}: {tally}" for x, tally in tallies.items()),
            sep="\n  ",
            flush=True,
        )


if __name__ == "__main__":
    main()
