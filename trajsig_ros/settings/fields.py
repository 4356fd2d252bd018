"""How a setting is declared, converted and checked.

Names are unique across all groups, so one name is the keyword, the command option and the ROS
parameter, and one wildcard YAML file can configure every node.
"""

import dataclasses
import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar, cast

from trajsig_ros.errors import InputError

T = TypeVar("T", bool, int, float, str)
S = TypeVar("S", bound="Settings")
Value = bool | int | float | str | tuple[str, ...]

_TRUTH = {"true": True, "false": False}
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    tuple: "a list",
}


@dataclass(frozen=True)
class Setting:
    """One setting's default, which fixes its type, and the values that it may take."""

    default: Value
    help: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    def checked(self, name: str, given: object) -> Value:
        """`given` as this setting's type. Text is parsed, since commands and launch give text."""
        value = self._converted(given)
        if value is None:
            raise InputError(f"{name} must be {_KINDS[type(self.default)]}, not {given!r}")
        if self.choices and value not in self.choices:
            raise InputError(f"{name} must be one of {', '.join(self.choices)}, not {given!r}")
        if self.limits and not self.limits[0] <= cast(float, value) <= self.limits[1]:
            low, high = self.limits
            raise InputError(f"{name} must be between {low:g} and {high:g}, not {given!r}")
        return value

    def _converted(self, given: object) -> Value | None:
        if isinstance(self.default, str):
            return given if isinstance(given, str) else None
        if isinstance(self.default, tuple):
            items = given.split(",") if isinstance(given, str) else given
            listed = isinstance(items, list | tuple)
            return tuple(filter(None, map(str, cast(list[object], items)))) if listed else None
        if isinstance(self.default, bool):
            return _TRUTH.get(str(given).lower())
        try:
            return type(self.default)(str(given))
        except ValueError:
            return None


def setting(
    default: T, help: str, *, limits: tuple[float, float] | None = None, choices: Iterable[str] = ()
) -> T:
    """Declare a field of a `Settings` dataclass. `help` gives the unit; numbers need `limits`."""
    declared = Setting(default, help, limits, tuple(choices))
    return dataclasses.field(default=default, metadata={"setting": declared})


def texts(help: str) -> tuple[str, ...]:
    """Declare a list of texts, empty by default. One text stands for its comma-separated parts."""
    return dataclasses.field(default=(), metadata={"setting": Setting((), help)})


@dataclass(frozen=True)
class Settings:
    """A group of settings, checked when it is made."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {field.name: field.metadata["setting"] for field in dataclasses.fields(cls)}

    @classmethod
    def pick(cls: type[S], values: Mapping[str, object]) -> S:
        """This group, from a mapping that may hold other groups' values too."""
        return cls(**{name: values[name] for name in cls.declared() if name in values})


def declared_in(groups: Iterable[type[Settings]]) -> dict[str, Setting]:
    return {name: declared for group in groups for name, declared in group.declared().items()}


def refuse_unknown(names: Iterable[str], groups: Iterable[type[Settings]]) -> None:
    """Raise if a name belongs to none of the groups, so that a typing slip is never ignored."""
    known = declared_in(groups)
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            hint = f"did you mean {near[0]}?" if near else f"there are {', '.join(known)}"
            raise InputError(f"no setting is called {name!r}: {hint}")
