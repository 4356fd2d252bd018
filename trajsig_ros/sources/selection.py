"""Choose what to follow among the named points of a message or a file.

Without the `point` setting, one point stands for itself, 21 landmarks are a hand, and a body is
followed by both wrists. Anything else is refused, since a guess could follow an elbow.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from trajsig_ros.errors import InputError

# MediaPipe's HandLandmark, in its order.
HAND_LANDMARKS = (
    *("wrist", "thumb_cmc", "thumb_mcp", "thumb_ip", "thumb_tip"),
    *(
        f"{finger}_{joint}"
        for finger in ("index_finger", "middle_finger", "ring_finger", "pinky")
        for joint in ("mcp", "pip", "dip", "tip")
    ),
)

_HAND_BEGINS = ("wrist", *["thumb"] * 4, *["index"] * 4, *["middle"] * 4)
_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
_PARTS = {"wrist", "hand", "shoulder", "elbow"}
_MOST_LISTED = 60  # names in an error: enough for a full-body marker set; set by judgement


class Target(NamedTuple):
    """One thing to follow, as indices into the names."""

    track: str  # the same for as long as it is the same thing
    joints: tuple[int, ...]  # one point, or a hand's 21
    shoulders: tuple[int, int] | None = None  # left, right
    marker: int = 0  # 1 for the second point of a two-handed gesture


@lru_cache(maxsize=256)
def targets_among(names: tuple[str, ...], point: str, two_hands: bool = False) -> list[Target]:
    """Empty if `point` names none of them. A name may begin with its owner's, as in `ann:wrist`."""
    if not point:
        return _default_targets(names, two_hands)
    wanted = [point] if point in names else [part.strip() for part in point.split(",")]
    if len(wanted) > 2:
        raise InputError(f"point names one point, or two for both hands, not {point!r}")
    found = [_indices_of(one, names) for one in wanted]
    if len(wanted) == 2 and any(len(indices) > 1 for indices in found):
        raise InputError(f"several points answer to {point!r}: give two of {listed(names)}")
    return [
        Target(names[i] if len(wanted) == 1 else "", (i,), _shoulders(names, i), marker)
        for marker, indices in enumerate(found)
        for i in indices
    ]


def numbered_names(count: int) -> tuple[str, ...]:
    """Names for unnamed points. A multiple of 21 is that many hands."""
    size = len(HAND_LANDMARKS)
    if count > size and not count % size:
        return tuple(f"{i // size}:{i % size}" for i in range(count))
    return tuple(map(str, range(count)))


def listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
    return ", ".join(names[:_MOST_LISTED]) + more


def no_such_point(point: str, names: Iterable[str]) -> InputError:
    return InputError(f"no point is called {point!r}: --point takes one of {listed(names)}")


def _default_targets(names: tuple[str, ...], two_hands: bool) -> list[Target]:
    if len(names) < 2:
        return [Target(name, (0,)) for name in names]
    if targets := _hands(names) or _wrists(names, two_hands):
        return targets
    if two_hands and len(names) == 2:
        return [Target("", (i,), marker=i) for i in range(2)]
    raise InputError(f"it has {len(names)} points: choose with --point among {listed(names)}")


def _hands(names: Sequence[str]) -> list[Target]:
    """Landmarks in MediaPipe's order, or all of one owner's if they have its names or numbers."""
    size, lower = len(HAND_LANDMARKS), [name.lower() for name in names]
    in_order = [
        Target(names[i], tuple(range(i, i + size)))
        for i in range(len(names) - size + 1)
        if all(part in name for part, name in zip(_HAND_BEGINS, lower[i:], strict=False))
    ]
    if in_order:
        return in_order
    owned: dict[str, dict[str, int]] = {}
    for i, name in enumerate(names):
        owner, _, own = name.rpartition(":")
        owned.setdefault(owner, {})[own.lower()] = i
    numberings = ([str(n + first) for n in range(size)] for first in (0, 1))
    orders = [HAND_LANDMARKS, *numberings]
    return [
        Target(owner, tuple(joints[name] for name in order))
        for owner, joints in owned.items()
        for order in orders
        if joints.keys() == set(order)
    ]


def _wrists(names: tuple[str, ...], two_hands: bool) -> list[Target]:
    joints, targets = _body_joints(names), []
    for (body, side, part), i in joints.items():
        followed = part == "wrist" or (part == "hand" and (body, side, "wrist") not in joints)
        if followed and (shoulders := _shoulders(names, i)):
            track, marker = (body, int(side == "right")) if two_hands else (f"{body} {side}", 0)
            targets.append(Target(track, (i,), shoulders, marker))
    return targets


def _indices_of(wanted: str, names: Sequence[str]) -> list[int]:
    """By the whole name; else without its owner, in any spelling; else by its place from 0."""
    if wanted in names:
        return [names.index(wanted)]
    words = sorted(_words(wanted))
    own = [name.rpartition(":")[2] for name in names]
    if found := [i for i, name in enumerate(own) if sorted(_words(name)) == words]:
        return found
    if (joint := _joint_of(wanted)) and not joint[0]:
        return [i for i, name in enumerate(names) if (_joint_of(name) or ())[1:] == joint[1:]]
    number = int(wanted) if wanted.isdecimal() else None
    landmark = HAND_LANDMARKS.index(wanted.lower()) if wanted.lower() in HAND_LANDMARKS else number
    if landmark is not None and landmark < len(HAND_LANDMARKS) and (hands := _hands(names)):
        return [hand.joints[landmark] for hand in hands]
    if number is None or any(map(str.isdecimal, own)):  # then it is a name, and is absent
        return []
    owned: dict[str, list[int]] = {}
    for i, name in enumerate(names):
        owned.setdefault(name.rpartition(":")[0], []).append(i)
    return [indices[number] for indices in owned.values() if number < len(indices)]


def _shoulders(names: tuple[str, ...], index: int) -> tuple[int, int] | None:
    joint, joints = _joint_of(names[index]), _body_joints(names)
    if joint is None or joint[2] == "shoulder":
        return None
    left, right = (joints.get((joint[0], side, "shoulder")) for side in ("left", "right"))
    return None if left is None or right is None else (left, right)


@lru_cache(maxsize=8)
def _body_joints(names: tuple[str, ...]) -> dict[tuple[str, str, str], int]:
    return {joint: i for i, name in enumerate(names) if (joint := _joint_of(name))}


@lru_cache(maxsize=4096)
def _joint_of(name: str) -> tuple[str, str, str] | None:
    """The body, side and part in a name such as `r_wrist_ab12c`, `2:WRIST_RIGHT` or `RWrist`."""
    words = _words(name)
    side = next((word for word in words if word in _SIDES.values()), None)
    part = next((word for word in words if word in _PARTS), None)
    if side is None or part is None or "link" in words:  # a link is a robot's
        return None
    words.remove(side)
    words.remove(part)
    return " ".join(words), side, part


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[LR])(?=[A-Z][a-z])", " ", normalize("NFKC", name))
    return [_SIDES.get(word, word) for word in re.findall(r"[^\W_]+", spaced.lower())]
