"""`python -m benchmarks.beside_server MODEL`: real replies from both servers at their defaults."""

import inspect
import json
import sys
import textwrap
import time
import urllib.request
from typing import Any

from benchmarks import loads, upstream
from llamacffi._utils import system

_LISTING = [f"src/{name}/handlers/{name}_events.py" for name in ("billing", "orders", "search")]
_TASKS = {
    "Editing a function": "Rename `text` to `source` in this function. Give all of it, and no "
    f"other words.\n\n```python\n{inspect.getsource(textwrap.indent)}```",
    "A step of an agent": f"`ls` gave:\n{chr(10).join(_LISTING)}\n\nRead each file, with a line "
    'for each like {"name": "read_file", "arguments": {"path": "README.md", "encoding": "utf-8"}}',
    "Prose": "Write a paragraph on why rivers bend.",
}


def _rate(port: int, task: str) -> float:
    """Tokens a second, after the first."""
    body = {
        "messages": [{"role": "user", "content": task}],
        "chat_template_kwargs": {"enable_thinking": False},
        "stream_options": {"include_usage": True},
    } | {"temperature": 0, "max_tokens": 160, "stream": True}
    url, headers = (
        f"http://127.0.0.1:{port}/v1/chat/completions",
        {"Content-Type": "application/json"},
    )
    arrivals: list[tuple[float, Any]] = []
    with urllib.request.urlopen(
        urllib.request.Request(url, json.dumps(body).encode(), headers)
    ) as lines:
        for line in lines:
            if line.startswith(b"data: {"):
                arrivals.append((time.perf_counter(), json.loads(line[6:])))
    first = next(at for at, chunk in arrivals if chunk["choices"][0]["delta"].get("content"))
    end, last = arrivals[-1]
    return float((last["usage"]["completion_tokens"] - 1) / (end - first))


def main() -> None:
    (_, path), threads = sys.argv, system.default_threads()
    ours: list[object] = [sys.executable, "-m", "llamacffi", "serve", path, "--n-ctx", 4096]
    theirs = [upstream.program("llama-server"), "--model", path, "-c", 4096, "--threads", threads]
    print("| Task | llamacffi, tokens/s | llama-server | Ratio |\n|---|---|---|---|")
    with loads.serving(ours) as own, loads.serving(theirs) as other:
        for name, task in _TASKS.items():
            rate, rival = _rate(own, task), _rate(other, task)
            print(f"| {name} | {rate:.1f} | {rival:.1f} | {rate / rival:.2f} |", flush=True)


if __name__ == "__main__":
    main()
