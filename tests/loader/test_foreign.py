import platform
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from llamacffi import Sampler
from tests.loader.conftest import edit, load
from tests.support import BUNDLED, output_of

GENERATOR_USED = "import llamacffi, sys; llamacffi.load(); print('pycparser' in sys.modules)"


def test_a_prefix_generates_text_with_no_compiler(prefix, tiny_path, context):
    code = """
        import llamacffi, sys
        model = llamacffi.Model(sys.argv[1])
        greedy = llamacffi.Sampler(temperature=0)
        result = model.context().generate("a", max_tokens=5, sampler=greedy).result()
        print(llamacffi.load().path.parent, result.tokens)
    """
    tokens = context.generate("a", max_tokens=5, sampler=Sampler(temperature=0)).result().tokens
    found = output_of(code, tiny_path, env={"LLAMACFFI_PREFIX": prefix, "PATH": ""})
    assert found == f"{prefix / 'lib'} {tokens}"


def test_enums_and_options_follow_the_loaded_headers(prefix):
    edit(prefix / "include" / "llama.h", "uint32_t n_ctx;", "uint32_t n_window;")
    edit(prefix / "include" / "llama.h", "LLAMA_POOLING_TYPE_LAST", "LLAMA_POOLING_TYPE_FINAL")
    code = """
        from llamacffi import params
        struct = params.to_c("llama_context_params", n_window=7, pooling_type="final")
        print(struct.n_window, params.from_c(struct)["pooling_type"].name)
    """
    assert output_of(code, env={"LLAMACFFI_PREFIX": prefix}) == "7 LLAMA_POOLING_TYPE_FINAL"


def test_declarations_are_cached_and_a_damaged_entry_is_remade(prefix, cache):
    shutil.rmtree(cache)
    env = {"LLAMACFFI_PREFIX": prefix}
    assert [output_of(GENERATOR_USED, env=env) for _ in range(2)] == ["True", "False"]
    for entry in cache.glob("*/*"):
        entry.write_bytes(entry.read_bytes().replace(b"n_ctx", b"n_xtc")[:-1])
    assert [output_of(GENERATOR_USED, env=env) for _ in range(2)] == ["True", "False"]


def test_many_processes_can_start_at_once(prefix, cache):
    shutil.rmtree(cache)
    with ThreadPoolExecutor(6) as pool:
        assert all(said.startswith("LibraryInfo") for said in pool.map(load, [prefix] * 6))
    assert len(list(cache.glob("declarations/*"))) == 1


def test_an_unwritable_cache_costs_only_time(prefix, cache):
    shutil.rmtree(cache)
    cache.write_text("a file, which stops root too")
    assert load(prefix).startswith("LibraryInfo")


@pytest.mark.parametrize("folder", ["lib64", f"lib/{platform.machine()}-linux-gnu"])
def test_other_layouts(folder, prefix):
    libraries = (prefix / "lib").rename(prefix / "moved")
    (prefix / folder).parent.mkdir(exist_ok=True)
    libraries.rename(prefix / folder)
    assert f"{folder}/libllama" in load(prefix)


def test_import_loads_nothing_and_a_process_holds_one_library(prefix):
    code = """
        import llamacffi, pathlib, sys
        print("libllama" in pathlib.Path("/proc/self/maps").read_text())
        print(llamacffi.load(sys.argv[1]) is llamacffi.load(sys.argv[1]) is llamacffi.load())
        print({"jinja2", "llguidance", "huggingface_hub"} & set(sys.modules))
        try:
            llamacffi.load(sys.argv[2])
        except llamacffi.LibraryError as error:
            print("already loaded" in str(error))
    """
    found = output_of(code, prefix, BUNDLED, env={"LLAMACFFI_PREFIX": "/overruled/by/load"})
    assert found.split() == ["False", "True", "set()", "True"]
