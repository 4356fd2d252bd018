"""The settings that `trajsig record` stores in a bag, so that a replay starts from the same."""

import json
from pathlib import Path
from typing import Any

from trajsig_ros.bags.reading import Bag, storage_files
from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import TransformSettings
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import declared_in
from trajsig_ros.settings.groups import ALL

SETTINGS_TOPIC = "/trajsig_recorded_settings"  # one std_msgs/String of JSON

_HEAD = 4096  # bytes, within which the recorder names that topic, uncompressed; set by judgement
# The bag's topics decide the source.
_REPLAYED = (declared_in((*ALL, TransformSettings)).keys() | {"library"}) - {"source"}


def settings_text(config: Config) -> str:
    return json.dumps({n: value for n, value in config.chosen().items() if n in _REPLAYED})


def recorded_settings(path: Path) -> dict[str, Any]:
    """The values that were not the default, by name; none for any other kind of recording."""
    if not any(map(_names_the_topic, storage_files(path)[:1])):
        return {}
    with Bag(path) as bag:
        if bag.topics.get(SETTINGS_TOPIC) != "std_msgs/msg/String":
            return {}
        text = next((message.data for *_, message in bag.messages([SETTINGS_TOPIC])), "{}")
    try:
        return {name: value for name, value in json.loads(text).items() if name in _REPLAYED}
    except (ValueError, AttributeError) as error:
        raise InputError(f"{path}: its {SETTINGS_TOPIC} is damaged") from error


def _names_the_topic(file: Path) -> bool:
    """A quick test on the first bytes, since opening a compressed or unindexed bag reads it all."""
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return SETTINGS_TOPIC.encode() in opened.read(_HEAD)
