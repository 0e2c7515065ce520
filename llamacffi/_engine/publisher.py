"""Hands each step's tokens to their readers."""

import math
import time
from collections.abc import Iterable

from llamacffi._engine import stream
from llamacffi._engine.jobs.generate import GenerateJob
from llamacffi._engine.jobs.job import Job
from llamacffi._engine.outputs import TokenLog
from llamacffi._engine.stats import Counters

# A reader takes the GIL and a core, so a fast stream is read a few tokens at a time. The first
# token and the end are never delayed.
_PACE = 0.02  # seconds


class Publisher:
    def __init__(self, counters: Counters) -> None:
        self._counters = counters
        self._pending: Iterable[Job] = ()
        self._unread: dict[TokenLog, None] = {}  # whose readers are yet to wake, oldest first
        self._last_time = 0.0

    def add(self, jobs: Iterable[Job]) -> None:
        """The jobs of a step. Those of the one before have been flushed."""
        self._pending = jobs

    def flush(self) -> None:
        """Detokenize, parse and log their tokens."""
        jobs = self._pending
        self._pending = ()
        with stream.waking_together():
            for job in jobs:
                if isinstance(job, GenerateJob):
                    self.flush_one(job)

    def flush_one(self, job: GenerateJob) -> None:
        try:
            count = job.flush()
            self._counters.generated += count
            if job.is_finished:
                job.publish_end()
            elif count:
                self._unread[job.log] = None
        except Exception as error:
            job.log.reject(error)

    def publish_now(self, job: GenerateJob) -> None:
        self.flush_one(job)
        job.log.wake_readers()

    def wake(self, *, may_delay: bool) -> None:
        """Wake the readers. `may_delay` says that this will be called again soon."""
        now = time.perf_counter()
        seconds = now - self._last_time
        self._last_time = now
        if not self._unread:
            return
        due = list(self._unread)
        if may_delay:
            # Wake only some at each step, so that their work fits within the step.
            quota = math.ceil(1.2 * len(due) * seconds / _PACE)
            firsts = [log for log in due if not log.woken_at]
            due = firsts + [log for log in due[:quota] if 0 < log.woken_at <= now - _PACE]
        with stream.waking_together():
            for log in due:
                del self._unread[log]
                log.woken_at = now
                log.wake_readers()
