"""Runs the cases of a test module in forks, each under a cap on memory and CPU time.

`python -m tests.limits.capped MODULE TABLE MODEL [SCALE]` prints a line of JSON for each case.
"""

import importlib
import json
import os
import resource
import sys
import time

import llamacffi
from tests.support import ROOT, run

_CPU_SECONDS, _ADDRESS_SPACE = 60, 4 << 30


def outcomes(module, table, model):
    """For each case: how it ended, and the megabytes and CPU seconds that the call added."""
    result = run(sys.executable, "-m", __name__, module, table, model, cwd=ROOT, timeout=850)
    assert result.returncode == 0, result.stderr
    return {name: rest for name, *rest in map(json.loads, result.stdout.splitlines())}


def _peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _attempt(model, make, call):
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE,) * 2)
    context, given = model.context(n_ctx=512, n_threads=1), make()
    before, began = _peak(), time.process_time()
    try:
        call(context, given)
        ending = "works"
    except Exception as error:
        ending = f"{type(error).__name__}: {error}"
    return ending[:300], round(_peak() - before), round(time.process_time() - began, 3)


def main(module, table, path):
    cases, model = getattr(importlib.import_module(module), table), llamacffi.Model(path)
    with model.context(n_threads=1) as context:  # so that no case pays for the imports
        context.chat([{"role": "user", "content": "a"}], regex="a").result()
    for name, (make, call, *_) in cases.items():
        if not (child := os.fork()):
            print(json.dumps([name, *_attempt(model, make, call)]), flush=True)
            os._exit(0)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            print(json.dumps([name, f"died with status {status}", 0, 0]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
