"""The settings that `trajsig record` stores in a bag, so that a replay starts from the same."""

import json
from collections.abc import Mapping
from typing import Any

from trajsig_ros.bags.reading import Bag
from trajsig_ros.errors import InputError

SETTINGS_TOPIC = "/trajsig_recorded_settings"
SETTINGS_TYPE = "std_msgs/msg/String"


def settings_text(values: Mapping[str, Any]) -> str:
    return json.dumps(values)


def recorded_settings(bag: Bag) -> dict[str, Any]:
    """The values that were not the default, by name; none for a bag from another recorder."""
    if bag.topics.get(SETTINGS_TOPIC) != SETTINGS_TYPE:
        return {}
    try:
        return next((dict(json.loads(m.data)) for _, _, m in bag.messages([SETTINGS_TOPIC])), {})
    except (ValueError, TypeError) as error:
        raise InputError(f"{bag.path}: its {SETTINGS_TOPIC} is damaged") from error
