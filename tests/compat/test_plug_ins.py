"""A flat folder whose backends are plug-ins, as in upstream's release archives."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.loader.conftest import edit, load
from tests.support import BUNDLED, SOURCE, cli, compile_library, run

pytestmark = pytest.mark.compat


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The bundled libllama, on a ggml that is built for the purpose."""
    work, folder = tmp_path_factory.mktemp("work"), tmp_path_factory.mktemp("archive")
    tools = Path(sys.executable).parent
    flags = ["-DGGML_BACKEND_DL=ON", "-DGGML_NATIVE=OFF", "-DGGML_RPC=ON", "-DGGML_RPC_RDMA=OFF"]
    flags += ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON"]
    flags += ["-DLLAMA_BUILD_COMMON=OFF", "-DLLAMA_BUILD_APP=OFF"]
    for arguments in (
        ("-S", SOURCE, "-B", work, "-GNinja", f"-DCMAKE_MAKE_PROGRAM={tools / 'ninja'}", *flags),
        ("--build", work, "--target", "ggml", "ggml-cpu", "ggml-rpc"),
    ):
        result = run(tools / "cmake", *arguments, timeout=800)
        assert result.returncode == 0, result.stdout + result.stderr
    for file in (*work.glob("bin/libggml*"), *BUNDLED.glob("lib/lib[lm]*")):
        shutil.copy(file, folder, follow_symlinks=False)
    return folder


def test_plug_ins_load_with_no_headers_and_are_checked(archive, tiny_path, tmp_path):
    assert "'provenance': 'proven'" in load(archive)
    result = cli("run", tiny_path, "a", "-n", "2", env={"LLAMACFFI_PREFIX": archive})
    assert result.returncode == 0, result.stderr

    headers = shutil.copytree(BUNDLED / "include", tmp_path / "include")
    edit(headers / "llama.h", "#define LLAMA_H", "#define LLAMA_H // so that nothing is proven")
    assert "probed only" in load(archive, LLAMACFFI_HEADERS=headers)
    edit(headers / "ggml-rpc.h", "ggml_backend_is_rpc(", "ggml_is_rpc(")
    assert "not exported: ggml_is_rpc" in load(archive, LLAMACFFI_HEADERS=headers)


def test_a_gpu_plug_in_without_its_driver_is_a_fault(archive, tmp_path):
    folder = shutil.copytree(archive, tmp_path / "cuda", symlinks=True)
    driver = compile_library("void cu(void) {}", tmp_path / "x.so", "-Wl,-soname,libcuda.so.999")
    source = "void cu(void); void f(void) { cu(); }"
    compile_library(source, folder / "libggml-cuda.so", "-xnone", driver)
    result = cli("doctor", env={"LLAMACFFI_PREFIX": folder})
    assert result.returncode == 1
    assert all(part in result.stdout for part in ("NVIDIA's driver", "libcuda.so.999"))
