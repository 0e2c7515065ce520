"""Every `*_params` struct, with strategies and C accessors derived from the API model."""

import ctypes
import gc
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llamacffi import load, params, raw
from llamacffi_gen import model as m
from llamacffi_gen.headers import Headers
from llamacffi_gen.parse import parse
from llamacffi_gen.spell import spell
from tests.support import compile_library, needs

HEADERS = load().headers
API = parse(Headers.find(HEADERS))
STRUCTS = pytest.mark.parametrize("struct", API.params)


def record_of(kind):
    if isinstance(kind, m.Named):
        return API.records.get(kind.name)
    return kind if isinstance(kind, m.Record) else None


def leaves(record, prefix=""):
    """The path and type of each scalar, through nested structs and arrays."""
    for field in record.members():
        path, kind = prefix + field.name, API.resolve(field.type)
        if inner := record_of(kind):
            yield from leaves(inner, f"{path}.")
        elif isinstance(kind, m.Array):
            yield from (
                (f"{path}[{index}]", API.resolve(kind.item)) for index in (0, kind.length - 1)
            )
        else:
            yield path, kind


def limits(name):
    bits = 8 * raw.ffi.sizeof(name)
    return (
        (0, 2**bits - 1)
        if name.startswith(("u", "size_t"))
        else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    )


def values(kind):
    match kind := API.resolve(kind):
        case m.Named("bool"):
            return st.booleans()
        case m.Named("float" | "double" as name):
            return st.floats(allow_nan=False, width=8 * raw.ffi.sizeof(name))
        case m.Named(name) if name in API.enums:
            return st.sampled_from([value for _, value in API.enums[name].values])
        case _ if record := record_of(kind):
            return st.fixed_dictionaries({f.name: values(f.type) for f in record.fields})
        case m.Named(name):
            return st.integers(*limits(name))
        case m.Array(item, length):
            return st.builds(
                lambda pair: [pair[0]] * (length - 1) + [pair[1]],
                st.tuples(values(item), values(item)),
            )
        case m.Pointer(m.Named("char")):
            return st.none() | st.text(st.characters(codec="utf-8", exclude_characters="\0"))
        case m.Pointer():  # never followed, so any address will do
            ctype = raw.ffi.typeof(spell(kind))
            return st.none() | st.integers(1, 2**47).map(lambda at: raw.ffi.cast(ctype, at))
    raise AssertionError(f"no strategy for {kind}")


def whole(struct):
    return values(m.Named(API.params[struct].name))


def at(fields, path):
    for step in path.replace("[", ".").replace("]", "").split("."):
        fields = fields[int(step) if step.isdigit() else step]
    return fields


def carrier(kind):
    """The C and ctypes types that take a field's value across."""
    if kind in (m.Named("float"), m.Named("double")):
        return "double", ctypes.c_double
    return "uint64_t", ctypes.c_uint64


def as_number(value, kind):
    if isinstance(kind, m.Pointer):
        return 0 if value is None else int(raw.ffi.cast("uintptr_t", value))
    return value if isinstance(value, float) else value % 2**64


@pytest.fixture(scope="module")
def accessors(tmp_path_factory):
    """Compiled C that reads and writes each field by name, called without cffi."""
    lines = ['#include "mtmd-helper.h"', '#include "gguf.h"']
    for struct, record in API.params.items():
        for index, (path, kind) in enumerate(leaves(record)):
            c_type, field = carrier(kind)[0], f"(({record.name} *) s)->{path}"
            name = f"{struct}_{index}"
            lines += [
                f"{c_type} get_{name}(void * s) {{ return ({c_type}) {field}; }}",
                f"void set_{name}(void * s, {c_type} v) {{ {field} = (__typeof__({field})) v; }}",
            ]
    target = tmp_path_factory.mktemp("accessors") / "accessors.so"
    return ctypes.CDLL(str(compile_library("\n".join(lines), target, f"-I{HEADERS}")))


def address(struct):
    return ctypes.c_void_p(int(raw.ffi.cast("uintptr_t", raw.ffi.addressof(struct))))


@STRUCTS
@settings(max_examples=40)
@given(data=st.data())
def test_round_trip(struct, data):
    fields = data.draw(whole(struct))
    assert params.from_c(params.to_c(struct, **fields)) == fields


@pytest.mark.skipif(os.name == "nt", reason="it needs a C compiler that takes cc's flags")
@STRUCTS
@settings(max_examples=25)
@given(data=st.data())
def test_c_reads_by_name_what_python_wrote_and_the_reverse(struct, accessors, data):
    fields = data.draw(whole(struct))
    ours, theirs = params.to_c(struct, **fields), params.to_c(struct)
    for index, (path, kind) in enumerate(leaves(API.params[struct])):
        get, put = (getattr(accessors, f"{verb}_{struct}_{index}") for verb in ("get", "set"))
        get.restype, value = carrier(kind)[1], at(fields, path)
        found = get(address(ours))
        if isinstance(value, str):
            assert ctypes.string_at(found).decode() == value, path
        else:
            assert found == as_number(value, kind), path
        put(address(theirs), get.restype(found))
        assert at(params.from_c(theirs), path) == value, path


@STRUCTS
@settings(max_examples=10)
@given(data=st.data())
def test_setting_one_field_changes_no_other(struct, data):
    defaults = params.from_c(params.to_c(struct))
    for name, value in data.draw(whole(struct)).items():
        assert params.from_c(params.to_c(struct, **{name: value})) == defaults | {name: value}


@STRUCTS
def test_every_field_refuses_what_it_cannot_hold(struct):
    for field in API.params[struct].fields:
        wrong = [(object(), TypeError)]
        match API.resolve(field.type):
            case m.Named("bool"):
                wrong += [(2, TypeError), ("no", TypeError)]
            case m.Named("float"):
                wrong += [(1e39, ValueError), (10**400, ValueError)]
            case m.Named(name) if name in API.enums:
                wrong += [(9999, ValueError), ("nonsense", ValueError), (True, TypeError)]
            case m.Named(name) if name not in API.records:
                low, high = limits(name)
                wrong += [(low - 1, ValueError), (high + 1, ValueError), (1.5, TypeError)]
            case m.Pointer(m.Named("char")):
                wrong += [("a\0b", ValueError)]
            case m.Array(_, length):
                wrong += [([False] * (length + 1), ValueError)]
        for value, error in wrong:
            with pytest.raises(error, match=field.name):
                params.to_c(struct, **{field.name: value})


def test_it_starts_from_the_librarys_defaults_or_zeros():
    assert params.from_c(params.to_c("llama_context_params")) == params.from_c(
        raw.lib.llama_context_default_params()
    )
    assert params.from_c(params.to_c("gguf_init_params")) == {"no_alloc": False, "ctx": None}


def test_enums_take_members_and_short_names():
    struct = params.to_c(
        "llama_context_params",
        type_k="Q8_0",
        type_v=raw.enums.ggml_type.GGML_TYPE_BF16,
        attention_type="causal",
        n_ctx=np.int64(9),
    )
    fields = params.from_c(struct)
    assert fields["type_k"] is raw.enums.ggml_type.GGML_TYPE_Q8_0
    assert fields["type_v"] == raw.lib.GGML_TYPE_BF16
    assert fields["attention_type"] == raw.lib.LLAMA_ATTENTION_TYPE_CAUSAL
    quantize = params.to_c("llama_model_quantize_params", ftype="q4_k_m")
    assert quantize.ftype == raw.lib.LLAMA_FTYPE_MOSTLY_Q4_K_M
    with pytest.raises(TypeError, match="enum ggml_type"):
        params.to_c("llama_context_params", type_k=raw.enums.llama_ftype.LLAMA_FTYPE_ALL_F32)


def test_pointed_to_memory_lives_with_the_struct_and_lists_are_terminated():
    struct = params.to_c(
        "llama_model_params",
        tensor_split=[1, 2],
        kv_overrides=[{"key": "k", "tag": "int", "val_i64": 5}],
        progress_callback=lambda fraction, _: fraction > 0.5,
    )
    quantize = params.to_c("llama_model_quantize_params", prune_layers=[0])
    gc.collect()
    litter = [raw.ffi.new("char[]", b"\xff" * size) for size in range(1, 5000, 7)]
    assert list(struct.tensor_split[0 : raw.lib.llama_max_devices()]) == [1, 2] + [0] * (
        raw.lib.llama_max_devices() - 2
    )
    assert (struct.kv_overrides[0].val_i64, raw.ffi.string(struct.kv_overrides[1].key)) == (5, b"")
    assert struct.progress_callback(0.75, litter[0])
    assert list(quantize.prune_layers[0:2]) == [0, -1]


@pytest.mark.parametrize(
    ("struct", "name", "advice"),
    [
        ("llama_context_params", "n_cxt", "did you mean 'n_ctx'"),
        ("llama_context_params", "f16_kv", "type_k"),
        ("llama_context_params", "embedding", "`embeddings`"),
        ("llama_context_params", "seed", r"Sampler\(seed"),
        ("llama_context_params", "flash_attn", "flash_attn_type"),
        ("llama_context_params", "logits_all", "score"),
        pytest.param(
            "llama_model_params", "use_mmap", "load_mode", marks=needs("llama_load_mode_name")
        ),
        ("llama_model_params", "low_vram", "offload_kqv"),
    ],
)
def test_an_unknown_field_gets_advice(struct, name, advice):
    with pytest.raises(TypeError, match=advice):
        params.to_c(struct, **{name: 1})


def test_an_unknown_struct_or_a_non_struct():
    with pytest.raises(ValueError, match="did you mean 'llama_model_params'"):
        params.to_c("llama_model_param")
    for value in ({}, raw.ffi.NULL, raw.ffi.cast("struct llama_batch *", 0)):
        with pytest.raises(TypeError, match="needs a C struct"):
            params.from_c(value)


def test_an_opaque_struct_is_refused(context):
    with pytest.raises(TypeError, match="needs a C struct"):
        params.from_c(context.ptr)
    with pytest.raises(ValueError, match="no struct"):
        params.to_c("llama_context")
