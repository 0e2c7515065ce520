"""The queue: which jobs have a slot, and which wait for one."""

from collections import deque
from collections.abc import Callable

from llamacffi._engine.jobs.job import Job, JobStatus
from llamacffi._engine.kv_cache.entries import Prefix, Slot, common_prefix, packed
from llamacffi._engine.kv_cache.matching import reusable
from llamacffi._engine.kv_cache.prefix_cache import PrefixCache
from llamacffi._engine.scheduler.admission import Order
from llamacffi._engine.stats import Counters
from llamacffi._utils.errors import ContextFullError

_WORTH_FOLLOWING = 16  # tokens of prefix for which a job waits while another evaluates them
# Where a prefix cannot be kept, all its followers are placed again for each job that starts.
_MOST_FOLLOWERS = 16


class Queue:
    """The waiting and running jobs.

    They start as `Order` says, except that one whose prefix a running job is still evaluating (a
    follower) waits for that.
    """

    def __init__(
        self, cache: PrefixCache, counters: Counters, fail: Callable[[Job, BaseException], None]
    ) -> None:
        self.running: list[Job] = []  # oldest first
        self.waiting: deque[Job] = deque()
        # Jobs that wait until a running one has evaluated this much of their prompt.
        self.followers: dict[tuple[Job, int], list[Job]] = {}
        self._cache = cache
        self._counters = counters
        self._fail = fail
        self._order = Order()
        self._is_crowded = False  # the cells ran out: admit nothing until a job ends

    def __len__(self) -> int:
        return len(self.running) + len(self.waiting) + sum(map(len, self.followers.values()))

    def add(self, job: Job) -> None:
        # A Sequence has its slot already, so it does not queue behind jobs that wait for one.
        (self.waiting.appendleft if job.pinned_slot else self.waiting.append)(job)

    def refresh(self) -> None:
        """Let go of the jobs that have ended, and start those that can."""
        for job in [job for job in self.running if not job.is_active]:
            self._stop(job)
            self._is_crowded = False
        if self.followers:
            self._wake_followers()
        while self.waiting:
            has_room = len(self.running) < len(self._cache.slots) and not self._is_crowded
            index = self._order.next(self.waiting) if has_room else 0
            job = self.waiting[index]
            try:
                if job.is_active and not self._place(job):
                    return
            except Exception as error:
                self._fail(job, error)
            del self.waiting[index]
            if index:
                self.waiting[0].n_passed += 1

    def make_room(self) -> None:
        """Evict an idle prefix, or else preempt the newest job, or else give up on it."""
        cache = self._cache
        if cache.evict(n_served=1):
            return
        movable = [job for job in self.running if not job.pinned_slot]
        if movable and len(self.running) > 1:
            self._stop(movable[-1])
            movable[-1].status = JobStatus.PREEMPTED
            self.waiting.appendleft(movable[-1])
            self._is_crowded = True
            return
        newest = self.running[-1]
        held = sum(len(slot.tokens) for slot in cache.slots if slot is not newest.slot)
        message = f"{len(newest.tokens)} tokens do not fit: open Sequences hold {held} of the "
        self._fail(newest, ContextFullError(f"{message}context's {cache.kv_cache.n_cells}"))
        cache.truncate(newest.slot, newest.n_resumed)

    def drain(self) -> list[Job]:
        """Take out the jobs that have no slot, and give them with those that have."""
        following = [job for jobs in self.followers.values() for job in jobs]
        jobs = [*self.running, *self.waiting, *following]
        self.waiting.clear()
        self.followers.clear()
        return jobs

    def _stop(self, job: Job) -> None:
        self.running.remove(job)
        self._cache.release(job.slot)
        if job.private and not job.is_active:
            self._cache.discard(job.slot)

    def _wake_followers(self) -> None:
        for leader, position in reversed(list(self.followers)):
            if leader not in self.running or len(leader.slot.tokens) >= position:
                self.waiting.extendleft(reversed(self.followers.pop((leader, position))))

    def _place(self, job: Job) -> bool:
        """Start `job` or make it a follower, and say whether that could be done."""
        cache = self._cache
        if job.pinned_slot:  # busy if its Sequence was closed under it
            return not job.pinned_slot.busy and self._start(job)
        if all(slot.busy or slot.reserved for slot in cache.slots):
            check_has_slots(cache.slots)
            return False
        if not self.running:
            job.n_shared = 0
            return self._start(job)
        if self._is_crowded:
            return False
        prefix = self._prefix(job)
        (leader, shared) = self._closest(job)
        match = cache.lookup(prefix.cut(job.first_output), job.checkpoints_at)
        is_worth = shared - match.length >= min(_WORTH_FOLLOWING, max(job.first_output, 1))
        if leader and is_worth and len(leader.slot.tokens) < shared:
            if len(self.followers.get((leader, shared), ())) >= _MOST_FOLLOWERS:
                return False
            if (leader, shared) not in self.followers:
                cache.pause_at(leader.slot, shared)
            self.followers.setdefault((leader, shared), []).append(job)
            return True
        is_shared = cache.kv_cache.shares_cells and isinstance(match.source, Slot)
        job.n_shared = min(shared, match.length) if is_shared else 0
        needed = sum(len(other.tokens) - other.n_shared for other in (*self.running, job))
        n_cells = cache.kv_cache.n_cells
        return (n_cells is None or needed < n_cells) and self._start(job, prefix)

    def _closest(self, job: Job) -> tuple[Job | None, int]:
        """The running job that has most of the tokens that `job` could reuse, and how many."""
        wanted = job.tokens[: job.first_output]
        offers = (
            (other, reusable(other.slot, common_prefix(other.tokens, wanted), job.checkpoints_at))
            for other in self.running
            if other.scope == job.scope
        )
        return max(offers, key=lambda o: (o[1], len(o[0].slot.tokens)), default=(None, 0))

    def _start(self, job: Job, prefix: Prefix | None = None) -> bool:
        slot = job.pinned_slot
        if slot and (slot.scope, len(slot.tokens)) == (job.scope, job.n_held):
            self._cache.occupy(slot, job.checkpoints_at)
        else:
            whole = prefix or self._prefix(job)
            may_wait = bool(self.running) and not job.pinned_slot
            slot = self._cache.acquire(
                whole,
                job.first_output,
                job.checkpoints_at,
                pinned_slot=job.pinned_slot,
                may_wait=may_wait,
            )
        if not slot:
            self._is_crowded = True
            return False
        is_new = job.status is JobStatus.WAITING
        job.status = JobStatus.RUNNING
        job.slot = slot
        job.n_resumed = len(slot.tokens)
        self.running.append(job)
        if not job.pinned_slot:
            self._order.started(job)
        if is_new:
            self._counters.reused += 0 if job.pinned_slot else job.n_resumed
            job.begin()
        if job.future.done:
            self._stop(job)
        return True

    @staticmethod
    def _prefix(job: Job) -> Prefix:
        return Prefix(job.scope, packed(job.tokens))


def check_has_slots(slots: list[Slot]) -> None:
    if all(slot.reserved for slot in slots):
        raise ContextFullError(
            f"open Sequences hold all {len(slots)} of the context's slots: close one, or raise "
            "n_seq_max"
        )
