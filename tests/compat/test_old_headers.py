"""The generator against upstream's real history."""

import pytest

from llamacffi_gen import emit, probe
from llamacffi_gen.headers import Headers
from llamacffi_gen.parse import parse
from tests.support import cli
from tools.history import RELEASES, headers_in

pytestmark = pytest.mark.compat


@pytest.mark.parametrize("release", RELEASES)
def test_history_binds_loads_and_agrees_with_the_compilers(release):
    api = parse(headers := Headers.find(headers_in(release)))
    modules = {}
    for name, text in emit.package(api, headers.digest()).items():
        if name.endswith((".py", ".pyi")):
            code = compile(text, name, "exec")
            if name.endswith(".py"):
                exec(code, modules.setdefault(name, {}))
    assert probe.disagreements(api, modules["abi.py"]["ffi"], headers) == []
    assert modules["tables.py"]["DEFAULTS"]["llama_context_params"] in api.functions
    # Until March 2024 this type was another on Arm.
    assert [reason for reason in api.refused.values() if "ggml_fp16_t" not in reason] == []


def test_history_has_a_deprecated_field():
    api = parse(Headers.find(headers_in("0.2.90")))
    assert "ggml_tensor.backend" in api.deprecations


def test_history_diff_names_f16_kv():
    """The change that broke hand-kept bindings in December 2023."""
    result = cli("diff", headers_in("0.2.20"), headers_in("0.2.24"))
    assert result.returncode == 1
    lines = result.stdout.splitlines()
    assert any("llama_context_params.f16_kv" in line and "removed" in line for line in lines)
    assert any("llama_context_params.offload_kqv" in line and "added" in line for line in lines)
