"""Find ROS message types by name, and fill them from YAML with every field checked.

This needs the types' generated Python classes, but no running ROS.
"""

import copy
import importlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from trajsig_ros.actions.document import YamlValue, suggestion

_FLOAT32_MAX = 3.4e38
# The types that a base keeps obeying until it is told otherwise, by package and name.
_VELOCITIES = {("geometry_msgs", "Twist"), ("ackermann_msgs", "AckermannDrive")}


class FieldType(NamedTuple):
    """A field's `element` type and, for an array or a sequence, how many elements it may have."""

    element: str
    is_list: bool = False
    least: int = 0
    most: int | None = None


def field_types(kind: Any) -> dict[str, FieldType]:
    """From rosidl's texts: `double`, `double[9]`, `sequence<double>` or `sequence<double, 3>`."""
    types = {}
    for name, text in kind.get_fields_and_field_types().items():
        if array := re.fullmatch(r"(.+)\[(\d+)\]", text):
            types[name] = FieldType(array[1], True, int(array[2]), int(array[2]))
        elif sequence := re.fullmatch(r"sequence<(.+?)(?:, (\d+))?>", text):
            types[name] = FieldType(sequence[1], True, 0, int(sequence[2] or 0) or None)
        else:
            types[name] = FieldType(text)
    return types


def element_class(element: str) -> Any:
    """The class of a nested message, from rosidl's `package/Name`."""
    package, name = element.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), name)


def interface_named(value: YamlValue, folder: str) -> Any:
    """The class of `package/folder/Name` or `package/Name`; `folder` is msg, srv or action."""
    parts = re.fullmatch(rf"([a-z][a-z0-9_]*)/(?:{folder}/)?([A-Za-z0-9]+)", value.text())
    if not parts:
        raise value.wrong(f"like package/{folder}/Name")
    package, name = parts.groups()
    try:
        module = importlib.import_module(f"{package}.{folder}")
    except ImportError as error:
        raise value.error(
            f"cannot load {value.text()} ({error}): install {package}, or source its workspace"
        ) from error
    known = [one for one in vars(module) if re.fullmatch("[A-Z][A-Za-z0-9]*", one)]
    if name not in known:
        raise value.error(f"{package}/{folder} has no {name!r}: {suggestion(name, known)}")
    return getattr(module, name)


def message_from(value: YamlValue | None, kind: Any) -> Any:
    """A message of class `kind`. Fields that are left out keep their defaults."""
    message, types = kind(), field_types(kind)
    for name, (key, given) in (value.entries(f"{value.name}.") if value else {}).items():
        if name not in types:
            raise key.error(f"{kind.__name__} has no field {name!r}: {suggestion(name, types)}")
        setattr(message, name, _field_from(given, types[name], kind))
    return message


def is_velocity(message: Any) -> bool:
    """Whether it is a Twist or an Ackermann drive command, or holds one as TwistStamped does."""
    return any(True for _ in _velocities_in(message))


def zero_velocity(message: Any) -> Any:
    """A copy with every velocity at zero, and the rest, such as the frame, as it was."""
    stopped = copy.deepcopy(message)
    for velocity in _velocities_in(stopped):
        zero = type(velocity)()
        for name in field_types(velocity):
            setattr(velocity, name, getattr(zero, name))
    return stopped


def _velocities_in(message: Any) -> Iterator[Any]:
    kind = type(message)
    if (kind.__module__.partition(".")[0], kind.__name__) in _VELOCITIES:
        yield message
        return
    for name, field in field_types(kind).items():
        if "/" in field.element:
            inner = getattr(message, name)
            for one in inner if field.is_list else [inner]:
                yield from _velocities_in(one)


def _field_from(value: YamlValue, field: FieldType, owner: Any) -> Any:
    if not field.is_list:
        return _element_from(value, field.element, owner)
    items = value.items()
    if field.most is not None and not field.least <= len(items) <= field.most:
        bound = "exactly" if field.least else "at most"
        raise value.error(f"{value.name} takes {bound} {field.most} values, not {len(items)}")
    return [_element_from(item, field.element, owner) for item in items]


def _element_from(value: YamlValue, element: str, owner: Any) -> Any:
    if "/" in element:
        return message_from(value, element_class(element))
    if string := re.fullmatch(r"w?string(?:<(\d+)>)?", element):
        text = value.text()
        if "\0" in text or text.encode(errors="replace").decode() != text:
            raise value.wrong("valid Unicode without NUL")
        if string[1] and len(text.encode()) > int(string[1]):
            raise value.wrong(f"at most {string[1]} bytes long")
        return text
    if element == "boolean":
        return value.boolean()
    if element == "octet":
        return bytes([value.integer(0, 255)])
    if integer := re.fullmatch(r"(u?)int(\d+)", element):
        constant = isinstance(value.node.value, str) and value.text().isupper()
        if constant and type(known := getattr(owner, value.text(), None)) is int:
            return known
        count = 2 ** int(integer[2])
        low = 0 if integer[1] else -count // 2
        return value.integer(low, low + count - 1)
    return value.number(-_FLOAT32_MAX, _FLOAT32_MAX) if element == "float" else value.number()
