"""How described strokes are named or refused."""

from dataclasses import dataclass

from trajsig_ros.settings.fields import Settings, setting


@dataclass(frozen=True)
class RecognitionSettings(Settings):
    viewpoint: str = setting(
        "fixed",
        "fixed: gestures are seen as they were taught, from up to 45 degrees aside; auto: also "
        "find out from the gestures that the camera moved; any: each gesture in its own pose.",
        choices=("fixed", "auto", "any"),
    )
    sensitivity: float = setting(
        0.5,
        "Higher misses fewer gestures and raises more false alarms: a gesture needs a confidence "
        "of 1 - sensitivity.",
        limits=(0, 1),
    )
