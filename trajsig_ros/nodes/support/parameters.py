"""Settings as described, range-checked ROS parameters."""

from collections.abc import Collection, Mapping
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.exceptions import InvalidParameterValueException
from rclpy.node import Node

from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import Setting, Value


def declare(
    node: Node, settings: Mapping[str, Setting], config: Config, live: Collection[str]
) -> Config:
    """Declare the settings, and return `config` with ROS's own overrides of them.

    Only the `live` ones may change later.
    """
    values = config.values()
    for name, setting in settings.items():
        descriptor = _descriptor(setting, read_only=name not in live)
        try:
            parameter = node.declare_parameter(name, ros_value(values[name]), descriptor)
        except InvalidParameterValueException as error:
            raise InputError(str(error)) from error
        values[name] = value_from(name, setting, parameter.value)
    return Config.of(values)


def ros_value(value: Value) -> Any:
    """An empty list has no type in ROS, so it goes as empty text."""
    return (list(value) or "") if isinstance(value, tuple) else value


def value_from(name: str, setting: Setting, value: Any) -> Value:
    """ROS reads `wake_gesture:=7` as a number and `labels:=[1, 2]` as numbers; both are text."""
    if isinstance(setting.default, tuple) and not isinstance(value, str | int):
        value = list(value or ())
    elif isinstance(setting.default, str | tuple) and type(value) is int:
        value = str(value)
    return setting.checked(name, value)


def _descriptor(setting: Setting, read_only: bool) -> ParameterDescriptor:
    # Dynamic typing lets `pause:=1` stand for 1.0; `value_from` does the checking.
    descriptor = ParameterDescriptor(
        description=setting.help, read_only=read_only, dynamic_typing=True
    )
    if setting.choices:
        descriptor.additional_constraints = f"One of {', '.join(setting.choices)}."
    if setting.limits:
        low, high = setting.limits
        if isinstance(setting.default, int):
            descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
        else:
            limits = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [limits]
    return descriptor
