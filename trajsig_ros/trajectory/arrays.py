"""The array type that the core passes around, and the decorator for its compiled kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

from trajsig_ros.trajectory.kernel_cache import cached_njit

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

# Everything that lets loops vectorise, but not "nnan" or "ninf": kernels rely on infinity.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def kernel(function: F) -> F:
    """Compile `function` on first use and keep the machine code on disk."""
    return cast(F, cached_njit(function, nogil=True, error_model="numpy", fastmath=_FAST_MATH))
