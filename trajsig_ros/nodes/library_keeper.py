"""Keep a running recogniser in step with its library file, without holding up the stream."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future as Job
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rclpy.task import Future

from trajsig_ros.datasets.libraries import (
    BUILT_IN,
    existing_library_file,
    library_file,
    open_library,
)
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.pipeline.model import LibraryModel, is_extension
from trajsig_ros.recognition.library import Library, LibraryFile

T = TypeVar("T")
Change = Callable[[LibraryFile], object]


class LibraryKeeper:
    """One worker thread does all reading and writing; the node's thread takes up the results.

    A library that is missing or damaged is reported, and the gestures known so far are kept.
    """

    def __init__(self, node: StageNode) -> None:
        self._node = node
        self._name = node.config.library.library
        self._problem = ""
        self._flat: LibraryModel | None = None  # the built-in gestures for one camera
        if self._name in BUILT_IN:
            self._flat, self.model = (self._prepared(open_library(self._name, d)) for d in (2, 3))
            return
        self._file = library_file(self._name)
        self._version = self._file.version()
        self._loaded = Library()  # the worker's own record of where `model` will be
        try:
            self._loaded = self._load()
        except InputError as error:
            self._problem = str(error)
        self.model = self._prepared(self._loaded)
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._jobs: deque[tuple[Job[Library | LibraryModel], Future | None]] = deque()
        self._finished = node.create_guard_condition(self._take_up)
        node.periodic_tasks.append(self._poll)

    def model_for(self, dimension: int) -> LibraryModel:
        return self._flat if self._flat and dimension == 2 else self.model

    def require_writable(self) -> None:
        if self._node.config.library.read_only:
            raise InputError("this recognizer is read-only")
        library_file(self._name)

    def set_sensitivity(self, sensitivity: float) -> None:
        for model in filter(None, (self.model, self._flat)):
            model.recognizer.sensitivity = sensitivity

    async def change(self, change: Callable[[LibraryFile], T]) -> T:
        """Return what the change returns, once it is on disk and in use."""
        self.require_writable()
        done, answers = Future(executor=self._node.executor), []
        self._submit(lambda file: answers.append(change(file)), done)
        if problem := await done:
            raise InputError(problem)
        return answers[0]

    def _poll(self) -> None:
        self._node.warn("library", self._problem)
        if not self._jobs and self._file.version() != self._version:
            self._submit(None, None)

    def _submit(self, change: Change | None, done: Future | None) -> None:
        job = self._worker.submit(self._work, change)
        self._jobs.append((job, done))
        job.add_done_callback(lambda _: self._finished.trigger())

    def _work(self, change: Change | None) -> Library | LibraryModel:
        if change:
            if self._loaded.examples and not self._file.exists():  # it was removed meanwhile
                self._file.add(self._loaded.examples, self._loaded.axes)
            change(self._file)
        self._version = self._file.version()
        library = self._load()
        ready = library if is_extension(library, self._loaded) else self._prepared(library)
        self._loaded = library
        return ready

    def _take_up(self) -> None:
        while self._jobs and self._jobs[0][0].done():
            job, done = self._jobs.popleft()
            error = job.exception()
            if error is None:
                self._use(job.result())
            if done is not None:
                done.set_result(str(error or ""))
            elif error is not None:
                self._problem = str(error)

    def _use(self, ready: Library | LibraryModel) -> None:
        self._problem = ""
        if isinstance(ready, LibraryModel):
            ready.succeed(self.model)
            self.model = ready
            self.set_sensitivity(self._node.config.recognition.sensitivity)
        else:
            self.model.extend_to(ready)
        self._node.get_logger().info(f"the library has {len(self.model.library.counts())} gestures")

    def _load(self) -> Library:
        if not self._file.exists():
            existing_library_file(self._name)  # raises, and says how to make one
        return self._file.load()

    def _prepared(self, library: Library) -> LibraryModel:
        return LibraryModel(library, self._node.config).prepare()
