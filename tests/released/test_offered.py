"""Every name that a release has offered still works. `llamacffi/_loader/bridges.py` mends it."""

import hashlib
import sys

import pytest

from llamacffi import _loader, params, raw
from llamacffi._loader import bridges
from tests.support import ROOT, future, run
from tools import models, offered
from tools.project import Project

# The first lines of the list, which release 0.1.0 offered, and their hash.
RELEASED = 3013, "6f3e986c58d80c8dfa16ec6bf54fdb66438620979c425203b79aa2ed5f895127"


def resolves(kind, path):
    tables = _loader.library().declarations.tables
    owner, _, name = path.rpartition(".")
    match kind:
        case "lib":  # some are declared and never exported
            return hasattr(raw.lib, name) or name in tables.PARAMETERS
        case "constant":
            return hasattr(raw.constants, name)
        case "member":
            return hasattr(getattr(raw.enums, owner, None), name)
        case "choice":
            return bridges.RENAMED.get(path, name) in tables.SHORT_NAMES.get(owner, ())
        case "field":
            return owner in tables.STRUCTS and name in params.from_c(params.to_c(owner))
    try:
        return bool(raw.ffi.typeof(f"{path} *"))
    except raw.ffi.error:
        return False


def unresolved():
    return [line for line in offered.read(Project(ROOT)) if not resolves(*line.split(" ", 1))]


def test_every_offered_name_is_kept_or_bridged():
    assert unresolved() == []


def test_the_list_only_grows():
    count, digest = RELEASED
    lines = offered.read(Project(ROOT))
    assert hashlib.sha256("\n".join(lines[:count]).encode()).hexdigest() == digest


@pytest.mark.real
def test_a_released_raw_program_runs_through_the_successors(tmp_path):
    program = ROOT / "tests" / "released" / "raw_program.py"
    model = models.converted(models.SMOLLM, "q8_0")
    command = (sys.executable, program, model, "The capital of Nepal is")
    later = future.without(tmp_path, *future.PLAIN_BATCHES)
    before, after = run(*command), run(*command, env={"LLAMACFFI_PREFIX": later})
    assert "Kathmandu" in before.stdout
    assert (after.stdout, after.returncode) == (before.stdout, 0), after.stderr
