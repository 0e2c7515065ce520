"""The job behind embedding and reranking."""

import itertools

from llamacffi._engine.stream import Stream
from llamacffi._interop import Floats
from llamacffi._native.model import Progress


class EmbedJob:
    """Fills the rows of `vectors` from `n_texts` texts, in order, as they are tokenized."""

    def __init__(self, n_texts: int, vectors: Floats, n_threads: int) -> None:
        self.texts: list[list[int]] = []
        self.n_threads = n_threads
        self.longest = 0
        self.n_done = 0
        self.future: Stream[float, None] = Stream()  # the fraction done after each batch
        self._n_texts = n_texts
        self._unfilled = vectors

    def extend(self, texts: list[list[int]]) -> None:
        self.texts += texts
        self.longest = max(self.longest, *map(len, texts))

    def consume(self, results: list[Floats]) -> None:
        """Take the rows of the next texts."""
        for rows in results:
            self._unfilled[: len(rows)] = rows
            self._unfilled = self._unfilled[len(rows) :]
        self.n_done += len(results)
        self.future.append(self.n_done / self._n_texts)
        if self.n_done == self._n_texts:
            self.future.resolve(None)

    def wait(self, progress: Progress | None) -> None:
        """`progress` is called on this thread, and cancels by raising."""
        stream = self.future
        for index in itertools.count():
            if progress:
                stream.wait_for(index)
            if not progress or index == len(stream.items):
                break
            progress(stream.items[index])
        stream.wait()
