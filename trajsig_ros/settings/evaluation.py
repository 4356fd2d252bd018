"""How `trajsig evaluate` splits a dataset. These are no ROS parameters."""

from dataclasses import dataclass

from trajsig_ros.settings.fields import Settings, setting


@dataclass(frozen=True)
class EvaluationSettings(Settings):
    protocol: str = setting(
        "auto",
        "Who teaches and who is tested. auto takes streams if the data has them, else "
        "strangers if it names people, else few-shot.",
        choices=(
            *("auto", "few-shot", "own", "strangers", "leave-one-person-out"),
            *("wu-li", "nierhoff-hirche", "streams"),
        ),
    )
    shots: int = setting(
        0,
        "Examples taught of each class. 0 means 3, but all for leave-one-person-out and 5 for "
        "nierhoff-hirche.",
        limits=(0, 1e6),
    )
    repeats: int = setting(
        0, "Random splits. 0 means 5 for few-shot, 50 for wu-li, otherwise 1.", limits=(0, 1e4)
    )
    seed: int = setting(0, "Seed of the splits.", limits=(0, 2**32))
    classes: int = setting(
        0,
        "Use this many random classes. 0 means all, but 8 for wu-li and 10 for nierhoff-hirche.",
        limits=(0, 1e6),
    )
    untaught: float = setting(
        0.0, "Share of the classes that is tested but not taught, to be refused.", limits=(0, 0.9)
    )
    max_tests: int = setting(
        3000, "Test a seeded sample of about this many strokes; 0 tests all.", limits=(0, 1e9)
    )
    refusal: str = setting(
        "on", "With off, the first-ranked label is always the answer.", choices=("on", "off")
    )
