"""What correcting mistakes is worth, on `taught_desk` of spotting_natural.py with one example.

Each mistake that the spotter reports in half of the streams is corrected, as `trajsig correct`
would, and the other half is tested again. A gesture that gave no result cannot be corrected.
Apart from that, one right result is "corrected" to another label, to see what harm that does.
"""

from collections.abc import Iterator

import numpy as np
import spotting_natural as natural
from spotting_natural import Tally, recognizer_for, run

from trajsig_ros.recognition import Recognizer, Spotter


def results(recognizer: Recognizer, scene) -> Iterator[tuple]:
    """Each result's label, the label that it should have had, and its stroke.

    Of several results for one gesture, only the right one counts, or else the last.
    """
    spotter, samples = Spotter(recognizer), zip(scene.points, scene.times.tolist(), strict=True)
    events = [event for point, now in samples for event in spotter.step(point, now)]
    chosen = {}
    for n, event in enumerate(events + spotter.finish()):
        span = next((s for s in scene.meant if s[1] < event.end and event.start < s[2]), None)
        inside = (scene.times >= event.start) & (scene.times <= event.end)
        if inside.sum() >= 5 and not (span in chosen and chosen[span][0] == span[0]):
            stroke = scene.points[inside], scene.times[inside]
            chosen[span or n] = event.label, span and span[0], stroke
    return iter(chosen.values())


def trial(examples, corrected_in, tested_in, rng, tallies) -> None:
    corrected, misled = (recognizer_for(examples, 3) for _ in range(2))
    run(corrected, tested_in, tallies["as taught"])
    right = []
    for label, meant, stroke in (
        one for scene in corrected_in for one in results(corrected, scene)
    ):
        if label == meant:
            right += [(label, stroke)] * bool(label)
        elif meant:
            corrected.correct(meant, *stroke)
        else:
            corrected.teach_negative(*stroke)
    run(corrected, tested_in, tallies["corrected"])
    label, stroke = right[rng.integers(len(right))]
    misled.correct(str(rng.choice([x for x in misled.labels if x != label])), *stroke)
    run(misled, tested_in, tallies["one wrong correction"])


def main() -> None:
    parser = natural.options(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    args = parser.parse_args()
    tallies = {name: Tally() for name in ("as taught", "corrected", "one wrong correction")}
    for choose in natural.folds(args.held_out):
        for seed in range(args.seed, args.seed + args.seeds):
            rng = np.random.default_rng(seed)
            for examples, tests in natural.taught_desk(args.data, rng, count=1):
                first, second = tests[::2], tests[1::2]
                for corrected_in, tested_in in ((first, choose(second)), (second, choose(first))):
                    if tested_in:
                        trial(examples, corrected_in, tested_in, rng, tallies)
    for name, tally in tallies.items():
        print(f"{name}: {len(tally.missed)} missed and {len(tally.wrong)} wrong; {tally}")


if __name__ == "__main__":
    main()
