"""All settings together, checked and typed. Text and mappings become a `Config` at the boundary."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, cast

from trajsig_ros.settings.buffer import (
    AxesSettings,
    ChannelSettings,
    SegmentationSettings,
    TransformSettings,
)
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.settings.evaluation import EvaluationSettings
from trajsig_ros.settings.fields import Settings, declared_in, refuse_unknown
from trajsig_ros.settings.gate import GateSettings, ModeSettings
from trajsig_ros.settings.nodes import CameraTopicSettings, LibrarySettings, PointTopicSettings
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.settings.recognition import RecognitionSettings
from trajsig_ros.settings.robot import CommanderSettings, VideoSettings, WebSettings
from trajsig_ros.settings.spotting import SpottingSettings
from trajsig_ros.settings.topics import HriSettings, PointSettings
from trajsig_ros.settings.tracking import MONO, POINTS, TrackingSettings

__all__ = ["Config"]


@dataclass(frozen=True)
class Config:
    """One field a group of settings."""

    tracking: TrackingSettings = field(default_factory=TrackingSettings)
    camera_topics: CameraTopicSettings = field(default_factory=CameraTopicSettings)
    point_topics: PointTopicSettings = field(default_factory=PointTopicSettings)
    points: PointSettings = field(default_factory=PointSettings)
    hri: HriSettings = field(default_factory=HriSettings)
    channels: ChannelSettings = field(default_factory=ChannelSettings)
    segmentation: SegmentationSettings = field(default_factory=SegmentationSettings)
    axes: AxesSettings = field(default_factory=AxesSettings)
    transforms: TransformSettings = field(default_factory=TransformSettings)
    cleaning: CleaningSettings = field(default_factory=CleaningSettings)
    description: DescriptionSettings = field(default_factory=DescriptionSettings)
    recognition: RecognitionSettings = field(default_factory=RecognitionSettings)
    route: ModeSettings = field(default_factory=ModeSettings)
    gate: GateSettings = field(default_factory=GateSettings)
    library: LibrarySettings = field(default_factory=LibrarySettings)
    commander: CommanderSettings = field(default_factory=CommanderSettings)
    video: VideoSettings = field(default_factory=VideoSettings)
    web: WebSettings = field(default_factory=WebSettings)
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    evaluation: EvaluationSettings = field(default_factory=EvaluationSettings)

    @classmethod
    def of(cls, values: "Config | Mapping[str, object] | None") -> "Config":
        """From values by their settings' names. An unknown name or a bad value is an InputError."""
        if isinstance(values, Config):
            return values
        refuse_unknown(values or (), _GROUPS.values())
        groups: dict[str, Any] = {name: one.pick(values or {}) for name, one in _GROUPS.items()}
        return cls(**groups)

    def changed(self, **values: object) -> "Config":
        return Config.of(self.values() | values)

    def values(self, groups: Iterable[type[Settings]] | None = None) -> dict[str, Any]:
        """Every value of these groups, or of all, by name: for keywords, parameters and reports."""
        wanted = declared_in(_GROUPS.values() if groups is None else groups)
        parts = (asdict(getattr(self, name)) for name in _GROUPS)
        return {name: value for part in parts for name, value in part.items() if name in wanted}

    def chosen(self, groups: Iterable[type[Settings]] | None = None) -> dict[str, Any]:
        """Those of the values that are not the default."""
        defaults = declared_in(_GROUPS.values())
        return {
            n: value for n, value in self.values(groups).items() if value != defaults[n].default
        }

    @property
    def spotting(self) -> SpottingSettings:
        """The part of `segmentation` that a Spotter takes."""
        return SpottingSettings.pick(asdict(self.segmentation))

    @property
    def spots_gestures(self) -> bool:
        """Whether the recognizer reads the stream of samples, rather than described strokes."""
        mode = self.route.mode
        return self.description.method == "aligned" if mode == "auto" else mode == "continuous"

    def completed(self) -> "Config":
        """With what the tracker's settings imply for the stages after it."""
        channels, second = self.channels, self.tracking.marker2 or self.point_topics.position2_topic
        from_tf = self.tracking.source == POINTS and self.points.point and not self.hri.humans_topic
        return self.changed(
            position_topic=self.point_topics.position_topic or ("/tf" if from_tf else ""),
            ignore_z=channels.ignore_z
            or (self.tracking.source == MONO.name and not self.tracking.hands),
            two_hands=channels.two_hands or bool(second) or "," in self.points.point,
        )


_GROUPS = {one.name: cast(type[Settings], one.default_factory) for one in fields(Config)}
