"""How gestures are found in a stream, and which of them may reach a robot."""

from dataclasses import dataclass

from trajsig_ros.settings.fields import Settings, setting, texts


@dataclass(frozen=True)
class ModeSettings(Settings):
    mode: str = setting(
        "auto",
        "Spot gestures in continuous motion, or recognise strokes cut at pauses. auto spots them, "
        "except with the papers' methods.",
        choices=("auto", "continuous", "pauses"),
    )


@dataclass(frozen=True)
class GateSettings(Settings):
    labels: tuple[str, ...] = texts("The labels that may fire now; empty means all.")
    stop_labels: tuple[str, ...] = texts("Labels that stop the robot, and so always fire.")
    max_age: float = setting(
        2.0, "Seconds of delay after which a gesture is stale; 0 means never.", limits=(0, 3600)
    )
    wake_gesture: str = setting("", "If set, other gestures fire only soon after this one.")
    wake_time: float = setting(
        10.0, "Seconds after the last gesture within which the next may start.", limits=(0.5, 3600)
    )
