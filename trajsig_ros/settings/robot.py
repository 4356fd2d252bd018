"""Settings of the optional nodes: the commander, the video camera and the web page."""

import re
from dataclasses import dataclass

from trajsig_ros.settings.fields import Settings, setting


@dataclass(frozen=True)
class CommanderSettings(Settings):
    actions: str = setting("", "A file that says what the robot does for each gesture.")


@dataclass(frozen=True)
class VideoSettings(Settings):
    video: str = setting(
        "", "A webcam, as its number or /dev path, or a video file to play. It needs no driver."
    )
    act_on_video: bool = setting(False, "Let a video file command the robot through `actions`.")

    @property
    def plays_file(self) -> bool:
        """Going by the name alone, since an unplugged camera has no device file."""
        return not re.fullmatch(r"|[0-9]{1,3}|/dev/video[0-9]+|/dev/v4l/by-\w+/[^/]+", self.video)


@dataclass(frozen=True)
class WebSettings(Settings):
    web: bool = setting(False, "Serve a read-only page with the image, the state and the results.")
    web_host: str = setting(
        "127.0.0.1", "The address that serves the page; 0.0.0.0 shows it to the whole network."
    )
    web_port: int = setting(8765, "The page's port; 0 takes a free one.", limits=(0, 65535))
