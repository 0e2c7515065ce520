import pytest

from llamacffi import raw
from llamacffi._native import interop
from tests.support import needs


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
    assert dir(raw) == ["constants", "enums", "ffi", "lib"]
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
            assert interop.quick(name)(interop.address(vocab), token) == getattr(raw.lib, name)(
                vocab, token
            )
