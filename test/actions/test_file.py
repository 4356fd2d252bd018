"""The actions file: what it gives, and how each mistake is named."""

import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.actions.file import ActionKind, read_actions
from trajsig_ros.datasets.starter import COMMANDS
from trajsig_ros.errors import InputError

geometry = pytest.importorskip("geometry_msgs.msg")
pytest.importorskip("test_msgs")

EXAMPLES = Path(__file__).parents[2] / "examples" / "actions"
LABELS = [*COMMANDS, "go", "no", "010", "grüß"]
TWIST = "topic: /cmd_vel, type: geometry_msgs/msg/Twist"
BASIC = "topic: /t, type: test_msgs/BasicTypes"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("actions") / "actions.yaml"

    def read(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_actions(path, LABELS)

    return read


def test_each_kind_of_action(read):
    turn, dock, count, stop = read(
        f"swipe_left: {{{TWIST}, message: {{angular: {{z: 1}}}}, seconds: 1.5}}\n"
        "go: {service: /dock, type: std_srvs/srv/SetBool, request: {data: yes}, confidence: 0.9}\n"
        "no: {action: count, type: test_msgs/action/Fibonacci, goal: {order: 3}, confirm: go}\n"
        "wave: {stop: true}"
    ).values()
    assert [one.kind for one in (turn, dock, count, stop)] == list(ActionKind)
    assert (turn.message.angular.z, turn.seconds, turn.then) == (1.0, 1.5, geometry.Twist())
    assert type(turn.message.angular.z) is float  # an int would abort rclpy's conversion
    assert (dock.message.data, dock.confidence, dock.lasts) == (True, 0.9, False)
    assert (count.label, count.message.order, count.confirm, count.lasts) == ("no", 3, "go", True)


def test_a_stamped_velocity_ends_with_a_zero_in_the_same_frame(read):
    action = read(
        "go: {topic: /v, type: geometry_msgs/TwistStamped, seconds: 1,\n"
        "     message: {header: {frame_id: base}, twist: {linear: {x: 0.2}}}}"
    )["go"]
    assert (action.then.header.frame_id, action.then.twist) == ("base", geometry.Twist())
    assert action.message.twist.linear.x == 0.2


def test_labels_and_strings_stay_text(read):
    say = "{topic: /say, type: std_msgs/String, message: {data: %s}}"
    actions = read("".join(f"{label}: {say % label}\n" for label in ("no", "010", "grüß")))
    assert [(label, a.message.data) for label, a in actions.items()] == [
        (label, label) for label in ("no", "010", "grüß")
    ]


def test_arrays_nested_messages_and_constants_survive_serialising(read):
    serialization = pytest.importorskip("rclpy.serialization")
    arrays, status = read(
        "go: {topic: /a, type: test_msgs/Arrays, message: {byte_values: [1, 2, 0xff],\n"
        "  float32_values: [1, 2, 3e0], basic_types_values: [{int8_value: -128}, {}, {}]}}\n"
        "no: {topic: /b, type: visualization_msgs/Marker,\n"
        "  message: {type: SPHERE, points: [{x: 1}]}}"
    ).values()
    data = serialization.serialize_message(arrays.message)
    back = serialization.deserialize_message(data, arrays.interface)
    assert (back.byte_values[2], list(back.float32_values)) == (b"\xff", [1, 2, 3])
    assert back.basic_types_values[0].int8_value == -128
    assert (status.message.type, status.message.points[0].x) == (2, 1.0)


def test_anchors_and_merges(read):
    actions = read(
        f"go: &go {{{TWIST}, seconds: 2, message: {{linear: {{x: 1}}}}}}\n"
        "no: {<<: *go, message: {linear: {x: -1}}}\nwave: *go"
    )
    assert [(a.message.linear.x, a.seconds) for a in actions.values()] == [(1, 2), (-1, 2), (1, 2)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(read, encoding):
    text = "grüß:\r\n  stop: TRUE\r\n"
    assert read(text.encode(encoding))["grüß"].kind is ActionKind.STOP


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("swipe-left: {stop: true}", "did you mean 'swipe_left'"),
        ("wave: {stop: true}", "already given on line 1"),
        (f"go: {{{TWIST}}}", "needs `seconds`"),
        ("go: {topic: /v, type: geometry_msgs/TwistStamped}", "needs `seconds`"),
        (f"go: {{{TWIST}, seconds: 31}}", "between 0.05 and 30"),
        (f"go: {{{TWIST}, seconds: 0}}", "between 0.05 and 30"),
        (f"go: {{{TWIST}, seconds: inf}}", "must be a number"),
        (f"go: {{{TWIST}, second: 1}}", "did you mean 'seconds'"),
        (f"go: {{{TWIST}, seconds: 1,5}}", "decimals with a point"),
        (f"go: {{{TWIST}, seconds: 1, then: {{linear: {{x: 1}}}}}}", "always ends with a zero"),
        (f"go: {{{TWIST}, seconds: 1, message: {{angular: {{z: 0,5}}}}}}", "decimals with a point"),
        (f"go: {{{TWIST}, seconds: 1, message: {{angular: {{z:0.5}}}}}}", "space after the colon"),
        (f"go: {{{TWIST}, seconds: 1, message: {{linear: {{x: nan}}}}}}", "message.linear.x must"),
        (f"go: {{{TWIST}, seconds: 1, message: {{linear: 1}}}}", "message.linear must be a map"),
        (f"go: {{{TWIST}, seconds: 1, message: {{liner: {{}}}}}}", "did you mean 'linear'"),
        (f"go: {{{BASIC}, message: {{uint8_value: 256}}}}", "from 0 to 255"),
        (f"go: {{{BASIC}, message: {{int32_value: 010}}}}", "whole number"),
        (f"go: {{{BASIC}, message: {{float32_value: 1e39}}}}", "between"),
        (f"go: {{{BASIC}, then: {{}}}}", "after `seconds`"),
        (f"go: {{{BASIC}, confidence: 90}}", "between 0 and 1"),
        (f"go: {{{BASIC}, confirm: wave}}", "cannot also confirm"),
        (f"go: {{{BASIC}, confirm: nod}}", "no gesture 'nod'"),
        (f"go: {{{BASIC}, service: /s}}", "exactly one of"),
        ("go: {topic: /t, type: test_msgs/Arrays, message: {bool_values: [true]}}", "exactly 3"),
        ("go: {topic: /t, type: geometry_msgs/msg/Twsit}", "did you mean 'Twist'"),
        ("go: {topic: /t, type: no_such_msgs/msg/Thing}", "install no_such_msgs"),
        ("go: {topic: /t, type: std_srvs/srv/Trigger}", "like package/msg/Name"),
        ("go: {topic: /cmd vel, type: std_msgs/Empty}", "a ROS name"),
        ("go: {service: /dock}", "needs the `type`"),
        ("go: {stop: false}", "does nothing"),
        ("go: {stop: true, confidence: 0.9}", "means nothing beside `stop`"),
        ("go:", "exactly one of"),
        ("go: stop", "must be a mapping"),
        ("go: &a {<<: *a}", "merged into itself"),
        ("\tgo: {stop: true}", "replace the tab"),
        ("go:\xa0stop\n  stop: true", "no-break space"),
        ("go: {stop: true}}", "not YAML"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, line, cause):
    with pytest.raises(InputError, match=f"actions.yaml, line 3: .*{re.escape(cause)}"):
        read(f"wave: {{stop: true}}\n# a comment\n{line}\n")


def test_one_topic_cannot_have_two_types(read):
    with pytest.raises(InputError, match="line 2: /t has another type"):
        read(f"go: {{{BASIC}}}\nno: {{topic: /t, type: std_msgs/Empty}}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# nothing\n", "has no actions"),
        ("grüß: {stop: true}".encode("latin-1"), "not UTF-8"),
        (b"#" * 1_000_001, "larger than"),
        (b"[" * 2000, "nested too deeply"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_used_at_all(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_the_mobile_base_example_gives_every_starter_gesture_an_action():
    actions = read_actions(EXAMPLES / "mobile_base.yaml", COMMANDS)
    assert set(actions) == set(COMMANDS)
    assert actions["swipe_left"].message.angular.z > 0 > actions["swipe_right"].message.angular.z


def test_the_actions_in_the_manual(read):
    page = (EXAMPLES.parents[1] / "docs" / "robot.md").read_text("utf-8")
    blocks = re.findall(r"^```yaml\n(.*?)^```", page, re.M | re.S)
    kinds = {a.kind for text in blocks if "nav2_msgs" not in text for a in read(text).values()}
    assert kinds == set(ActionKind) - {ActionKind.GOAL}


def test_the_nav2_example():
    pytest.importorskip("nav2_msgs")
    actions = read_actions(EXAMPLES / "nav2.yaml", COMMANDS)
    assert [action.kind for action in actions.values()] == [ActionKind.GOAL] * 4 + [ActionKind.STOP]


KEYS = ["topic", "service", "stop", "type", "message", "request", "seconds", "then", "confirm"]
VALUES = ["linear", "x", "data", "/t", "true", "1", "wave", "std_srvs/SetBool"]
WORDS = st.sampled_from(KEYS + VALUES)
TREES = st.recursive(WORDS, lambda inner: st.dictionaries(WORDS, inner) | st.lists(inner))


@given(TREES)
def test_any_file_gives_actions_or_names_a_line(read, tree):
    base = {"topic": "/t", "type": "geometry_msgs/Twist"}
    try:
        outcome = read(yaml.dump({"go": base | tree if isinstance(tree, dict) else tree}))["go"]
    except InputError as error:
        outcome = str(error)
    assert ", line " in outcome if isinstance(outcome, str) else outcome.seconds


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_arrives_as_it_was_written(read, number):
    action = read(f"go: {{{TWIST}, seconds: 1, message: {{linear: {{x: {number!r}}}}}}}")["go"]
    assert action.message.linear.x == number
