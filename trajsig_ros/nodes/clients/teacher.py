"""A client of the teach service, for `trajsig teach --live`."""

from trajsig_ros import msg, srv
from trajsig_ros.nodes.clients.remote import Remote

_WAIT = 30.0  # seconds for the stroke; set by judgement


class Teacher(Remote):
    def library(self) -> str:
        """The running recognizer's `library` parameter."""
        return str(self.parameters_of("recognizer", ["library"])["library"])

    def find(self, label: str | None, quiet_after: float) -> tuple[msg.Trajectory, list[str]]:
        """The next stroke that is drawn, and the advice about it. Nothing is stored yet."""
        answer = self._teach(label, timeout=_WAIT, quiet_after=quiet_after, preview=True)
        return answer.stroke, list(answer.advice)

    def store(self, label: str | None, stroke: msg.Trajectory) -> None:
        self._teach(label, trajectory=stroke)

    def _teach(self, label: str | None, **fields: object) -> srv.Teach.Response:
        return self.call(srv.Teach, "teach", label=label or "", negative=label is None, **fields)
