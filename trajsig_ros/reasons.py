"""Why a stroke is refused: a code for programs, and a sentence for people."""

from enum import IntEnum

__all__ = ["Reason", "Refusal", "code_of"]


class Reason(IntEnum):
    """The numbers are the constants of msg/GestureResult.msg, and never change."""

    NONE = 0
    UNKNOWN = 1
    AMBIGUOUS = 2
    NEGATIVE = 3
    PARTIAL = 4
    VIEW = 5
    STILL = 6
    PACE = 7
    INVALID = 8
    EMPTY = 9
    METHOD = 10
    JUMP = 11
    LONG = 12
    CAMERA_MOVED = 13
    STALE = 14
    MUTED = 15
    TEACHING = 16
    DISABLED = 17
    ASLEEP = 18
    BUSY = 19
    NOT_IN_CONTROL = 20
    CONFLICT = 21
    BODY_MOVED = 22

    @property
    def word(self) -> str:
        return self._name_.lower()

    def because(self, cause: object) -> "Refusal":
        return Refusal(f"{self.word}: {cause}", self)


class Refusal(str):
    """The text of a `reason`, "<word>: <sentence>", which also knows its code."""

    code: Reason

    def __new__(cls, text: str, code: Reason = Reason.INVALID) -> "Refusal":
        refusal = super().__new__(cls, text)
        refusal.code = code
        return refusal


def code_of(reason: str) -> Reason:
    """Plain text can only have come from outside, as a client's own `fault`."""
    return getattr(reason, "code", Reason.INVALID) if reason else Reason.NONE
