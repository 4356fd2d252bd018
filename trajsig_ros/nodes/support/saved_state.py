"""What was changed in a running node, kept on disk so that a respawned one starts the same."""

import contextlib
import hashlib
import json
import os

from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.storage import replace_whole, user_folder

RUN_VARIABLE = "TRAJSIG_RUN"  # a launch file gives its nodes one value for as long as it lasts


class SavedState:
    """It is restored only to a node of the same name and run, started with the same values."""

    def __init__(self, node: StageNode, started_with: object) -> None:
        self._node, self._run = node, os.environ.get(RUN_VARIABLE, "")
        self._start = json.dumps([self._run, started_with])
        name = f"{node.context.get_domain_id()}{node.get_fully_qualified_name()}"
        self._path = user_folder() / f"state/{hashlib.sha256(name.encode()).hexdigest()[:16]}.json"

    def load(self) -> dict[str, object]:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            saved = json.loads(self._path.read_bytes())
            if saved["start"] == self._start:
                return dict(saved["values"])
        self.clear()
        return {}

    def save(self, values: dict[str, object]) -> None:
        try:
            replace_whole(self._path, json.dumps({"start": self._start, "values": values}).encode())
        except InputError as error:
            self._node.warn("state", f"this change will not outlast a restart: {error}")

    def close(self) -> None:
        """A node that was asked to end starts afresh next time, unless launch respawns it."""
        if not self._run:
            self.clear()

    def clear(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()
