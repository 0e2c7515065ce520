"""Each contender is a process of its own, which times the requests that it reads from stdin."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

Request = dict[str, Any]


def serve(start: Callable[..., Callable[[Request], int]]) -> None:
    """`start(**settings)` gives a function that does a request and counts what it made."""
    run = start(**json.loads(sys.argv[1]))
    for line in sys.stdin:
        request, began = json.loads(line), time.perf_counter()
        count = run(request)
        print(time.perf_counter() - began, count, flush=True)
