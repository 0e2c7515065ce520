import sys

import pytest

from tests.compat.conftest import BUILDS, OLDEST_SAFE, installed
from tests.support import BUNDLED, ROOT, cli, future, output_of, run
from tools import models

pytestmark = pytest.mark.compat

# The project's own tests, less those that concern only the bundled build.
SAFE_LAYER = (
    "tests/test_params.py",
    "tests/chat/test_chat.py",
    "tests/chat/test_images.py",
    "tests/context",
    "tests/convert/test_quantize.py",
    "tests/core/test_lifetimes.py",
    "tests/grammar",
    "tests/model/test_embedding.py",
    "tests/model/test_embedding_jobs.py",
    "tests/model/test_lora.py",
    "tests/released/test_released.py",
    "tests/sampling",
)
ENGINE = (
    "tests/engine/test_any_load.py",
    "tests/engine/test_reuse.py",
    "tests/engine/test_spec_decode.py",
)
TIERS = {
    "tiny": ("quick", SAFE_LAYER),
    "tiny_engine": ("quick", ENGINE),
    "beyond_quick": ("(slow or real) and not soak", SAFE_LAYER + ENGINE),
}
LEFT_OUT = (
    "pointed_to_memory",  # it names fields that older builds have in other forms
    # These take minutes without AVX.
    *("sixteen_together", "turn_20"),
    *("pools_a_long_text", "real_models_finished", "batches_equal_one_by_one"),
)


@pytest.mark.sample
@pytest.mark.parametrize("build", BUILDS)
def test_the_raw_layer_generates_text(build):
    env, model = {"LLAMACFFI_PREFIX": installed(build)}, models.converted(models.SMOLLM, "q8_0")
    script = ROOT / "examples" / "simple_raw.py"
    result = run(sys.executable, script, model, "The capital of Nepal is", env=env)
    assert "Kathmandu" in result.stdout, result.stderr
    doctor = cli("doctor", env=env)
    assert (doctor.returncode, "safe layer: passed" in doctor.stdout) == (0, build >= OLDEST_SAFE)


@pytest.mark.sample
@pytest.mark.parametrize("build", BUILDS)
def test_the_safe_layer_says_when_a_build_is_too_old(build, tiny_path):
    result = cli("run", tiny_path, "a", env={"LLAMACFFI_PREFIX": installed(build)})
    expected = (1, True) if build < OLDEST_SAFE else (0, False)
    assert (result.returncode, "too old" in result.stderr) == expected


@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    ("build", "tier"),
    [
        pytest.param(build, tier, marks=[pytest.mark.sample] * (build in BUILDS and tier == "tiny"))
        for build in [*(b for b in BUILDS if b >= OLDEST_SAFE), "process_only"]
        for tier in TIERS
    ],
)
def test_the_safe_layer_passes_its_tests(build, tier, tmp_path):
    is_future = build == "process_only"
    prefix = future.without(tmp_path, *future.PLAIN_BATCHES) if is_future else installed(build)
    env = {"LLAMACFFI_PREFIX": prefix}
    command = (sys.executable, "-m", "pytest", "-q", "--tb=short", "--maxfail=5", "--durations=5")
    marks, files = TIERS[tier]
    wanted = ("-m", marks, "-k", f"not ({' or '.join(LEFT_OUT)})", *files)
    result = run(*command, *wanted, env=env, cwd=ROOT, timeout=3600)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.sample
@pytest.mark.parametrize("build", BUILDS)
def test_a_missing_feature_is_named(build):
    result = cli("rpc-serve", env={"LLAMACFFI_PREFIX": installed(build)}, timeout=60)
    assert (result.returncode, "cannot serve rpc" in result.stderr) == (1, True)


@pytest.mark.sample
def test_a_state_moves_between_builds(tiny_path, tmp_path):
    code = """
        import sys, llamacffi
        context = llamacffi.Model(sys.argv[1]).context()
        if sys.argv[3] == "restore":
            context.restore(sys.argv[2])
        print(context.generate([9] * 50, max_tokens=1).result().n_cached)
        context.save(sys.argv[2])
    """
    order = [installed(build) for build in BUILDS if build >= OLDEST_SAFE]
    assert output_of(code, tiny_path, tmp_path / "state", "start") == "0"
    for prefix in [*order, BUNDLED]:
        env = {"LLAMACFFI_PREFIX": prefix}
        assert output_of(code, tiny_path, tmp_path / "state", "restore", env=env) == "49"
