import json
import shutil
import sys

import pytest

from tests.loader.conftest import LOAD, edit, load
from tests.support import BUNDLED, SOURCE, cli, compile_library, output_of, run


def replace_llama(prefix, source, *flags):
    (file,) = (prefix / "lib").glob("libllama.*")
    return compile_library(source, file, *flags)


def test_an_absent_library_lists_each_path_tried(tmp_path):
    said = load(tmp_path)
    assert said.startswith("LibraryError no llama.cpp library")
    assert all(f"{tmp_path}/{folder}/libllama.so: absent" in said for folder in ("lib", "lib64"))


def test_a_build_folder_is_refused_with_the_install_command(prefix):
    (prefix / "CMakeCache.txt").touch()
    assert f"cmake --install {prefix}" in load(prefix)


def test_damaged_headers(prefix):
    edit(prefix / "include" / "llama.h", "uint32_t n_ctx;", "uint32_t n_ctx : 3;")
    assert "llama_context_params.n_ctx: bit-fields" in load(prefix)
    header = prefix / "include" / "llama.h"
    whole = header.read_text()
    for text in (whole[: len(whole) // 2], "", "<html>Not found</html>", "\0" * 100):
        header.write_text(text)
        said = load(prefix)
        assert said.startswith("LibraryError cannot bind the headers")
        assert all(part in said for part in ("llama.h", "LLAMACFFI_HEADERS"))


@pytest.mark.soak
def test_a_struct_that_cannot_be_bound_leaves_the_rest_usable(prefix, tiny_path):
    edit(prefix / "include" / "llama.h", "uint32_t n_ctx;", "uint32_t n_ctx : 32;")
    code = """
        import llamacffi, sys
        print(llamacffi.raw.lib.llama_max_devices() > 0)
        lib = llamacffi.raw.lib
        for use in (lambda: lib.llama_init_from_model, lambda: llamacffi.Model(sys.argv[1])):
            try:
                use()
            except (AttributeError, llamacffi.LibraryError) as error:
                print(error)
    """
    said = output_of(code, tiny_path, env={"LLAMACFFI_PREFIX": prefix})
    assert said.startswith("True\nllama_init_from_model could not be bound: llama.h:")
    assert "llama_context_params.n_ctx: bit-fields" in said


def test_a_32_bit_process_is_refused_the_committed_declarations():
    code = f"\n    import numpy, sys; sys.maxsize = 2**31 - 1{LOAD}"
    assert "this one is 32-bit" in output_of(code, env={"LLAMACFFI_PREFIX": None})


def test_a_file_that_is_no_library_is_present_but_unloadable(prefix):
    next((prefix / "lib").glob("libllama.*")).write_text("not a library")
    said = load(prefix)
    assert "present but unloadable" in said
    assert "libggml-base.so.1: loaded" in said


def test_an_old_cxx_runtime_is_named(prefix, tmp_path):
    (tmp_path / "versions").write_text("GLIBCXX_9.9.99 { future; };")
    flags = (f"-Wl,--version-script={tmp_path}/versions", "-Wl,-soname,libstdc++.so.6")
    runtime = compile_library("void future(void) {}", tmp_path / "future.so", *flags)
    replace_llama(prefix, "void future(void); void f(void) { future(); }", "-xnone", runtime)
    assert "needs GLIBCXX_9.9.99, which this process's libstdc++ is too old" in load(prefix)


def test_an_illegal_instruction_is_survived(prefix):
    source = "#include <signal.h>\n__attribute__((constructor)) void f(void) { raise(SIGILL); }"
    replace_llama(prefix, source)
    assert "an instruction that this CPU lacks" in load(prefix)


def test_a_build_for_another_cpu_is_named(prefix):
    next((prefix / "lib").glob("libmtmd.*")).unlink()
    code = "from llamacffi._loader.abi import subprocess_probe as p; "
    code += "p.cpu_flags = lambda: frozenset(['avx2'])"
    replace_llama(
        prefix, 'char * llama_print_system_info(void) { return "AVX2 = 1 | AVX512 = 1"; }'
    )
    said = output_of(f"\n    {code}{LOAD}", env={"LLAMACFFI_PREFIX": prefix})
    assert "instructions that this CPU lacks: AVX512." in said


def test_another_ggml_in_the_process_is_named(prefix):
    other = next((BUNDLED / "lib").glob("libggml-base.*"))
    code = f"\n    import ctypes; ctypes.CDLL({str(other)!r}){LOAD}"
    assert f"already holds another ggml, {other}" in output_of(
        code, env={"LLAMACFFI_PREFIX": prefix}
    )


def test_doctor_on_a_healthy_library():
    result = cli("doctor", "--json", env={"LLAMACFFI_PREFIX": None})
    report = json.loads(result.stdout)
    assert (result.returncode, report["fault"], report["origin"]) == (0, None, "the bundled build")
    checks = report["checks"]
    assert (checks.pop("provenance"), "checksums" in checks.pop("proof")) == ("proven", True)
    assert set(checks.values()) == {"passed"}
    assert "CPU" in report["devices"]
    assert "= 1" in report["features"]


def test_doctor_on_a_mismatch(prefix):
    edit(prefix / "include" / "llama.h", "bool embeddings;", "bool f16_kv; bool embeddings;")
    result = cli("doctor", env={"LLAMACFFI_PREFIX": prefix})
    assert result.returncode == 1
    assert "LLAMACFFI_PREFIX" in result.stdout
    assert "does not match" in result.stdout


# What upstream's CUDA backend does without a driver, through ggml's private interface.
IDLE_BACKEND = """
    #include "ggml-backend-impl.h"
    static const char * name(ggml_backend_reg_t registry) { return "CUDA"; }
    static size_t count(ggml_backend_reg_t registry) { return 0; }
    static struct ggml_backend_reg cuda = {GGML_BACKEND_API_VERSION, {name, count}};
    ggml_backend_reg_t ggml_backend_init(void) { return &cuda; }
"""


def test_a_gpu_backend_with_no_device_names_the_driver(tmp_path, tiny_path):
    folders = [f"-I{SOURCE}/ggml/{part}" for part in ("src", "include")]
    env = {"IDLE_BACKEND": compile_library(IDLE_BACKEND, tmp_path / "cuda.so", *folders)}
    code = """
        import llamacffi, os, sys
        from llamacffi._cli import doctor
        assert llamacffi.raw.lib.ggml_backend_load(os.environb[b"IDLE_BACKEND"])
        doctor.report_findings()
        try:
            llamacffi.Model(sys.argv[1], n_gpu_layers=1)
        except llamacffi.LibraryError as error:
            print(error)
    """
    *_, finding, error = output_of(code, tiny_path, env=env).splitlines()
    assert "NVIDIA's driver" in json.loads(finding)["fault"]
    assert ("NVIDIA's driver" in error, "Rebuild" in error) == (True, False)


def test_a_library_that_needs_an_absent_driver_says_so(prefix, tmp_path):
    driver = compile_library("void cu(void) {}", tmp_path / "x.so", "-Wl,-soname,libcuda.so.999")
    replace_llama(prefix, "void cu(void); void f(void) { cu(); }", "-xnone", driver)
    assert "comes with NVIDIA's driver" in load(prefix)
    shutil.rmtree(prefix / "include")
    assert "comes with NVIDIA's driver" in load(prefix)


def test_doctor_reports_a_crash(tmp_path):
    crash = "#include <signal.h>\nvoid ggml_time_init(void) { raise(SIGILL); }"
    preload = compile_library(crash, tmp_path / "crash.so")
    result = cli("doctor", env={"LD_PRELOAD": preload})
    assert result.returncode == 1
    assert "crashed with SIGILL" in result.stdout
    assert "libllama" in result.stdout


def test_asking_whether_a_plug_in_is_loaded_neither_loads_it_nor_crashes(tmp_path):
    code = """
        import ctypes, sys
        from llamacffi._loader.opening import _is_loaded
        print(_is_loaded(sys.argv[1]), _is_loaded(sys.argv[1]))
        ctypes.CDLL(sys.argv[1])
        print(_is_loaded(sys.argv[1]))
    """
    plug_in = compile_library("void f(void) {}", tmp_path / "libggml-cpu-other.so")
    assert output_of(code, plug_in).split() == ["False", "False", "True"]


def test_doctor_examines_its_own_install_wherever_it_runs(tmp_path):
    (tmp_path / "llamacffi.py").write_text("raise SystemExit('another llamacffi')")
    result = run(sys.executable, "-P", "-m", "llamacffi", "doctor", cwd=tmp_path)
    assert (result.returncode, str(BUNDLED) in result.stdout) == (0, True)
