"""Which settings each stage has."""

from trajsig_ros.settings.buffer import (
    AxesSettings,
    ChannelSettings,
    SegmentationSettings,
    TransformSettings,
)
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.settings.fields import Settings
from trajsig_ros.settings.gate import GateSettings, ModeSettings
from trajsig_ros.settings.nodes import (
    CameraTopicSettings,
    LibrarySettings,
    PointTopicSettings,
)
from trajsig_ros.settings.recognition import RecognitionSettings
from trajsig_ros.settings.robot import CommanderSettings, VideoSettings, WebSettings
from trajsig_ros.settings.spotting import SpottingSettings
from trajsig_ros.settings.topics import HriSettings, PointSettings
from trajsig_ros.settings.tracking import TrackingSettings

Groups = tuple[type[Settings], ...]

BUFFER: Groups = (
    PointSettings,
    ChannelSettings,
    SegmentationSettings,
    AxesSettings,
    CleaningSettings,
)
RECOGNIZER: Groups = (CleaningSettings, DescriptionSettings, RecognitionSettings)
DECISION: Groups = (SpottingSettings, ModeSettings, GateSettings)

TRACKERS = ("marker_tracker", "hand_tracker")  # at most one of them runs
REQUIRED_NODES = ("recognizer", "descriptor", "trajectory_buffer")
NODES: dict[str, Groups] = {
    **dict.fromkeys(TRACKERS, (TrackingSettings, CameraTopicSettings)),
    "trajectory_buffer": (*BUFFER, PointTopicSettings, TransformSettings),
    "descriptor": (DescriptionSettings, CleaningSettings, AxesSettings),
    "recognizer": (LibrarySettings, *RECOGNIZER, *DECISION, AxesSettings),
    "commander": (CommanderSettings, LibrarySettings, VideoSettings),
    "video_camera": (VideoSettings, CommanderSettings),
    "hri_bridge": (HriSettings, PointSettings, ChannelSettings, CameraTopicSettings),
    "web_page": (WebSettings, LibrarySettings),
}

# All that applies without ROS, and all that the nodes have.
ALL: Groups = tuple(dict.fromkeys((TrackingSettings, *BUFFER, *RECOGNIZER, *DECISION)))
LIVE: Groups = tuple(dict.fromkeys(group for groups in NODES.values() for group in groups))
