"""The tests on tiny models, and a real model, on other platforms and on a GPU."""

import functools
import re
import shutil
import sys

import pytest

from tests.platforms import machines
from tests.support import ROOT, succeed
from tools import conda, models

pytestmark = [pytest.mark.platform, pytest.mark.timeout(7200)]

# The tests that reach the native library. The rest are Python alone.
SUITE = (
    "tests/chat/test_chat.py tests/chat/test_images.py tests/cli tests/released/test_released.py",
    "tests/context tests/core tests/test_params.py tests/test_raw.py tests/test_system.py",
    "tests/engine/test_any_load.py tests/engine/test_spec_decode.py tests/engine/test_reuse.py",
    "tests/model tests/convert tests/hub "
    "tests/grammar/test_constraint.py tests/sampling/test_sampler.py",
)
SHORT = "tests/context/test_sizing.py tests/context/test_events.py tests/engine/test_overlap.py"
EMULATED = ["windows", "arm", "vulkan"]
PLATFORMS = [*EMULATED, pytest.param("gpu", marks=pytest.mark.gpu)]


@pytest.fixture(scope="session")
def machine_for(tmp_path_factory):
    @functools.cache
    def make(name):
        if name == "gpu":
            return machines.Machine([sys.executable])
        return getattr(machines, name)(tmp_path_factory.mktemp(name))

    return make


def assert_pass(machine, files):
    options = ("-q", "-rfEs", "--tb=short", "--show-capture=no", "-p", "no:cacheprovider")
    result = machine.python("-m", "pytest", "-m", "quick or everywhere", *options, *files.split())
    print(result.stdout)
    assert result.returncode == 0, result.stderr


def assert_has_gpu(machine):
    code = "from llamacffi._native import devices; print(len(devices.accelerators()))"
    result = machine.python("-c", code)
    assert result.stdout.strip() not in ("", "0"), f"there is no GPU. {result.stderr}"


@pytest.mark.parametrize("name", PLATFORMS)
def test_the_real_model_generates_and_python_exits(name, machine_for):
    machine, path = machine_for(name), models.converted(models.SMOLLM, "q8_0")
    code = f"""if True:
        import llamacffi
        context = llamacffi.Model({str(path)!r}).context(n_ctx=256)
        greedy = llamacffi.Sampler(temperature=0)
        print(context.generate("The capital of Nepal is", max_tokens=4, sampler=greedy).result())
        print(llamacffi.load().path, llamacffi.raw.lib.ggml_cpu_has_neon())
    """
    result = machine.python("-c", code)
    assert (result.returncode, "Kathmandu" in result.stdout) == (0, True), result.stderr
    if name in ("windows", "arm"):
        assert re.search(rf"site.llamacffi._bundled.* {int(name == 'arm')}$", result.stdout.strip())
    else:
        assert_has_gpu(machine)
    doctor = machine.python("-m", "llamacffi", "doctor")
    assert doctor.returncode == 0, doctor.stdout + doctor.stderr


@pytest.mark.parametrize("files", SUITE, ids=["chat", "context", "engine", "model"])
@pytest.mark.parametrize("name", PLATFORMS)
def test_the_tiny_models_pass(name, files, machine_for):
    assert_pass(machine_for(name), files)


@pytest.mark.sample
def test_a_short_run_on_vulkan(machine_for):
    assert_has_gpu(machine_for("vulkan"))
    assert_pass(machine_for("vulkan"), SHORT)


def test_the_wheel_uses_vulkan_only_with_a_gpu(tmp_path):
    succeed(sys.executable, "-m", "tools", "wheel", "--into", tmp_path, cwd=ROOT)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    path = models.converted(models.SMOLLM, "q8_0")
    mesa = conda.environment("lavapipe", "mesa-lavapipe=26")
    loader = {"LD_LIBRARY_PATH": conda.environment("vulkan-loader", "libvulkan-loader") / "lib"}
    driver = loader | {"VK_DRIVER_FILES": next(mesa.glob("share/vulkan/icd.d/*.json"))}
    code = f"""if True:
        import llamacffi
        context = llamacffi.Model({str(path)!r}).context(n_ctx=256)
        greedy = llamacffi.Sampler(temperature=0)
        print(context.generate("The capital of Nepal is", max_tokens=4, sampler=greedy).result())
        print("site" in llamacffi.load().path.parts, *llamacffi.load().devices)
    """
    as_a_gpu = {"GGML_VK_VISIBLE_DEVICES": 0, "GGML_VK_DISABLE_COOPMAT": 1}
    for env, devices in (
        ({}, "CPU"),
        (loader | {"VK_DRIVER_FILES": "absent"}, "CPU"),
        (driver, "CPU"),  # a software device
        (driver | as_a_gpu, "Vulkan0 CPU"),
    ):
        env = env | {"PYTHONPATH": tmp_path / "site", "XDG_RUNTIME_DIR": tmp_path}
        machine = machines.Machine([sys.executable], env, tmp_path)
        result = machine.python("-c", code)
        assert (result.stderr, "Kathmandu" in result.stdout) == ("", True)
        assert result.stdout.splitlines()[-1] == f"True {devices}"
        assert machine.python("-m", "llamacffi", "doctor").returncode == 0
