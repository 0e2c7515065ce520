import shutil

import cffi
import pytest

from llamacffi import params, raw
from llamacffi._loader.abi import layouts
from tests.loader.conftest import LOAD, edit, load, set_commit
from tests.support import ROOT, compile_library, output_of


def shift_bools(prefix):
    """As `f16_kv` did: one bool too many at the front, one too few at the end, the same size."""
    edit(prefix / "include" / "llama.h", "bool embeddings;", "bool f16_kv; bool embeddings;")
    edit(prefix / "include" / "llama.h", "bool kv_unified;", "")


def test_bools_shifted_by_one_are_refused_with_evidence_and_cure(prefix):
    assert load(prefix).startswith("LibraryInfo")  # a cached verdict must not outlive the edit
    shift_bools(prefix)
    said = load(prefix)
    assert said.startswith("AbiMismatchError")
    assert "llama_context_params.embeddings defaults to True, not False" in said
    assert "from one build" in said


@pytest.mark.parametrize(
    ("header", "old", "new", "evidence"),
    [
        ("llama.h", "struct llama_context * ctx_other;", "", "but the library writes"),
        ("llama.h", "uint32_t n_ctx;", "uint32_t n_ctx; int64_t extra;", "does not write"),
        ("llama.h", "llama_time_us(", "llama_time_ms(", "not exported: llama_time_ms"),
        ("llama.h", "LLAMA_API int64_t llama_time_us(void);", "", "not declared: llama_time_us"),
        ("ggml.h", "ggml_time_ms(", "ggml_time_ns(", "in ggml.h but not exported: ggml_time_ns"),
        ("gguf.h", "gguf_get_version ", "gguf_version ", "not exported: gguf_version"),
        ("ggml-rpc.h", "ggml_backend_is_rpc(", "ggml_is_rpc(", "not exported: ggml_is_rpc"),
        ("mtmd.h", "mtmd_default_marker(", "mtmd_marker(", "not declared: mtmd_default_marker"),
        (
            "mtmd.h",
            "bool use_gpu;",
            "bool use_gpu; int64_t extra;",
            "not write mtmd_context_params",
        ),
        ("ggml.h", "GGML_MAX_NAME        64", "GGML_MAX_NAME 128", "ggml_tensor.name"),
    ],
)
def test_other_mismatches(header, old, new, evidence, prefix):
    set_commit(prefix, "unknown")  # so that probing alone has to find it
    edit(prefix / "include" / header, old, new)
    said = load(prefix)
    assert said.startswith("AbiMismatchError")
    assert evidence in said


def test_a_library_may_be_built_without_mtmd(prefix):
    next((prefix / "lib").glob("libmtmd.*")).unlink()
    assert load(prefix).startswith("LibraryInfo")


FUTURE = """
    typedef enum { FLAG_A = 1, FLAG_B = 2 } flags;
    struct llama_context_params { int n_seq_max; flags on; char * name; _Bool no_perf; };
    struct small { _Bool on; };
    struct large { char bytes[8000]; int last; };
"""


@pytest.mark.parametrize(
    ("struct", "real", "fault"),
    [
        ("llama_context_params", '{16, FLAG_A | FLAG_B, "text", 0}', None),
        ("small", "{1}", None),
        ("large", "{{0}, 1}", None),
        ("llama_context_params", "{1, 77}", "far outside its enum"),
        ("llama_context_params", "{1, FLAG_A, (char *) 12}", "is no address"),
    ],
)
def test_any_sane_defaults_pass_and_insane_ones_do_not(struct, real, fault, tmp_path):
    found = faults_of(struct, f"struct {struct}", real, tmp_path)
    assert [fault in line for line in found] == [True] * bool(fault)


def test_a_small_struct_that_has_grown_is_not_called_as_if_it_had_not(tmp_path):
    (found,) = faults_of("small", "struct large", "{{0}, 1}", tmp_path)
    assert found.startswith("small is declared as 1 bytes, but the library writes")


def faults_of(struct, real_type, real_value, folder):
    source = f"{FUTURE.replace('8000', '800' if struct == 'small' else '8000')}"
    source += f"{real_type} defaults(void) {{ return ({real_type}) {real_value}; }}"
    ffi = cffi.FFI()
    ffi.cdef(f"{FUTURE} struct {struct} defaults(void);")
    lib = ffi.dlopen(str(compile_library(source, folder / "future.so")))
    return list(layouts._struct_faults(ffi, struct, lib.defaults))


def test_the_override_loads_and_records_the_fault(prefix):
    shift_bools(prefix)
    assert "'defaults': 'overridden: " in load(prefix, LLAMACFFI_ALLOW_MISMATCH="1")


def test_the_probe_for_other_processors_reads_the_same_values():
    function = raw.lib.llama_context_default_params
    struct = function()
    data = layouts._returned_bytes_portably(raw.ffi, function, raw.ffi.sizeof(struct))
    found = raw.ffi.from_buffer("struct llama_context_params *", data)
    assert params.from_c(found) == params.from_c(struct)


@pytest.fixture
def package(tmp_path):
    shutil.copytree(
        ROOT / "llamacffi", tmp_path / "llamacffi", ignore=shutil.ignore_patterns("converter")
    )
    return tmp_path / "llamacffi"


def load_package(package):
    return output_of(LOAD, cwd=package.parent, env={"LLAMACFFI_PREFIX": None})


def test_a_swapped_bundled_file_is_noticed(package):
    assert str(package) in load_package(package)
    library = next((package / "_bundled" / "lib").glob("libllama.*"))
    library.write_bytes(library.read_bytes()[:-1] + b"\1")
    assert f"{library.name} is not the file that was built" in load_package(package)


def test_a_bundle_older_than_its_declarations_names_the_rebuild(package):
    edit(package / "_generated" / "tables.py", "HEADERS_DIGEST = '", "HEADERS_DIGEST = 'new")
    said = load_package(package)
    assert said.startswith("AbiMismatchError")
    assert "`make build`" in said


def test_with_no_bundle_sys_prefix_is_used(package, prefix):
    shutil.rmtree(package / "_bundled")
    assert "bundles no llama.cpp" in load_package(package)
    code = "import llamacffi, sys; sys.prefix = sys.argv[1]; print(llamacffi.load().headers)"
    assert output_of(code, prefix, cwd=package.parent) == str(prefix / "include")
