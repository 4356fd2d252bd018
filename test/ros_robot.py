"""The other side of the nodes: a camera, a subscriber and a client, over real DDS."""

import contextlib
import signal
import subprocess
import sys
from pathlib import Path

from geometry_msgs.msg import PointStamped
from rcl_interfaces.srv import SetParameters
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from streams import OPTICAL, START, stamps_for

from trajsig_ros import msg
from trajsig_ros.bags.types import cdr_from
from trajsig_ros.nodes.support.compose import all_nodes
from trajsig_ros.nodes.support.health import Health
from trajsig_ros.nodes.support.messages import header_from, point_from
from trajsig_ros.nodes.support.subscriptions import type_named
from trajsig_ros.settings.config import Config

PATIENCE = 20  # seconds; only a failing test waits so long
STARTUP = 300  # a fresh checkout compiles its kernels
OUTPUTS = {
    "marker_tracker": ["marker/position"],
    "trajectory_buffer": ["trajectory", "trajectory/stream"],
    "descriptor": ["descriptor"],
    "recognizer": ["gesture", "gesture/rejected"],
}


def executable(name):
    """As pip or colcon installed it."""
    by_pip = Path(sys.executable).with_name(name if name == "trajsig" else f"trajsig-{name}")
    if by_pip.exists():
        return str(by_pip)
    from ament_index_python import get_package_prefix

    return f"{get_package_prefix('trajsig_ros')}/lib/trajsig_ros/{name}"


class Robot(Node):
    def __init__(self, session, namespace):
        super().__init__("robot", namespace=namespace)
        self.session, self.namespace = session, namespace
        self.local, self.processes, self.outputs = [], [], {}
        self.gestures = self.collect(msg.GestureResult, "gesture")
        self.rejected = self.collect(msg.GestureResult, "gesture/rejected")
        self._health = Health(self)
        self.stamp = START
        session.add(self)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.send_signal(signal.SIGCONT)
            process.terminate()  # a killed one would leave its shared memory behind
        for process in self.processes:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(timeout=3)
            process.kill()
            process.communicate()
        for node in [*self.local, self]:
            self.session.executor.remove_node(node)
            node.destroy_node()

    @property
    def health(self):
        """The latest diagnostics of each node in this namespace."""
        return {
            name.rpartition("/")[2]: {v.key: v.value for v in one.values} | {"message": one.message}
            for name, one in self._health.statuses.items()
            if name.rpartition("/")[0] == self.namespace
        }

    @property
    def labels(self):
        return [gesture.label for gesture in self.gestures]

    @property
    def reasons(self):
        return [gesture.reason.partition(":")[0] for gesture in self.rejected]

    def start(self, *kinds, **values):
        """Nodes in this process: the given classes, or else all that the source needs."""
        values = {"source": "points", "library": "digits"} | values
        nodes = [kind(Config.of(values), self.namespace) for kind in kinds] or all_nodes(
            Config.of(values), self.namespace
        )
        self.local += nodes
        self.session.add(*nodes)
        self.session.spin(seconds=0.1)
        return nodes

    def spawn(self, *command, **options):
        self.processes.append(subprocess.Popen(command, text=True, **options))
        return self.processes[-1]

    def spawn_node(self, name, *remaps, **parameters):
        words = [word for remap in (f"__ns:={self.namespace}", *remaps) for word in ("-r", remap)]
        words += [word for key, value in parameters.items() for word in ("-p", f"{key}:={value}")]
        self.settle(0.1)  # a killed node's last diagnostics must not pass for the new one's
        self._health.statuses.pop(f"{self.namespace}/{name}", None)
        words += ["--log-level", "warn"]  # nobody reads the pipe until the end
        return self.spawn(executable(name), "--ros-args", *words, stderr=subprocess.PIPE)

    def await_nodes(self, *names):
        """Until each is ready and connected: what it publishes before then is lost."""
        topics = [f"{self.namespace}/{topic}" for name in names for topic in OUTPUTS[name]]
        self.wait(lambda: all(map(self._health.subscribers().get, topics)), STARTUP)
        self.wait(self._health.connected, STARTUP)

    def interrupt(self, process):
        """Ctrl-C, and what the process then said."""
        process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=PATIENCE)
        return process.returncode, said

    def collect(self, kind, topic):
        received = []
        self.create_subscription(kind, topic, received.append, 2000)
        return received

    def wait(self, condition, seconds=PATIENCE):
        assert self.session.spin(condition, seconds), (self.labels, self.rejected, self.health)

    def settle(self, seconds=0.4):
        self.session.spin(seconds=seconds)

    def output(self, kind, topic, qos=2000):
        """A publisher that somebody listens to."""
        if topic not in self.outputs:
            self.outputs[topic] = self.create_publisher(kind, topic, qos)
            self.wait(self.outputs[topic].get_subscription_count)
            self.settle(0.15)
        return self.outputs[topic]

    def draw(self, points, frame=OPTICAL, start=None, topic="marker/position", qos=2000):
        """Publish a 30 Hz path much faster than life, going on from the last stamp."""
        publisher = self.output(PointStamped, topic, qos)
        for stamp, point in zip(stamps_for(points, start=start or self.stamp), points, strict=True):
            publisher.publish(
                PointStamped(header=header_from(stamp, frame), point=point_from(point))
            )
            self.stamp = stamp + 33_333_333
            self.session.spin(seconds=0.002)

    def film(self, messages, reliable=True, period=0.012):
        """Publish (topic, stamp, message) under this namespace, `period` seconds a stamp."""
        qos, last = QoSProfile(depth=30) if reliable else qos_profile_sensor_data, None
        for topic, stamp, message in messages:
            publisher = self.output(type_named(message.__msgtype__), topic.lstrip("/"), qos)
            self.session.spin(seconds=period * (stamp != last))
            publisher.publish(cdr_from(message))
            last = stamp

    def ask(self, kind, name, **fields):
        client = self.create_client(kind, name)
        self.wait(client.service_is_ready)
        self.settle(0.05)
        return client.call_async(kind.Request(**fields))

    def call(self, kind, name, **fields):
        answer = self.ask(kind, name, **fields)
        self.wait(answer.done)
        return answer.result()

    def set(self, node, name, value):
        parameter = Parameter(name, value=value).to_parameter_msg()
        return self.call(SetParameters, f"{node}/set_parameters", parameters=[parameter]).results[0]

    def says(self, node, text):
        self.wait(lambda: text in self.health.get(node, {}).get("message", ""))
        return self.health[node]["message"]


def trajectory(points, frame="", **fields):
    """What a client sends: raw points and nothing else."""
    flat = [float(x) for x in points.ravel()]
    return msg.Trajectory(
        header=header_from(0, frame), dimension=points.shape[-1], points=flat, **fields
    )
