"""A scheduler on a fake memory, which fails a test if a token is ever given a wrong history."""

import itertools
from dataclasses import dataclass, field, replace
from types import SimpleNamespace

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache import checkpoints
from llamacffi._engine.kv_cache.prefix_cache import PrefixCache
from llamacffi._engine.kv_cache.swap_policy import SwapPolicy
from llamacffi._engine.scheduler.scheduler import Scheduler
from llamacffi._engine.scheduler.step import Batch, RunnerOutput
from llamacffi._engine.spec_decode.planner import DraftPlanner, Rollback
from llamacffi._engine.spec_decode.speculator import Speculator
from llamacffi._native.context import Status
from llamacffi._native.step_costs import StepCosts
from llamacffi._utils.future import Future

KINDS = ("attention", "split", "window", "hybrid", "recurrent")
WINDOW = 16
CELL_BYTES, STATE_BYTES = 100, 1000
FREE = StepCosts(0, 0.001)
END = 0  # the token that ends a turn


@dataclass(frozen=True)
class State:
    cells: tuple = ()  # (identity, history) for each position, where there is attention
    history: tuple = ()  # what the partial state has seen, as (adapters, token)
    first: int = 0  # the oldest position that the sliding window still has


@dataclass
class Saved:
    state: State
    size: int

    def __len__(self):
        return self.size


class FakeMemory:
    """As unforgiving as llama.cpp may be: a sliding window forgets at once."""

    def __init__(self, kind, n_sequences, n_cells):
        self.n_sequences = n_sequences
        self.n_rollback_states = 0
        self.can_roll_back = kind not in ("hybrid", "recurrent")
        self.needs_checkpoints = kind not in ("attention", "split")
        self.has_cells = kind != "recurrent"
        self.shares_cells = kind in ("attention", "window")
        self.n_cells = n_cells if kind not in ("split", "recurrent") else None
        self._window = WINDOW if kind == "window" else 0
        self._states = [State()] * n_sequences
        self._identities = itertools.count()

    def earliest(self, sequence, length):
        first = self._states[sequence].first
        return (first and first + WINDOW - 1) if self.can_roll_back else length

    def earliest_saved(self, length):
        return length if not self.can_roll_back or 0 < self._window <= length else 0

    def trim(self, sequence, length):
        state = self._states[sequence]
        assert self.can_roll_back or length >= len(state.history)
        self._states[sequence] = State(state.cells[:length], state.history[:length], state.first)
        return True

    def clear(self, sequence):
        self._states[sequence] = State()

    def share(self, source, target, length):
        assert self.shares_cells
        self._states[target] = self._states[source]
        self.trim(target, length)

    def unpin(self, sequence, length):
        return True

    def size(self, sequence, *, partial=False):
        cells = 0 if partial else CELL_BYTES * len(self._states[sequence].cells)
        return cells + STATE_BYTES * self.needs_checkpoints

    def save(self, sequence, *, partial=False):
        return Saved(self._states[sequence], self.size(sequence, partial=partial))

    def load(self, sequence, data, *, partial=False):
        cells = tuple((next(self._identities), history) for _, history in data.state.cells)
        state = replace(data.state, cells=self._states[sequence].cells if partial else cells)
        return self._commit({sequence: state})

    def spoil(self, sequence):
        """What an aborted call leaves."""
        if not self.can_roll_back:
            self._states[sequence] = replace(self._states[sequence], history=("spoilt",))

    def decode(self, step):
        changes = {}
        for job, run in step.chunks.items():
            state, key = self._states[run.sequence], job.adapters.key
            history = tuple((key, token) for token in [*job.tokens[: run.position], *run.tokens])
            hashes = list(itertools.accumulate(history, lambda *pair: hash(pair), initial=0))[1:]
            assert state.history == history[: run.position]
            assert state.first <= max(0, run.position - WINDOW + 1)
            if self.has_cells:
                assert [cell for _, cell in state.cells] == hashes[: run.position]
            new = [(next(self._identities), h) for h in hashes[run.position :] if self.has_cells]
            kept_from = run.position if job in step.drafts else len(history)
            first = max(state.first, kept_from - WINDOW + 1) if self._window else 0
            changes[run.sequence] = State((*state.cells, *new), history, first)
        return self._commit(changes)

    def _commit(self, changes):
        states = [changes.get(index, state) for index, state in enumerate(self._states)]
        if self.n_cells and len({cell for s in states for cell in s.cells}) > self.n_cells:
            return False
        self._states = states
        return True


class Say(Job):
    """A generation whose reply is dictated."""

    def __init__(self, name, prompt, reply, adapters=()):
        super().__init__(list(prompt), Future())
        self.name, self.reply = name, list(reply)
        self.adapters = SimpleNamespace(key=adapters)
        turn_ends = [at for at, token in enumerate(prompt, 1) if token == END]
        self.checkpoints_at = checkpoints.of_prompt(len(prompt), turn_ends)

    def begin(self):
        self.n_cached = self.n_resumed

    def max_draft_tokens(self):
        return len(self.reply) - 1

    def sample(self, draft):
        """What the runner does with its rows."""
        self.is_decoding, length = True, len(self.tokens)
        for drafted in [*draft, None]:
            self.tokens.append(self.reply.pop(0))
            if self.tokens[-1] != drafted:
                break
        self.first_output = len(self.tokens) - 1
        if not self.reply:
            self.future.resolve(self.n_cached)
        return self.tokens[length:]


def fail(job, error):
    job.future.reject(error)


@dataclass
class Bench:
    kind: str = "attention"
    n_slots: int = 4
    n_cells: int = 100_000
    budget: int = 10**9
    capacity: int = 512
    is_on_gpu: bool = False
    costs: StepCosts = FREE
    steps: list = field(default_factory=list)  # for each, the tokens of each job by its name

    def __post_init__(self):
        self.kv_cache = FakeMemory(self.kind, self.n_slots, self.n_cells)
        self.cache = PrefixCache(self.kv_cache, self.budget, SwapPolicy(is_on_gpu=self.is_on_gpu))
        self.scheduler = Scheduler(self.cache, self.capacity, fail, is_on_gpu=self.is_on_gpu)
        rollback = Rollback() if self.cache.can_undo else Rollback(0)
        self.speculator = Speculator(DraftPlanner(self.costs, rollback), fail)

    @property
    def evaluated(self):
        return self.scheduler.counters.evaluated

    def start(self, name, prompt, reply=(1,), proposer=None, **options):
        job = Say(name, prompt, reply, **options)
        self.speculator.add(job, [proposer] if proposer else [])
        self.scheduler.add(job)
        return job

    def step(self, *, abort=False):
        if not (step := self.scheduler.schedule()):
            return False
        assert isinstance(step, Batch)
        if step.draftable:
            self.scheduler.add_drafts(step, self.speculator.propose(step))
        assert len({job.adapters.key for job in step.chunks}) == 1
        assert 0 < sum(len(run.tokens) for run in step.chunks.values()) <= self.capacity
        if abort:
            for run in step.chunks.values():
                self.kv_cache.spoil(run.sequence)
            output = RunnerOutput(Status.ABORTED)
        elif self.kv_cache.decode(step):
            sampling = [job for job, run in step.chunks.items() if run.n_outputs and job.is_active]
            tokens = {job: job.sample(step.drafts.get(job, [])) for job in sampling}
            output = RunnerOutput(Status.OK, tokens)
            self.speculator.observe(step, output)
            self.steps.append({job.name: len(run.tokens) for job, run in step.chunks.items()})
        else:
            output = RunnerOutput(Status.FULL)
        self.scheduler.update(step, output)
        assert sum(entry.size for entry in self.cache.host) == self.cache.host.n_bytes
        assert self.cache.host.n_bytes <= self.budget
        return True

    def finish(self):
        for _ in range(10_000):
            if not self.step():
                assert len(self.scheduler.queue) == 0
                return
        raise AssertionError("the scheduler does not finish")

    def ask(self, prompt, reply=(1,), **options):
        """Run one job alone, and give the number of its tokens that were cached."""
        job = self.start("alone", prompt, reply, **options)
        self.finish()
        return job.future.wait()


def text(name, length):
    """Tokens that have nothing in common with those of another name."""
    return [1000 * ord(name) + index for index in range(length)]
