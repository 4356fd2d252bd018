"""The recognizer's teach, correct, forget and list_gestures services."""

import time
from collections.abc import Callable

import numpy as np
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from trajsig_ros import msg, srv
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.library_keeper import LibraryKeeper
from trajsig_ros.nodes.support.messages import trajectory_message
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.pipeline.events import CutStroke
from trajsig_ros.pipeline.gate import TEACHING
from trajsig_ros.pipeline.recognition import Recognition
from trajsig_ros.pipeline.session import TrackSession
from trajsig_ros.pipeline.teaching import Demonstration, advice_on, stroke_given
from trajsig_ros.recognition.library import Example
from trajsig_ros.recognition.library.format import checked_label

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
        self._wanted: tuple[Demonstration, Future] | None = None
        self._hold_until = 0.0
        self._corrected: dict[int, str | None] = {}  # this run's corrections in order, by result
        group = ReentrantCallbackGroup()
        node.serve(srv.Teach, "teach", self._teach, callback_group=group)
        node.serve(srv.Correct, "correct", self._correct, callback_group=group)
        node.serve(srv.Forget, "forget", self._forget, callback_group=group)
        node.serve(srv.ListGestures, "list_gestures", self._list)
        node.periodic_tasks.append(self._release_when_due)

    def watch(self, session: TrackSession | None, ended: bool) -> None:
        """Look for the example that a teach call is waiting for."""
        if self._wanted and session and (stroke := self._wanted[0].stroke_in(session, ended)):
            last = session.latest
            view = None if last.view is None else np.eye(3)  # it has been turned already
            self._answer(CutStroke(last.stamp, last.frame, stroke, stroke, view))

    async def _teach(
        self, request: srv.Teach.Request, response: srv.Teach.Response
    ) -> srv.Teach.Response:
        try:
            self._keeper.require_writable()
            label = None if request.negative else checked_label(request.label)
            if request.trajectory.points:
                cut = self._stroke_from(request.trajectory)
            else:
                cut = await self._shown(label, request)
            example = Example(label, stroke_given(self._keeper.model, cut), cut.frame)
            advice = advice_on(example, self._keeper.model)
            if not request.preview:
                await self._store(example, "source" if cut.view is None else "optical")
        except InputError as error:
            return srv.Teach.Response(success=False, message=str(error))
        said = f"{'found' if request.preview else 'stored'} {_named(label)}"
        stroke = trajectory_message(cut)
        return srv.Teach.Response(success=True, message=said, advice=advice, stroke=stroke)

    async def _store(self, example: Example, axes_if_first: str) -> None:
        library = self._keeper.model.library
        axes = library.axes if library.examples else axes_if_first
        await self._keeper.change(lambda file: file.add([example], axes))

    async def _shown(self, label: str | None, request: srv.Teach.Request) -> CutStroke:
        if self._wanted is not None:
            raise InputError("another teach call is already waiting for a stroke")
        if not all(0 <= wait <= _LONGEST_WAIT for wait in (request.timeout, request.quiet_after)):
            raise InputError(f"timeout and quiet_after must be 0 to {_LONGEST_WAIT:g} seconds")
        wait, stamp = request.timeout or _DEFAULT_WAIT, self._recognition.stamp
        demonstration, found = Demonstration(label, stamp), Future(executor=self._node.executor)
        self._wanted, self._hold_until = (demonstration, found), time.monotonic() + wait
        self._recognition.gate.hold(TEACHING, True, stamp)
        stroke: CutStroke | None = await found
        if stroke is None:
            cause = "is the marker or hand being tracked?"
            if demonstration.saw_rise_or_drop:
                cause = "the arm only rose or dropped, which needs 'up' or 'down' in its label"
            raise InputError(f"no stroke was drawn within {wait:g} s; {cause}")
        self._hold_until = time.monotonic() + request.quiet_after
        self._release_when_due()
        return stroke

    def _answer(self, stroke: CutStroke | None) -> None:
        wanted, self._wanted = self._wanted, None
        if wanted is not None:
            wanted[1].set_result(stroke)

    def _release_when_due(self) -> None:
        if time.monotonic() >= self._hold_until:
            self._answer(None)
            self._recognition.gate.hold(TEACHING, False, self._recognition.stamp)

    async def _correct(
        self, request: srv.Correct.Request, response: srv.Correct.Response
    ) -> srv.Correct.Response:
        try:
            self._keeper.require_writable()
            said = await (self._undo() if request.undo else self._add_correction(request))
        except InputError as error:
            return srv.Correct.Response(success=False, message=str(error))
        return srv.Correct.Response(success=True, message=said)

    async def _add_correction(self, request: srv.Correct.Request) -> str:
        model, result = self._keeper.model, self._recognition.result(request.id)
        label = None if request.none else checked_label(request.label)
        if label is not None:
            model.require_label(label)
        if result.id in self._corrected:
            raise InputError(f"result {result.id} is corrected already: undo that first")
        assert result.stroke is not None
        example = Example(label, result.stroke, result.frame, correction=True)
        advice, disputed = advice_on(example, model), set(model.recognizer.model.disputed)
        self._corrected[result.id] = label
        try:
            await self._store(example, model.library.axes)
        except InputError:
            del self._corrected[result.id]
            raise
        for _, rival in self._keeper.model.recognizer.model.disputed.keys() - disputed:
            advice = [f"It is more like {rival!r}, so it counts once a second correction agrees."]
        was = repr(result.label) if result.label else f"refused as {result.reason_code.word}"
        return " ".join([f"result {result.id}, which was {was}, is now {_named(label)}.", *advice])

    async def _undo(self) -> str:
        undone = await self._keeper.change(lambda file: file.forget_correction())
        if self._corrected:
            self._corrected.popitem()
        return f"took back {_named(undone.label)}"

    async def _forget(
        self, request: srv.Forget.Request, response: srv.Forget.Response
    ) -> srv.Forget.Response:
        try:
            if request.label and request.label == self._node.config.gate.wake_gesture:
                raise InputError(f"{request.label!r} is the wake gesture: set another one first")
            await self._keeper.change(lambda file: file.forget(request.label))
        except InputError as error:
            return srv.Forget.Response(success=False, message=str(error))
        return srv.Forget.Response(success=True, message=f"forgot {request.label!r}")

    def _list(
        self, request: srv.ListGestures.Request, response: srv.ListGestures.Response
    ) -> srv.ListGestures.Response:
        model = self._recognition.in_use()
        counts = model.library.counts()
        return srv.ListGestures.Response(
            labels=list(counts),
            examples=list(counts.values()),
            negative_examples=len(model.library.examples) - sum(counts.values()),
            view=[float(x) for x in model.recognizer.view.ravel()],
        )


def _named(label: str | None) -> str:
    return f"an example of {label!r}" if label else "a negative example"
