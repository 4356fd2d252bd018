"""Namespaces, and the settings that choose a sensor's topics and one of its points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from trajsig_ros.settings.fields import Settings, setting
from trajsig_ros.settings.tracking import POINTS

NAMESPACE = "/trajsig"
REPLAY_NAMESPACE = "/trajsig_replay"


@dataclass(frozen=True)
class PointSettings(Settings):
    point: str = setting(
        "",
        "One point of many: a TF frame, marker, body, joint, landmark number or index. Two with "
        "a comma are both hands. Empty means the only one, a whole hand, or a body's wrists.",
    )


@dataclass(frozen=True)
class HriSettings(Settings):
    humans_topic: str = setting(
        "", "The root of ROS4HRI's topics, usually /humans: follow every body that it tracks."
    )
    intents_topic: str = setting("/intents", "Where those bodies' gestures go, as ROS4HRI intents.")


def is_replay(namespace: str) -> bool:
    return f"/{namespace.strip('/')}/".startswith(f"{REPLAY_NAMESPACE}/")


def published_name(namespace: str, topic: str) -> str:
    """Where a recorded topic is played. ROS 1 allowed names that ROS 2 does not."""
    parts = [part for part in f"{namespace}/{topic}".split("/") if part]
    return "".join("/" + re.sub(r"^(?=\d)|[^A-Za-z0-9_]", "_", part) for part in parts)


def topic_settings(
    source: str, streams: Sequence[str], infos: Sequence[str | None], namespace: str = "/"
) -> dict[str, str]:
    """The settings for a sensor whose topics are published under `namespace`."""
    kind = "position" if source == POINTS else "image"
    named = {f"{kind}{'2' * index}_topic": topic for index, topic in enumerate(streams)}
    named |= {f"info{'2' * index}_topic": topic for index, topic in enumerate(infos) if topic}
    return {"source": source} | {
        name: published_name(namespace, topic) for name, topic in named.items()
    }
