"""The figures that are not races: start-up, memory, growth and cancellation."""

import compileall
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

from benchmarks import programs, races, texts
from benchmarks.contenders import Request
from benchmarks.programs import Entry
from benchmarks.races import CTYPES, LOOP, OURS, SERVER
from benchmarks.timing import Spread
from llamacffi import Model

Row = tuple[str, str]


def _output(python: str, code: str) -> str:
    return subprocess.check_output([python, "-c", code], env=programs.environment(), text=True)


def start_up() -> Iterator[Row]:
    # As an install does. Without byte code, each start would compile the package.
    compileall.compile_dir(programs.ROOT / "llamacffi", rx=re.compile("_bundled"), quiet=1)
    statements = {
        OURS: (OURS, "import llamacffi; llamacffi.load()"),
        f"{OURS} with Model": (OURS, "from llamacffi import Model, load; load()"),
        CTYPES: (CTYPES, "import llama_cpp"),
    }
    timer = "import numpy, time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"
    times: dict[str, list[float]] = {label: [] for label in statements}
    for _ in range(21):
        for label, (program, statement) in statements.items():
            seconds = _output(programs.python_for(program), timer.format(statement))
            times[label].append(1000 * float(seconds))
    for label, values in times.items():
        yield f"Import and load after numpy, {label}", f"{Spread.of(values):.0f} ms"


def memory() -> Iterator[Row]:
    status = _output(sys.executable, "import numpy; print(open('/proc/self/status').read())")
    yield "Peak memory, Python with numpy", f"{programs.peak_megabytes(status):.0f} MB"
    for program in (LOOP, OURS, CTYPES, SERVER):
        with programs.started(Entry(program, settings={"n_ctx": 2048}), races.smollm()) as process:
            process.time(races.one_stream(0))
            yield f"Peak memory of one stream, {program}", f"{process.peak_megabytes():.0f} MB"


def growth() -> Iterator[Row]:
    """On a tiny model, so that our own costs are not hidden behind the model's."""
    from tests.support import tiny

    small = tiny.write(programs.OUTPUT / "tiny.gguf", n_ctx=16384)

    def jobs(count: int) -> Request:
        return races.generating([tiny_prompt(index) for index in range(count)], 16)

    def tiny_prompt(index: int) -> list[int]:
        return [5 + byte for byte in f"{index:05}"[::-1].encode()]

    def stream(count: int) -> Request:
        return races.generating([tiny_prompt(count)], count)

    def embeddings(count: int) -> Request:
        return {"texts": texts.sentences(0, count)}

    one_thread = {"threads": 1}
    cases: list[tuple[str, int, Callable[[int], Request], Entry]] = [
        ("jobs", 1000, jobs, Entry(OURS, settings=one_thread)),
        ("texts", 500, embeddings, Entry(OURS, settings={"embedding": True})),
        ("tokens in a stream", 1000, stream, Entry(OURS, settings=one_thread)),
        ("tokens in the C loop", 1000, stream, Entry(LOOP, "", one_thread | {"n_ctx": 16384})),
    ]
    for name, count, request, entry in cases:
        figures = []
        with programs.started(entry, races.minilm() if name == "texts" else small) as process:
            for size in (count, 10 * count):
                seconds = statistics.median(process.time(request(size))[0] for _ in range(3))
                figures.append(f"{seconds:.2f} s, {process.peak_megabytes():.0f} MB")
        yield f"{count:,} and {10 * count:,} {name}", " and ".join(figures)


def cancellation() -> Iterator[Row]:
    """`cancel()` itself returns at once, so this times until the worker is free again."""
    delays = []
    with Model(races.smollm()) as model, model.context() as context:
        for number in range(21):
            with context.generate(texts.long(number, 1024)):
                time.sleep(0.1 + number / 50)
                began = time.perf_counter()
            context.sequence().close()
            delays.append(1000 * (time.perf_counter() - began))
    yield (
        "Cancelling inside a long prompt",
        f"{Spread.of(delays):.1f} ms, at most {max(delays):.1f}",
    )
