"""What a method must offer."""

from collections.abc import Sequence
from typing import Any, Protocol

from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import Stroke

__all__ = ["Method"]


class Method(Protocol):
    """Made from `DescriptionSettings`. A description is one array, so a message can carry it."""

    def describe(self, stroke: Stroke) -> Array:
        """Describe a cleaned stroke, or raise `InputError` if the method cannot take it."""

    def stack(self, descriptions: Sequence[Array]) -> Any:
        """Lay templates out for `distances`."""

    def distances(self, description: Array, templates: Any) -> Array:
        """To each template: 0 for a copy, about 1 where one gesture becomes another."""
