import pytest

from tests.support import ROOT, run
from tools import conda


@pytest.mark.compat
@pytest.mark.sample
def test_actionlint_finds_no_fault():
    actionlint = conda.environment("actionlint", "actionlint") / "bin" / "actionlint"
    result = run(actionlint, *ROOT.glob(".github/workflows/*.yml"), cwd=ROOT)
    assert (result.returncode, result.stdout) == (0, "")
