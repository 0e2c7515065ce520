"""The job behind embedding and reranking."""

import itertools

from llamacffi._engine.stream import Stream
from llamacffi._native.interop import Floats
from llamacffi._native.weights import Progress


class EmbedJob:
    """Fills the rows of `vectors` from `texts`, in order."""

    def __init__(self, texts: list[list[int]], vectors: Floats, n_threads: int) -> None:
        self.texts = texts
        self.n_threads = n_threads
        self.longest = max(map(len, texts), default=0)
        self.n_done = 0
        self.future: Stream[float, None] = Stream()  # the fraction done after each batch
        self._unfilled = vectors

    def consume(self, results: list[Floats]) -> None:
        """Take the rows of the next texts."""
        for rows in results:
            self._unfilled[: len(rows)] = rows
            self._unfilled = self._unfilled[len(rows) :]
        self.n_done += len(results)
        self.future.append(self.n_done / len(self.texts))
        if self.n_done == len(self.texts):
            self.future.resolve(None)

    def wait(self, progress: Progress | None) -> None:
        """`progress` is called on this thread, and cancels by raising."""
        feed = self.future
        try:
            for index in itertools.count():
                if progress:
                    feed.wait_for(index)
                if not progress or index == len(feed.items):
                    return feed.wait()
                progress(feed.items[index])
        finally:
            feed.cancel()
