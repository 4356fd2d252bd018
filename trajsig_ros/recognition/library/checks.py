"""What a recogniser has to say about a library, and about examples that are about to join it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from trajsig_ros.errors import naming
from trajsig_ros.recognition.hand.joints import HAND_SHAPE, POINT_SHAPE
from trajsig_ros.recognition.library import Example, Library, teach
from trajsig_ros.recognition.library.format import require_one_shape, shapes_in
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import RECOGNIZER

# These bound the time of a check. Set by judgement.
_MOST_ADVISED = 20  # each new example retrains; a whole dataset is for `faults_in`
_MOST_CONSULTED = 1000  # examples that one is compared with
_FOLDS = 5  # of the cross-validation
_MOST_CHECKED = 5000  # examples


def advice_on_additions(
    new: Sequence[tuple[str, Example]], library: Library, settings: Config
) -> list[str]:
    """Sentences about named new examples. Raises if one of them cannot be taught."""
    joined = Library([*library.examples, *(example for _, example in new)])
    first = joined.examples[0]
    of_hands = shapes_in([first]) <= {HAND_SHAPE, POINT_SHAPE} and joined.layout == "hand"
    recognizer = _recognizer_of(library.examples, settings, "hand" if of_hands else "points")
    advice = []
    for number, (name, example) in enumerate(new):
        with naming(name):
            require_one_shape([first, example])
            if example.label is not None and number < _MOST_ADVISED:
                said = recognizer.advice(example.label, example.stroke.points, example.stroke.times)
                advice += [f"{name}: {sentence}" for sentence in said]
            teach(recognizer, example)
    if len(new) > _MOST_ADVISED:
        return [
            *advice,
            f"Advice covers the first {_MOST_ADVISED}; see `trajsig library check`.",
        ]
    return advice + recognizer.warnings()


def faults_in(library: Library, settings: Config) -> list[str]:
    """Warnings about the whole, then each example that the others would not recognise."""
    numbers = numbers_of(library.examples)
    checked = [i for i, example in enumerate(library.examples) if example.label is not None]
    faults = _recognizer_of(library.examples, settings, library.layout).warnings()
    if len(checked) > _MOST_CHECKED:
        checked = sorted(np.random.default_rng(0).choice(checked, _MOST_CHECKED, replace=False))
        faults.append(f"Only a sample of {_MOST_CHECKED:,} examples was checked.")
    counts, found = library.counts(), {}
    for fold in range(_FOLDS):
        held = {
            i
            for i in checked
            if numbers[i] % _FOLDS == fold and counts[str(library.examples[i].label)] > 1
        }
        if not held:
            continue
        others = [example for i, example in enumerate(library.examples) if i not in held]
        recognizer = _recognizer_of(others, settings, library.layout)
        for i in held:
            label, stroke = library.examples[i].label, library.examples[i].stroke
            result = recognizer.classify(stroke.points, stroke.times)
            if result.label != label:
                verdict = f"name it {result.label!r}" if result.label else "refuse it"
                cause = f" ({result.reason})" * bool(result.reason)
                found[i] = f"Example {numbers[i]} of {label!r}: the others would {verdict}{cause}."
    return faults + [found[i] for i in sorted(found)]


def numbers_of(examples: Sequence[Example]) -> list[int]:
    """Each example's number among those of its label, from 1."""
    seen, numbers = Counter[str | None](), []
    for example in examples:
        seen[example.label] += 1
        numbers.append(seen[example.label])
    return numbers


def _recognizer_of(examples: Sequence[Example], settings: Config, layout: str) -> Recognizer:
    """Of a huge library it learns each label's latest examples, so that a check stays quick."""
    if len(examples) > _MOST_CONSULTED:
        each = max(1, _MOST_CONSULTED // len({example.label for example in examples}))
        from_last = numbers_of(examples[::-1])[::-1]
        examples = [one for one, number in zip(examples, from_last, strict=True) if number <= each]
    return Library(examples).recognizer(**settings.values(RECOGNIZER), layout=layout)
