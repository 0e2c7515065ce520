import shutil

import pytest

from llamacffi import params, raw
from llamacffi._loader import verify
from tests.loader.conftest import LOAD, edit, load
from tests.support import ROOT, output_of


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
        ("ggml.h", "GGML_MAX_NAME        64", "GGML_MAX_NAME 128", "ggml_tensor.name"),
    ],
)
def test_other_mismatches(header, old, new, evidence, prefix):
    edit(prefix / "include" / header, old, new)
    said = load(prefix)
    assert said.startswith("AbiMismatchError")
    assert evidence in said


def test_the_override_loads_and_records_the_fault(prefix):
    shift_bools(prefix)
    assert "'defaults': 'overridden: " in load(prefix, LLAMACFFI_ALLOW_MISMATCH="1")


def test_the_probe_for_other_processors_reads_the_same_values():
    function = raw.lib.llama_context_default_params
    struct = function()
    data = verify._returned_bytes_portably(raw.ffi, function, raw.ffi.sizeof(struct))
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
