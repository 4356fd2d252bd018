"""Replace a file whole or not at all, one writer at a time.

The draft beside the file is also the lock. The kernel frees a killed writer's lock, the next writer
takes over its draft, and a finished write leaves nothing behind for git to see.
"""

import fcntl
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from trajsig_ros.errors import InputError

# Set by judgement:
_PATIENCE = 60.0  # seconds to wait for another writer; far longer than the largest library takes
_POLL = 0.005  # seconds between tries for the lock


def user_folder() -> Path:
    """Where the user's own library, the kept tracks and the nodes' saved state are."""
    return Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser() / "trajsig"


def replace_whole(path: Path, content: bytes) -> None:
    with replacing(path) as write:
        write([content])


@contextmanager
def replacing(path: Path) -> Iterator[Callable[[Iterable[bytes]], None]]:
    """Keep other writers out, and yield a function that durably replaces the file, once."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{target.name}.draft")
    with _named(path):
        # Renaming needs only the folder's permission, and would override the file's, as root does.
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise InputError(f"{path} is read-only")
        _make_folder(target.parent)
        descriptor = _locked(draft)

    def write(lines: Iterable[bytes]) -> None:
        with _named(path):
            os.ftruncate(descriptor, 0)
            _copy_access(target, descriptor)
            with os.fdopen(descriptor, "wb", buffering=1 << 20, closefd=False) as file:
                file.writelines(lines)
            os.fsync(descriptor)
            draft.replace(target)
        _sync(target.parent)

    try:
        yield write
    finally:
        if _still_at(draft, descriptor):
            draft.unlink()
        os.close(descriptor)


@contextmanager
def _named(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}, which is unchanged: {error}") from error


def _locked(draft: Path) -> int:
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(_POLL)
        else:
            # Its last holder may have renamed or removed it since it was opened.
            if _still_at(draft, descriptor):
                return descriptor
        os.close(descriptor)
    raise TimeoutError(f"another program has been writing it for {_PATIENCE:g} s")


def _still_at(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except FileNotFoundError:
        return False


def _copy_access(target: Path, descriptor: int) -> None:
    if not target.exists():
        return
    old = target.stat()
    # Only root may give a file away, only members may set a group, and FAT keeps none of this.
    with suppress(PermissionError):
        os.fchown(descriptor, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
    with suppress(PermissionError):
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def _make_folder(folder: Path) -> None:
    if not folder.exists():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync(folder.parent)


def _sync(folder: Path) -> None:
    """A new name outlasts a power cut only once its folder is on the disk."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
