"""The settings that the spotter shares with the trajectory buffer."""

from dataclasses import dataclass

from trajsig_ros.settings.fields import Settings, setting


@dataclass(frozen=True)
class SpottingSettings(Settings):
    pause: float = setting(0.7, "Seconds of stillness that end a stroke.", limits=(0.1, 10))
    max_gap: float = setting(
        0.5, "Seconds for which the marker may be lost within a stroke.", limits=(0.01, 10)
    )
