"""Which nodes a run has, for `trajsig run` and the launch files alike."""

import contextlib
import importlib
import json
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import NODES, REQUIRED_NODES, TRACKERS
from trajsig_ros.settings.topics import is_replay
from trajsig_ros.settings.tracking import MONO

if TYPE_CHECKING:
    from trajsig_ros.actions.file import Action
    from trajsig_ros.nodes.support.stage import StageNode

VIDEO_TOPIC = "video/image_raw"
NEVER_IN_REPLAY = "a replay never commands a robot: leave `actions` out"

# Set by judgement:
_CHILD_SHUTDOWN = 15  # seconds; longer than the commander's own limits for its goal and for DDS
# Python puts the working directory on the path, where a source tree would hide the built messages.
_CHILD = """import sys
sys.path[:] = filter(None, sys.path)
from trajsig_ros.nodes.commander import main_as_child
sys.argv[0] = "commander"
sys.exit(main_as_child())"""


def node_names(config: Config) -> list[str]:
    """The last stage comes first, so that no stage has input before the next is ready."""
    wanted = {
        "commander": bool(config.commander.actions),
        "web_page": config.web.web,
        **dict.fromkeys(REQUIRED_NODES, True),
        **{name: name == config.tracking.node for name in TRACKERS},
        "hri_bridge": bool(config.hri.humans_topic),
        "video_camera": bool(config.video.video),
    }
    return [name for name in wanted if wanted[name]]


def run_config(config: Config) -> Config:
    """The settings with all that they imply for the other nodes. A video is one camera."""
    if config.video.video:
        if config.tracking.source not in ("auto", MONO.name):
            raise InputError(f"a video is one camera, so source cannot be {config.tracking.source}")
        config = config.changed(source=MONO.name, image_topic=VIDEO_TOPIC, info_topic="")
    return config.completed()


def checked_actions(config: Config, namespace: str) -> dict[str, "Action"]:
    """The actions of the settings' file, if there is one and this run may command a robot."""
    if not config.commander.actions:
        return {}
    from trajsig_ros.actions.file import read_actions
    from trajsig_ros.datasets.libraries import open_library

    if is_replay(namespace):
        raise InputError(NEVER_IN_REPLAY)
    if config.video.plays_file and not config.video.act_on_video:
        raise InputError(
            f"the gestures in {config.video.video} would command the robot: if you mean that, "
            "add --act-on-video (in a launch, act_on_video:=true)"
        )
    return read_actions(config.commander.actions, open_library(config.library.library).counts())


def node_class(name: str) -> type["StageNode"]:
    """That of web_page is WebPageNode, in the module web_page. Only what runs is imported."""
    module = importlib.import_module(f"trajsig_ros.nodes.{name}")
    return getattr(module, f"{name.title().replace('_', '')}Node")


def all_nodes(config: Config, namespace: str, without: Collection[str] = ()) -> list["StageNode"]:
    """The nodes, for one process."""
    config = run_config(config)
    names = [name for name in node_names(config) if name not in without]
    return [node_class(name)(config, namespace) for name in names]


def parameter_arguments(config: Config, name: str) -> list[str]:
    """The ROS arguments that give one node its settings.

    ROS reads a value as YAML, in which a bare y, n or 1e3 is not text; so every text is quoted.
    An empty list has no type in ROS, but is never among the values that differ from the default.
    """
    values = config.chosen(NODES[name]).items()
    return [word for key, value in values for word in ("-p", f"{key}:={_quoted(value)}")]


def _quoted(value: object) -> str:
    """JSON is YAML, but for its surrogate pairs and the control characters that it leaves bare."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isascii() and c.isprintable() else f"\\U{ord(c):08x}" for c in text)


@contextlib.contextmanager
def commander_process(
    config: Config, namespace: str, ros_args: Sequence[str]
) -> Iterator["subprocess.Popen[bytes] | None"]:
    """A process of its own lets the commander stop the robot when this one hangs or is killed."""
    if not config.commander.actions:
        yield None
        return
    own = ["-r", f"__ns:=/{namespace.strip('/')}", *parameter_arguments(config, "commander")]
    command = [sys.executable, "-c", _CHILD, *ros_args, "--ros-args", *own]
    # A session of its own keeps Ctrl-Z from suspending it, and a closing terminal from killing it.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
        try:
            yield child
        finally:
            try:
                child.communicate(timeout=_CHILD_SHUTDOWN)  # closing its input tells it to end
            except subprocess.TimeoutExpired:
                child.kill()
