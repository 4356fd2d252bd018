"""The recognizer's teach, forget and list_gestures services."""

import time
from collections.abc import Callable

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from trajsig_ros import msg, srv
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.library_keeper import LibraryKeeper
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.pipeline.events import CutStroke
from trajsig_ros.pipeline.recognition import Recognition
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.library.format import checked_label
from trajsig_ros.sources.stamps import began_before

_HOLD = Reason.TEACHING.because("an example is being recorded")
_DEFAULT_WAIT, _LONGEST_WAIT = 30.0, 600.0  # seconds


class Teaching:
    """The callbacks are coroutines, so the stream runs on while they wait for a hand or a disk."""

    def __init__(
        self,
        node: StageNode,
        keeper: LibraryKeeper,
        recognition: Recognition,
        stroke_from: Callable[[msg.Trajectory], CutStroke],
    ) -> None:
        self._node, self._keeper = node, keeper
        self._recognition, self._stroke_from = recognition, stroke_from
        self._wanted: Future | None = None
        self._asked_at = 0  # on the stream's clock
        self._hold_until = 0.0
        group = ReentrantCallbackGroup()
        node.create_service(srv.Teach, "teach", self._teach, callback_group=group)
        node.create_service(srv.Forget, "forget", self._forget, callback_group=group)
        node.create_service(srv.ListGestures, "list_gestures", self._list)
        node.chores.append(self._release_when_due)

    def takes(self, stroke: CutStroke) -> bool:
        """Whether the stroke is the example that a teach call is waiting for."""
        if self._wanted is None or began_before(stroke.stamp, self._asked_at):
            return False
        self._answer(stroke)
        return True

    async def _teach(
        self, request: srv.Teach.Request, response: srv.Teach.Response
    ) -> srv.Teach.Response:
        try:
            self._keeper.require_writable()
            label = None if request.negative else checked_label(request.label)
            given = request.trajectory
            stroke = self._stroke_from(given) if given.points else await self._drawn(request)
            example, axes, advice = self._keeper.taught.lesson(label, stroke)
            await self._keeper.change(lambda file: file.add([example], axes))
        except InputError as error:
            return srv.Teach.Response(success=False, message=str(error))
        taught = f"an example of {label!r}" if label else "a negative example"
        return srv.Teach.Response(success=True, message=f"stored {taught}", advice=advice)

    async def _drawn(self, request: srv.Teach.Request) -> CutStroke:
        if self._wanted is not None:
            raise InputError("another teach call is already waiting for a stroke")
        if not all(0 <= wait <= _LONGEST_WAIT for wait in (request.timeout, request.quiet_after)):
            raise InputError(f"timeout and quiet_after must be 0 to {_LONGEST_WAIT:g} seconds")
        wait = request.timeout or _DEFAULT_WAIT
        self._wanted, self._asked_at = Future(executor=self._node.executor), self._recognition.stamp
        self._hold_until = time.monotonic() + wait
        self._recognition.hold(_HOLD, True)
        stroke: CutStroke | None = await self._wanted
        if stroke is None:
            raise InputError(f"no stroke was drawn within {wait:g} s; is the marker being tracked?")
        self._hold_until = time.monotonic() + request.quiet_after
        self._release_when_due()
        return stroke

    def _answer(self, stroke: CutStroke | None) -> None:
        wanted, self._wanted = self._wanted, None
        if wanted is not None:
            wanted.set_result(stroke)

    def _release_when_due(self) -> None:
        if time.monotonic() >= self._hold_until:
            self._answer(None)
            self._recognition.hold(_HOLD, False)

    async def _forget(
        self, request: srv.Forget.Request, response: srv.Forget.Response
    ) -> srv.Forget.Response:
        try:
            await self._keeper.change(lambda file: file.forget(request.label))
        except InputError as error:
            return srv.Forget.Response(success=False, message=str(error))
        return srv.Forget.Response(success=True, message=f"forgot {request.label!r}")

    def _list(
        self, request: srv.ListGestures.Request, response: srv.ListGestures.Response
    ) -> srv.ListGestures.Response:
        taught = self._recognition.in_use()
        counts = taught.library.counts()
        return srv.ListGestures.Response(
            labels=list(counts),
            examples=list(counts.values()),
            negative_examples=len(taught.library.examples) - sum(counts.values()),
            view=[float(x) for x in taught.recognizer.view.ravel()],
        )
