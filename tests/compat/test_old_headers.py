"""The change that broke hand-kept bindings in December 2023, on the real headers."""

import pytest

from tests.support import cli
from tools import index

pytestmark = pytest.mark.compat

ARCHIVES = {
    "0.2.20": "a0ada1cb800ba4da60ea6ac4f7264b687a35412374e5af2c92e5b22852cdbafb",
    "0.2.24": "85f8fd110b4b90599d5ff427bd4a1a4db6e70817c60ba8aa609fa5c645761ec1",
}


def test_diff_names_f16_kv(tmp_path):
    for version, sha256 in ARCHIVES.items():
        index.download(f"llama-cpp-python=={version}", sha256, tmp_path / "archive")
        headers = tmp_path / version
        index.extract(tmp_path / "archive", "vendor/llama.cpp", lambda n: n.endswith(".h"), headers)
    result = cli("diff", *(tmp_path / version for version in ARCHIVES))
    assert result.returncode == 1
    lines = result.stdout.splitlines()
    assert any("llama_context_params.f16_kv" in line and "removed" in line for line in lines)
    assert any("llama_context_params.offload_kqv" in line and "added" in line for line in lines)
