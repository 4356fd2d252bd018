"""A YAML file whose values know their line, and stay text until a type is asked of them.

YAML's own typing would turn the label `no` into a boolean and the label `010` into the number 8.
"""

import difflib
import math
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import yaml

from trajsig_ros.errors import InputError

_LARGEST_FILE = 1_000_000  # bytes; a thousand actions take a tenth of it; set by judgement
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MERGE = "tag:yaml.org,2002:merge"
_NULL = "tag:yaml.org,2002:null"


class YamlEntry(NamedTuple):
    key: "YamlValue"
    value: "YamlValue"


class YamlValue(NamedTuple):
    """One node of the file. `name` is how errors speak of it, such as `message.linear.x`."""

    node: yaml.Node
    path: Path
    name: str

    def error(self, text: str) -> InputError:
        return InputError(f"{self.path}, line {self.node.start_mark.line + 1}: {text}")

    def wrong(self, expected: str) -> InputError:
        whole = "a list" if isinstance(self.node, yaml.SequenceNode) else "a mapping"
        found = repr(self.node.value[:60]) if self._is_scalar() else whole
        return self.error(f"{self.name} must be {expected}, not {found}")

    def text(self) -> str:
        if not self._is_scalar():
            raise self.wrong("text")
        return str(self.node.value)

    def boolean(self) -> bool:
        if not self._is_scalar() or self.text().lower() not in _TRUTH:
            raise self.wrong("true or false")
        return _TRUTH[self.text().lower()]

    def number(self, low: float = -math.inf, high: float = math.inf) -> float:
        try:
            number = float(self.text())
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.wrong("a number such as 0.5")
        if not low <= number <= high:
            raise self.wrong(f"between {low:g} and {high:g}")
        return number

    def integer(self, low: int, high: int) -> int:
        """Decimal or hexadecimal. A leading zero is refused: YAML versions disagree on it."""
        try:
            if low <= (integer := int(self.text(), 0)) <= high:
                return integer
        except ValueError:
            pass
        raise self.wrong(f"a whole number from {low} to {high}")

    def items(self) -> list["YamlValue"]:
        if not isinstance(self.node, yaml.SequenceNode):
            raise self.wrong("a list")
        return [YamlValue(n, self.path, f"{self.name}[{i}]") for i, n in enumerate(self.node.value)]

    def entries(self, prefix: str = "") -> dict[str, YamlEntry]:
        """A mapping with its `<<` merges applied. Its values are named `prefix` and the key."""
        if self.node.tag == _NULL:
            return {}
        if not isinstance(self.node, yaml.MappingNode):
            raise self.wrong("a mapping such as {name: value}, with a space after the colon")
        merged: dict[str, YamlEntry] = {}
        own: dict[str, YamlEntry] = {}
        for key_node, node in self.node.value:
            key = YamlValue(key_node, self.path, "a name")
            value = YamlValue(node, self.path, prefix + key.text())
            if key_node.tag == _MERGE:
                for source in value.items() if isinstance(node, yaml.SequenceNode) else [value]:
                    start, end = source.node.start_mark.index, source.node.end_mark.index
                    if start <= key_node.start_mark.index < end:
                        raise key.error("a mapping cannot be merged into itself")
                    merged = source.entries(prefix) | merged
            elif key.text() in own:
                first = own[key.text()].key.node.start_mark.line + 1
                raise key.error(f"{key.text()!r} was already given on line {first}")
            else:
                own[key.text()] = YamlEntry(key, value)
        return merged | own

    def _is_scalar(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)


def read_document(path: Path) -> YamlValue | None:
    """The file's top value, or None if it has none."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise InputError(f"{path} is larger than {_LARGEST_FILE:,} bytes")
        node = yaml.compose(data, yaml.SafeLoader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{path}, {_syntax_error(error)}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not UTF-8 text: {str(error).splitlines()[0]}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply") from error
    return YamlValue(node, path, "the file") if node else None


def _syntax_error(error: yaml.MarkedYAMLError) -> str:
    """Text that was copied from a web page can hold spaces that YAML does not take for spaces."""
    mark, start = error.problem_mark, error.context_mark
    line = mark.line + 1 if mark else 1
    lines = (mark.buffer or "").splitlines() if mark else []
    for number, text in enumerate(lines[:line], start=1):
        if re.search(r"(^ *|:)[\t\xa0]", text.partition("#")[0]):
            return f"line {number}: not YAML: replace the tab or no-break space with plain spaces"
    context = f" ({error.context} on line {start.line + 1})" if start else ""
    return f"line {line}: not YAML: {error.problem}{context}"


def suggestion(name: str, known: Collection[str]) -> str:
    """The end of an error about an unknown name."""
    if name.isdigit() and not any(map(str.isdigit, known)):
        return "write decimals with a point, not a comma"
    if ":" in name:
        return "put a space after the colon"
    near = difflib.get_close_matches(name, known, n=1)
    return f"did you mean {near[0]!r}?" if near else f"there are: {', '.join(known) or 'none'}"
