"""The methods by name. A new one is a module, a line here and a choice of `method`."""

from importlib import import_module
from typing import NamedTuple

from trajsig_ros.descriptors.method import Method
from trajsig_ros.settings.description import DescriptionSettings


class _Implementation(NamedTuple):
    module: str
    default: str  # the class of each form
    literal: str
    shaped_by: tuple[str, ...]  # the settings that change its descriptions


_METHODS = {
    "aligned": _Implementation("aligned", "Aligned", "Aligned", ()),
    "signature": _Implementation(
        "signature_method", "Signature", "LiteralSignature", ("form", "signature_matching")
    ),
    "curvature_tree": _Implementation(
        "tree_method", "Tree", "LiteralTree", ("form", "tree_depth", "tree_basis")
    ),
    "fourier": _Implementation("fourier", "Fourier", "LiteralFourier", ("form",)),
}


def method_from(settings: DescriptionSettings) -> Method:
    """The chosen method. Only its own module is imported."""
    entry = _METHODS[settings.method]
    module = import_module(f"trajsig_ros.descriptors.{entry.module}")
    name = entry.literal if settings.form == "literal" else entry.default
    method: Method = getattr(module, name)(settings)
    return method


def identity(settings: DescriptionSettings) -> str:
    """A text such as "signature form=literal", which differs if descriptions are not comparable."""
    shaping = (f"{name}={getattr(settings, name)}" for name in _METHODS[settings.method].shaped_by)
    return " ".join([settings.method, *shaping])
