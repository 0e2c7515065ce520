import os

import numpy as np
import pytest

from llamacffi import _interop as interop
from llamacffi import params, raw
from tests.support import ROOT, needs, output_of


@needs("ggml_backend_rpc_reg")
def test_one_lib_reaches_every_library():
    assert raw.ffi.string(raw.lib.ggml_type_name(raw.lib.GGML_TYPE_Q8_0)) == b"q8_0"
    assert raw.ffi.string(raw.lib.mtmd_default_marker()) == b"<__media__>"
    assert raw.ffi.string(raw.lib.ggml_backend_reg_name(raw.lib.ggml_backend_rpc_reg())) == b"RPC"
    assert raw.constants.GGUF_MAGIC == "GGUF"
    assert "llama_decode" in dir(raw.lib)


def test_a_missing_function_is_an_attribute_error_that_says_why():
    with pytest.raises(AttributeError, match="does not declare llama_eval"):
        raw.lib.llama_eval()
    with pytest.raises(AttributeError, match="does not export"):
        raw.lib.ggml_threadpool_get_n_threads(raw.ffi.NULL)


def test_names_can_be_listed_and_misspelt_ones_get_a_suggestion():
    assert dir(raw) == ["constants", "doc", "enums", "ffi", "lib", "view"]
    assert "ggml_threadpool_get_n_threads" not in dir(raw.lib)
    assert all(name.isupper() for name in dir(raw.constants))
    for owner, name in [
        (raw, "enums"),
        (raw.lib, "llama_tokenize"),
        (raw.lib, "GGML_TYPE_Q8_0"),
        (raw.constants, "LLAMA_TOKEN_NULL"),
        (raw.enums, "llama_pooling_type"),
    ]:
        assert name in dir(owner)
        with pytest.raises(AttributeError, match=f"did you mean '{name}'"):
            getattr(owner, name + name[-1])
    with pytest.raises(AttributeError, match=r"look in raw\.lib"):
        raw.llama_tokenize()


def test_handles_are_distinct_types(tiny):
    with pytest.raises(TypeError, match="llama_context"):
        raw.lib.llama_n_ctx(tiny.ptr)


def test_quick_calls_agree_with_cffi(tiny):
    vocab = tiny.vocab.ptr
    for name in ("llama_vocab_get_attr", "llama_vocab_is_eog", "llama_vocab_get_score"):
        for token in range(len(tiny.vocab)):
            assert interop.keeping_gil(name)(interop.address(vocab), token) == getattr(
                raw.lib, name
            )(vocab, token)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("llama_new_context_with_model", "use llama_init_from_model$"),
        ("llama_kv_cache_clear", "use llama_memory_clear$"),
        ("llama_grammar_init", "which other versions had"),
    ],
)
def test_a_retired_name_gets_upstreams_own_advice(name, advice):
    if not hasattr(raw.lib, name):  # which an older build still has
        with pytest.raises(AttributeError, match=advice):
            getattr(raw.lib, name)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="each name needs a fresh process")
def test_every_function_and_struct_can_be_the_first_that_is_used():
    code = """
        import os
        from llamacffi import _loader, raw
        tables, failed = _loader.library().declarations.tables, []
        for name in [*tables.PARAMETERS, *tables.STRUCTS.values()]:
            if not (child := os.fork()):
                hasattr(raw.lib, name) if name in tables.PARAMETERS else raw.ffi.new(f"{name} *")
                os._exit(0)
            failed += [name] * bool(os.waitpid(child, 0)[1])
        print(failed, len(tables.PARAMETERS) > 900)
    """
    assert output_of(code, env={"PYTHONWARNINGS": "ignore"}) == "[] True"


@pytest.mark.slow
def test_a_callback_outlives_the_struct_that_brought_it(tiny_path):
    code = """
        import gc, sys
        from examples.simple_raw import evaluate
        from llamacffi import Model, params, raw
        model, seen = Model(sys.argv[1]), []
        options = params.to_c("llama_context_params", cb_eval=lambda *_: seen.append(1) or True)
        context = raw.lib.llama_init_from_model(model.ptr, options)
        del options
        gc.collect()
        litter = [raw.ffi.callback("int(void)", lambda: 0) for _ in range(99)]
        print(evaluate(context, [1, 9]), len(seen) > 20)
    """
    assert output_of(code, tiny_path, cwd=ROOT) == "0 True"


@needs("llama_set_sampler")
def test_a_list_sets_its_count():
    samplers = [{"seq_id": 0}, {"seq_id": 1}]
    assert params.to_c("llama_context_params", samplers=samplers).n_samplers == 2
    assert params.to_c("llama_context_params", samplers=samplers, n_samplers=1).n_samplers == 1
    assert params.to_c("llama_token_data_array", data=iter([{"id": 5}])).size == 1
    with pytest.raises(ValueError, match="n_samplers is 3, but samplers has 2"):
        params.to_c("llama_context_params", samplers=samplers, n_samplers=3)


def test_a_view_is_of_cs_own_memory():
    ffi, lib = raw.ffi, raw.lib
    numbers = ffi.new("llama_token[]", list(range(6)))
    raw.view(numbers, 2, 3)[1, 0] = 9
    assert (numbers[3], raw.view(numbers + 4, 2).tolist()) == (9, [4, 5])
    graph = ffi.gc(lib.ggml_init(params.to_c("ggml_init_params", mem_size=1 << 16)), lib.ggml_free)
    tensor = lib.ggml_new_tensor_2d(graph, lib.GGML_TYPE_F16, 3, 2)
    raw.view(tensor)[:] = expected = np.arange(6).reshape(2, 3)
    assert lib.ggml_get_f32_nd(tensor, 2, 1, 0, 0) == 5
    np.testing.assert_array_equal(raw.view(lib.ggml_transpose(graph, tensor)), expected.T)
    with pytest.raises(TypeError, match="q8_0"):
        raw.view(lib.ggml_new_tensor_1d(graph, lib.GGML_TYPE_Q8_0, 32))
    with pytest.raises(ValueError, match="NULL"):
        raw.view(ffi.cast("float *", 0), 1)
    with pytest.raises(ValueError, match="needs the shape"):
        raw.view(numbers)


@pytest.mark.slow
def test_doc_gives_the_signature_and_the_comment():
    assert raw.doc("llama_get_logits_ith").startswith("llama.h: float * llama_get_logits_ith(")
    assert "reverse order" in raw.doc("llama_get_logits_ith")
    with pytest.raises(ValueError, match="did you mean 'llama_tokenize'"):
        raw.doc("llama_tokenise")
