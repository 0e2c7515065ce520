"""Which GPU backend a build gets, on machines that are made of files."""

import sys

import pytest

from tests.support import cli
from tools import backends

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the machines are Linux ones")

NVIDIA = {"bin/nvidia-smi": "echo NVIDIA H100"}
NVCC = {"usr/local/cuda/bin/nvcc": ""}
GLSLC = {"bin/glslc": ""}
INTEL = {"dev/dri/renderD128": "", "sys/class/drm/renderD128/device/vendor": "0x8086\n"}
AMD = INTEL | {"sys/class/drm/renderD128/device/vendor": "0x1002\n", "dev/kfd": ""}
ROCM = {"opt/rocm/bin/hipconfig": "echo /rocm$1"}


def make_machine(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"#!/bin/sh\n{text}\n" if "bin/" in name else text)
        (root / name).chmod(0o755)
    return str(root / "bin")


@pytest.mark.parametrize(
    ("files", "asked", "flag", "said"),
    [
        (NVIDIA | NVCC | GLSLC, "-DGGML_OPENMP=OFF", "-DGGML_CUDA=ON", "CUDA, for NVIDIA H100"),
        (NVIDIA | GLSLC, "", "-DGGML_VULKAN=ON", "Vulkan, for NVIDIA H100"),
        (NVIDIA, "", None, "install NVIDIA's CUDA toolkit"),
        (AMD | ROCM | NVCC, "", "-DCMAKE_HIP_COMPILER=/rocm--hipclangpath/clang", "with HIP"),
        (INTEL | GLSLC | ROCM, "", "-DGGML_VULKAN=ON", "an Intel GPU"),
        (NVCC | GLSLC | ROCM, "", None, None),
        ({"bin/nvidia-smi": "exit 9"} | NVCC, "", None, None),
        (NVIDIA | NVCC, "-DGGML_CUDA=OFF", None, None),
        (NVIDIA | NVCC, "-DGGML_VULKAN:BOOL=ON", None, None),
    ],
)
def test_the_choice(files, asked, flag, said, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", make_machine(tmp_path, files))
    for name in ("CUDA_PATH", "CUDA_HOME", "ROCM_PATH", "VULKAN_SDK"):
        monkeypatch.delenv(name, raising=False)
    backend = backends.detect(asked, tmp_path)
    if said is None:
        assert backend is None
    else:
        assert said in backend.reason
        assert flag in backend.flags if flag else not backend.flags


def test_a_toolkit_that_does_not_work_leaves_a_build_for_the_cpu(checkout, tmp_path, monkeypatch):
    checkout.make("fetch")
    with (checkout.source / "CMakeLists.txt").open("a") as file:
        file.write("if(GGML_CUDA)\nenable_language(CUDA)\nendif()\n")
    monkeypatch.setenv("PATH", make_machine(tmp_path, NVIDIA | {"bin/nvcc": "exit 1"}), ":")
    said = checkout.make("build", CMAKE_ARGS="")
    assert said.index("building with CUDA") < said.index("so this one is for the CPU")
    assert (checkout.bundled / "lib" / "libllama.so").exists()


def test_doctor_names_a_gpu_that_is_unused(tmp_path):
    result = cli("doctor", env={"PATH": make_machine(tmp_path, NVIDIA)})
    if "CUDA0" not in result.stdout:
        assert "NVIDIA H100, which this build cannot use" in result.stdout
        assert "CMAKE_ARGS=-DGGML_CUDA=ON pip install" in result.stdout
    assert result.returncode == 0
