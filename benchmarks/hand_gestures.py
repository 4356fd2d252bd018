"""Held shapes, finger motions and paths of real hands.

  streams  SHREC'21: the even streams teach and the odd ones are spotted in, then the reverse
  cut      SHREC'17's 28 classes: each of the first twelve people, taught by three takes of others
  stills   HaGRID's 18 shapes from three stills each, through the hand tracker; then `signs` on them
  idle     `signs` on people who talk and mean no command
  speed    the processor's time for a second of one hand

Only what the shape encoder never saw is measured: the odd stills and the odd talking sessions. The
shipped motion weights saw all of SHREC'21, so for `streams` pass --weights a folder made by
training/hand_motions.py --half; only the streams that they never saw are then spotted in.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import hand_gestures_tracks as tracks
import numpy as np
from recordings import load, load_spans

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.recognition import Recognizer, Spotter
from trajsig_ros.recognition.hand import candidates, encoder

# Seconds: an event is right if it overlaps its gesture within the margin, starts no earlier before
# it than this, and is reported no later after it.
MARGIN, EARLIEST, LATEST = 0.3, 1.5, 1.2
SIGN_OF = {
    **dict.fromkeys(["palm", "stop"], "open_palm"),
    **dict.fromkeys(["peace", "peace_inverted", "two_up", "two_up_inverted"], "two"),
    **dict.fromkeys(["three", "three2"], "three"),
    **{"like": "thumb_up", "dislike": "thumb_down", "fist": "fist", "one": "one", "four": "four"},
}
NO_SIGN = {"call", "ok", "rock", tracks.NO_SHAPE}


def taught(examples, shots, rng):
    """`examples` are (label, joints, times)."""
    recognizer, counts = Recognizer(layout="hand"), Counter()
    for label, joints, times in (examples[n] for n in rng.permutation(len(examples))):
        counts[label] += 1
        if counts[label] <= shots:
            recognizer.teach(label, joints, times)
    return recognizer


def spotted(recognizer, joints, times):
    """Each event, with the time at which it was reported."""
    spotter = Spotter(recognizer)
    samples = zip(joints, times, strict=True)
    events = [(event, now) for hand, now in samples for event in spotter.push(hand, now)]
    return events + [(event, times[-1]) for event in spotter.flush()]


def shrec21(data):
    """Each stream as (joints in optical axes, times, spans of samples)."""
    path = data / "skeletons/shrec21_sessions.npz"
    streams = zip(load(path), load_spans(path, "event"), strict=True)
    return [(-stream.points, stream.times, spans) for stream, spans in streams]


def cut_from(streams):
    return [
        (name, joints[a:b], times[a:b]) for joints, times, spans in streams for name, a, b in spans
    ]


def streams_scores(streams, shots, tested, seed=0):
    """Of the `tested` streams: the share of gestures found, and the false events a gesture."""
    rng, found, events_in_all, meant = np.random.default_rng(seed), 0, 0, 0
    for parity in (0, 1):
        recognizer = taught(cut_from(streams[parity::2]), shots, rng)
        for joints, times, spans in (streams[n] for n in tested if n % 2 != parity):
            events = spotted(recognizer, joints, times)
            events_in_all, meant = events_in_all + len(events), meant + len(spans)
            found += sum(
                any(is_right(*event, label, times[a], times[b - 1]) for event in events)
                for label, a, b in spans
            )
    return found / meant, (events_in_all - found) / meant


def is_right(event, reported, label, start, end):
    overlaps = start - EARLIEST < event.start < end + MARGIN and event.end > start - MARGIN
    return event.label == label and overlaps and reported < end + LATEST


def cut_accuracy(data, people=12):
    path, rng, right = data / "skeletons/shrec17_hands.npz", np.random.default_rng(0), []
    takes = [
        (take.person, (f"{take.label} {fingers}", take.points * [-1, -1, 1], take.times))
        for take, fingers in zip(load(path), np.load(path)["fingers"], strict=True)
    ]
    for tested in sorted({person for person, _ in takes})[:people]:
        recognizer = taught([take for person, take in takes if person != tested], 3, rng)
        for label, joints, times in (take for person, take in takes if person == tested):
            right.append(recognizer.classify(joints, times).ranking[0][0] == label)
    return np.mean(right)


def held(joints):
    return np.tile(joints, (5, 1, 1))


def stills_scores(stills, draws=20):
    """The shares that are named rightly and wrongly. A hand that was missed is not named."""
    rng, answers = np.random.default_rng(0), []
    shapes = [(label, joints) for label, _, joints in stills if label != tracks.NO_SHAPE]
    for _ in range(draws):
        recognizer, counts, tests = Recognizer(layout="hand"), Counter(), []
        for label, joints in (shapes[n] for n in rng.permutation(len(shapes))):
            if joints is not None and counts[label] < 3:
                counts[label] += 1
                recognizer.teach(label, held(joints))
            else:
                tests.append((label, joints))
        answers += [(label, named(recognizer, joints)) for label, joints in tests]
    return shares_of(answers)


def signs_scores(stills):
    """As `stills_scores` for the shapes that are signs, and the share of the others that fires."""
    signs = open_library("signs").recognizer()
    answers = [(label, named(signs, joints)) for label, _, joints in stills]
    right, wrong = shares_of(
        [(SIGN_OF[label], name) for label, name in answers if label in SIGN_OF]
    )
    return right, wrong, np.mean([name is not None for label, name in answers if label in NO_SIGN])


def named(recognizer, joints):
    return None if joints is None else recognizer.classify(held(joints)).label


def shares_of(answers):
    right = np.mean([name == label for label, name in answers])
    return right, np.mean([name not in (label, None) for label, name in answers])


def idle_events(data):
    """The signs that fire while people talk, and the minutes of talk."""
    signs, sessions = open_library("signs").recognizer(), tracks.talking(data)[1::2]
    events = [event for hands in sessions for hand in hands for event, _ in spotted(signs, *hand)]
    return Counter(event.label for event in events), sum(np.ptp(s[0][1]) for s in sessions) / 60


def print_speed(streams):
    rng, examples = np.random.default_rng(0), cut_from(streams)
    libraries = {
        "signs": open_library("signs").recognizer(),
        "17 gestures, 51 examples": taught(examples, 3, rng),
        f"17 gestures, {len(examples)} examples": taught(examples, len(examples), rng),
    }
    for name, recognizer in libraries.items():
        Spotter(recognizer).prepare()
        began = time.process_time()
        for joints, times, _ in streams[:4]:
            spotted(recognizer, joints, times)
        seconds = sum(times[-1] for _, times, _ in streams[:4])
        print(f"speed, {name}: {1e3 * (time.process_time() - began) / seconds:.1f} ms a second")


def main():
    parts = ("streams", "cut", "stills", "idle", "speed")
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--weights", type=Path, help="a folder of other motion weights")
    args = parser.parse_args()
    streams = shrec21(args.data)
    tested = [n for n in range(len(streams)) if n % 4 < 2 or not args.weights]
    for module in (encoder, candidates) if args.weights else ():
        module.WEIGHTS = args.weights / module.WEIGHTS.name
    for shots in (3, len(streams)) if "streams" in args.parts else ():
        found, false = streams_scores(streams, shots, tested)
        examples = "three" if shots == 3 else "all"
        print(f"streams, {examples} examples: {found:.3f} found, {false:.3f} false a gesture")
    if "cut" in args.parts:
        print(f"cut: {cut_accuracy(args.data):.3f} ranked first")
    if "stills" in args.parts:
        stills = [still for still in tracks.hagrid(args.data) if still[1] % 2]
        print("stills: {:.3f} right, {:.3f} wrong".format(*stills_scores(stills)))
        print("signs: {:.3f} right, {:.3f} wrong; others fire {:.3f}".format(*signs_scores(stills)))
    if "idle" in args.parts:
        events, minutes = idle_events(args.data)
        print(f"idle: {events.total()} signs in {minutes:.1f} minutes: {dict(events)}")
    if "speed" in args.parts:
        print_speed(streams)


if __name__ == "__main__":
    main()
