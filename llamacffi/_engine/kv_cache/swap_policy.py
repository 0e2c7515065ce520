"""Whether copying a prefix through host memory is cheaper than evaluating it again."""

_COPIES_PER_TOKEN = 128  # on a CPU, evaluating one token costs at least as much as copying so many
_TELLING = 256  # tokens, below which a time is mostly overhead


class SwapPolicy:
    """A GPU may evaluate a prompt faster than the host can take its state, so there it is timed."""

    def __init__(self, *, is_on_gpu: bool = False) -> None:
        self._is_on_gpu = is_on_gpu
        self._prefill = _Rate()
        self._copy = _Rate()

    def record_prefill(self, n_tokens: int, seconds: float) -> None:
        self._prefill.record(n_tokens, seconds)

    def record_copy(self, n_tokens: int, seconds: float) -> None:
        self._copy.record(n_tokens, seconds)

    def cost(self, n_tokens: int) -> float:
        """The cost of copying so many tokens, as a number of tokens evaluated."""
        return n_tokens / _COPIES_PER_TOKEN

    def allows(self, *, others_wait: bool) -> bool:
        """Whether to swap a prefix out now. On a GPU, a copy takes as long as many steps."""
        if not self._is_on_gpu:
            return True
        copy = self._copy.seconds
        prefill = self._prefill.seconds
        is_dear = copy is not None and prefill is not None and 2 * copy > prefill  # out and back
        return not (others_wait or is_dear)


class _Rate:
    def __init__(self) -> None:
        self._seconds = 0.0
        self._n_tokens = 0

    def record(self, n_tokens: int, seconds: float) -> None:
        self._seconds += seconds
        self._n_tokens += n_tokens

    @property
    def seconds(self) -> float | None:
        """The average seconds for each token."""
        return self._seconds / self._n_tokens if self._n_tokens >= _TELLING else None
