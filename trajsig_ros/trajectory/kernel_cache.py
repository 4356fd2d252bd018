"""Keep the kernels' machine code on disk, also where the install and HOME are read-only.

Numba writes to NUMBA_CACHE_DIR, else beside the code, else to the user's cache folder. For each
function it keeps one index, MODULE.FUNCTION-LINE.nbi, and one .nbc file for each signature.
"""

import contextlib
import functools
import os
import stat
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.extending import is_jitted


def cached_njit(function: Callable[..., Any], **options: Any) -> Any:
    """`numba.njit(cache=True)`, which compiles in memory if no folder at all can be written."""
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # none of Numba's folders can be written
        folder = _private_temporary_folder()
        if folder is None:
            return numba.njit(**options)(function)
        config: Any = numba.config
        before, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            compiled = numba.njit(cache=True, **options)(function)
        finally:
            config.CACHE_DIR = before
    if is_jitted(compiled):  # it is not under NUMBA_DISABLE_JIT
        _refresh(Path(str(compiled.stats.cache_path)), _file_of(function), _callee_files(function))
    return compiled


@functools.cache
def _private_temporary_folder() -> Path | None:
    """The same for all of a user's processes. Numba runs what it finds, so no other may own it."""
    try:
        folder = Path(tempfile.gettempdir(), f"trajsig-kernels-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return None
    private = stat.S_ISDIR(found.st_mode) and stat.S_IMODE(found.st_mode) == 0o700
    return folder if private and found.st_uid == os.getuid() else None


@functools.cache
def _refresh(cache: Path, source: Path, callees: frozenset[Path]) -> None:
    """Link to what `trajsig prepare` left beside the code, and drop what is out of date.

    A kernel's machine code holds that of the kernels that it calls, but Numba watches only its
    own file. After an upgrade it would go on running the old code of the others.
    """
    indexes = f"{source.stem}.*.nbi"
    for index in (source.parent / "__pycache__").glob(indexes):
        if not (cache / index.name).exists():
            for prepared in (*index.parent.glob(f"{index.stem}.*.nbc"), index):
                with contextlib.suppress(OSError):  # another node was quicker
                    (cache / prepared.name).symlink_to(prepared)
    changed = max((path.stat().st_mtime for path in callees), default=0)
    for index in cache.glob(indexes):
        with contextlib.suppress(OSError):
            if index.stat().st_mtime < changed < time.time():  # a robot's clock may be unset
                index.unlink()


@functools.cache
def _callee_files(function: Callable[..., Any]) -> frozenset[Path]:
    """The other files whose kernels this function's file has imported, and theirs in turn."""
    kernels = [one.py_func for one in function.__globals__.values() if is_jitted(one)]
    others = [one for one in kernels if one.__globals__ is not function.__globals__]
    return frozenset(map(_file_of, others)).union(*map(_callee_files, others))


def _file_of(function: Callable[..., Any]) -> Path:
    return Path(function.__code__.co_filename).absolute()
