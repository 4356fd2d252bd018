"""The actions file: what the robot does for each label, checked before anything is sent."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from trajsig_ros.actions.document import YamlEntry, YamlValue, read_document, suggestion
from trajsig_ros.actions.interfaces import interface_named, is_velocity, message_from, zero_velocity
from trajsig_ros.errors import InputError

REPEAT_PERIOD = 0.05  # seconds between repeats of a message: 20 Hz, Nav2's controller's default
# Set by judgement:
LONGEST_MOTION = 30.0  # seconds; 15 m at 0.5 m/s, beyond which no camera would see a stop
LONGEST_GOAL = 86_400.0  # seconds: a day

# rmw's rules for a topic or service name, which may be absolute, relative or private.
_ROS_NAME = re.compile(r"(~?/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
_LONGEST_NAME = 200  # characters; rmw allows 247 with the namespace and an action's suffixes


class ActionKind(Enum):
    """The values are the keys that choose the kind in the file."""

    TOPIC = "topic"
    SERVICE = "service"
    GOAL = "action"
    STOP = "stop"


_GUARDS = ("confidence", "confirm")
_KEYS = {
    ActionKind.TOPIC: ("topic", "type", "message", "seconds", "then", *_GUARDS),
    ActionKind.SERVICE: ("service", "type", "request", *_GUARDS),
    ActionKind.GOAL: ("action", "type", "goal", "seconds", *_GUARDS),
    ActionKind.STOP: ("stop",),
}


@dataclass(frozen=True)
class Action:
    """`message` is what goes to `name`: a message, a request or a goal of the class `interface`.

    A message is repeated for `seconds` and followed by `then`; a goal is cancelled after `seconds`.
    """

    label: str
    kind: ActionKind
    name: str = ""
    interface: Any = None
    message: Any = None
    seconds: float | None = None
    then: Any = None
    confidence: float = 0.0
    confirm: str | None = None

    @property
    def lasts(self) -> bool:
        """Whether it goes on after it was sent, so that there is something to stop."""
        return self.kind is ActionKind.GOAL or self.seconds is not None


def read_actions(path: str | Path, labels: Collection[str]) -> dict[str, Action]:
    """The actions by label. `labels` are the library's. An InputError names the line at fault."""
    document = read_document(Path(path).expanduser())
    entries = document.entries() if document else {}
    if not entries:
        raise InputError(f"{path} has no actions: write a line such as `wave: {{stop: true}}`")
    actions: dict[str, Action] = {}
    interfaces: dict[tuple[ActionKind, str], Action] = {}
    for label, (key, value) in entries.items():
        _require_label(key, labels)
        action = actions[label] = _action_from(label, key, value, labels)
        first = interfaces.setdefault((action.kind, action.name), action)
        if first.interface is not action.interface:
            raise key.error(f"{action.name} has another type in the action for {first.label!r}")
    for action in actions.values():
        if action.confirm in actions and actions[action.confirm].kind is ActionKind.STOP:
            given = entries[action.label].value.entries()["confirm"].value
            raise given.error(f"{action.confirm!r} stops the robot, so it cannot also confirm")
    return actions


def _require_label(value: YamlValue, labels: Collection[str]) -> str:
    if (label := value.text()) not in labels:
        raise value.error(f"the library has no gesture {label!r}: {suggestion(label, labels)}")
    return label


def _action_from(label: str, key: YamlValue, value: YamlValue, labels: Collection[str]) -> Action:
    entries = value.entries()
    kind = _kind_of(key, entries)
    given = {name: entry.value for name, entry in entries.items()}
    if kind is ActionKind.STOP:
        if not given["stop"].boolean():
            raise key.error(f"`stop: false` does nothing: remove {label!r} or give it an action")
        return Action(label, kind)
    name = given[kind.value].text()
    if not _ROS_NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise given[kind.value].wrong("a ROS name such as /cmd_vel")
    if "type" not in given:
        raise key.error(f"{label!r} needs the `type` of {name}")
    longest = LONGEST_GOAL if kind is ActionKind.GOAL else LONGEST_MOTION
    seconds = given["seconds"].number(REPEAT_PERIOD, longest) if "seconds" in given else None
    then = None
    if kind is ActionKind.SERVICE:
        interface = interface_named(given["type"], "srv")
        message = message_from(given.get("request"), interface.Request)
    elif kind is ActionKind.GOAL:
        interface = interface_named(given["type"], "action")
        message = message_from(given.get("goal"), interface.Goal)
    else:
        interface = interface_named(given["type"], "msg")
        message = message_from(given.get("message"), interface)
        then = _last_message(key, given, message)
    confidence = given["confidence"].number(0, 1) if "confidence" in given else 0.0
    confirm = _require_label(given["confirm"], labels) if "confirm" in given else None
    return Action(label, kind, name, interface, message, seconds, then, confidence, confirm)


def _kind_of(key: YamlValue, entries: dict[str, YamlEntry]) -> ActionKind:
    """Also refuses every key that does not belong to that kind, so that no slip is ignored."""
    kinds = [kind for kind in ActionKind if kind.value in entries]
    allowed = dict.fromkeys(name for kind in kinds or ActionKind for name in _KEYS[kind])
    for name, entry in entries.items():
        if name not in allowed:
            beside = f" beside `{kinds[0].value}`" if kinds else ""
            raise entry.key.error(f"{name!r} means nothing{beside}: {suggestion(name, allowed)}")
    if len(kinds) != 1:
        raise key.error(f"{key.text()!r} needs exactly one of topic, service, action and stop")
    return kinds[0]


def _last_message(key: YamlValue, given: dict[str, YamlValue], message: Any) -> Any:
    if is_velocity(message):
        if "seconds" not in given:
            raise key.error(f"{key.text()!r} sends a velocity, so it needs `seconds`")
        if "then" in given:
            raise given["then"].error("a velocity always ends with a zero: remove `then`")
        return zero_velocity(message)
    if "then" in given and "seconds" not in given:
        raise given["then"].error("`then` is sent after `seconds`, which is missing")
    return message_from(given["then"], type(message)) if "then" in given else None
