"""`Generation`, the user's handle on text that is being produced, and `as_completed`."""

import contextlib
import dataclasses
import functools
import math
import time
import weakref
from collections.abc import Generator, Iterable, Iterator
from typing import Any, Self

from llamacffi._api import views
from llamacffi._api.reader import Reader
from llamacffi._api.results import Event, Result
from llamacffi._engine.outputs import TokenLog
from llamacffi._engine.request import Prompt, Request
from llamacffi._engine.stream import Stream
from llamacffi._utils import checks


class Generation:
    """A text in the making. `for` and `async for` give its pieces, `result()` and `await` all.

    It runs whether or not anyone reads it, and iteration resumes where it left off. It is
    cancelled by `cancel()`, by leaving `with`, by Ctrl-C or a task's cancellation while waiting on
    it, and when it is collected.
    """

    def __init__(
        self,
        context: object,
        prompt: Prompt,
        request: Request,
        log: TokenLog,
        make_views: views.MakeViews,
    ) -> None:
        self._context = context  # kept alive
        self._prompt = prompt.tokens
        self._n_trimmed = prompt.n_trimmed
        self._log = log
        # Adapters and a draft model are needed only as long as the job.
        self._request = dataclasses.replace(request, adapters=None, draft=None, prediction=())
        self._views = make_views(self._request, prompt.tokens, log)
        self._pieces = Reader(log, self._views.pieces(), cancels=True)
        self._results: list[Result] = []  # the first, should threads race to make it
        # Weakly, because the traceback of a failure leads from the log back to this.
        weakref.finalize(self, _abort, weakref.ref(log)).atexit = False

    def __repr__(self) -> str:
        state = "finished" if self.done() else "running"
        return f"<{state} Generation of {len(self._log.items)} tokens>"

    @property
    def prompt_tokens(self) -> list[int]:
        """What the `Result`'s will be. This never waits."""
        return [max(token, -1) for token in self._prompt]

    def done(self) -> bool:
        """Whether it has finished, failed or been cancelled. This never waits."""
        return self._log.done

    def result(self, timeout: float | None = None) -> Result:
        """The `Result`, once there is one. Raises whatever made the generation fail.

        Raises:
            TimeoutError: `timeout` seconds have passed. The generation goes on.
        """
        deadline = _deadline(timeout)
        if not self._results:
            ending = self._log.wait(deadline)
            items = self._log.items
            contents = self._views.contents()
            prompt = Prompt(self.prompt_tokens, n_trimmed=self._n_trimmed)
            self._results.append(views.result(prompt, self._request, items, ending, contents))
        return self._results[0]

    def events(self) -> Reader[Event]:
        """The output as `Event`s, for `for` and `async for`.

        Each call gives a reader of its own, from the start. Interrupting or cancelling a wait on
        it leaves the generation running.
        """
        return Reader(self._log, self._views.events(), cancels=False, keeps=self)

    def cancel(self) -> None:
        """End now, keeping the text so far. Does nothing to a finished generation."""
        self._log.cancel()

    def __await__(self) -> Generator[Any, None, Result]:
        return self._await().__await__()

    async def _await(self) -> Result:
        await self._log.await_done()  # this frame keeps the generation alive
        return self.result()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        return next(self._pieces)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        return await anext(self._pieces)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.cancel()


def _abort(reference: "weakref.ref[TokenLog]") -> None:
    log = reference()
    if log is not None:
        log.abort()


def as_completed(
    generations: Iterable[Generation], timeout: float | None = None
) -> Iterator[Generation]:
    """Each of `generations` once, as it finishes, fails or is cancelled. It cancels none.

    Raises:
        TimeoutError: Some have not finished `timeout` seconds after this call.
    """
    # A lone Generation would iterate over its text.
    if isinstance(generations, Iterable) and not isinstance(generations, Generation):
        given = list(generations)
        if all(isinstance(item, Generation) for item in given):
            return _as_completed(dict(enumerate(dict.fromkeys(given))), _deadline(timeout))
    message = "as_completed() needs a list of what generate() and chat() return"
    raise checks.at("generations", TypeError(message))


def _as_completed(pending: dict[int, Generation], deadline: float) -> Iterator[Generation]:
    finished = Stream[int, None]()  # of numbers, which keep no generation alive
    total = len(pending)
    with contextlib.ExitStack() as stack:
        for number in pending:
            log = pending[number]._log  # noqa: SLF001
            stack.callback(log.when_done(functools.partial(finished.append, number)))
        for index in range(total):
            try:
                number = finished.item(index, deadline)
            except TimeoutError:
                raise TimeoutError(f"{len(pending)} of {total} have not finished") from None
            yield pending.pop(number)


def _deadline(timeout: float | None) -> float:
    if timeout is None:
        return math.inf
    return time.monotonic() + checks.real("timeout", timeout, -math.inf, math.inf)
