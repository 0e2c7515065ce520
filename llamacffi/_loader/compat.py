"""Every difference between llama.cpp versions, chosen by what the declarations contain."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from llamacffi._loader import library
from llamacffi._utils.errors import LibraryError

if TYPE_CHECKING:
    from llamacffi._generated.stubs import Lib

# What to use in place of a field that upstream has retired. A hint shows only where the loaded
# library has no such field.
RETIRED = {
    "f16_kv": 'use type_k="f16" and type_v="f16", which are the defaults',
    "embedding": "it became `embeddings`; Model.embed() needs neither",
    "seed": "use Sampler(seed=...)",
    "use_mmap": 'use load_mode="mmap" or load_mode="none"',
    "use_mlock": 'use load_mode="mlock" or load_mode="mmap_mlock"',
    "use_direct_io": 'use load_mode="direct_io"',
    "flash_attn": 'use flash_attn_type="enabled", "disabled" or "auto"',
    "logits_all": "use Context.score(), or set each token's `logits` flag in a raw batch",
    "low_vram": "use offload_kqv=False, or fewer n_gpu_layers",
    "mul_mat_q": "drop it: llama.cpp chooses its kernels itself",
    "defrag_thold": "drop it: the cache no longer needs defragmenting",
    "n_gqa": "drop it: GGUF files record it",
    "rms_norm_eps": "drop it: GGUF files record it",
    "rpc_servers": "use Model(rpc=[...])",
}

# The value that ends a list field, where that is not zero.
TERMINATORS = {"prune_layers": -1}
# The counters that are not named for their lists.
_COUNTERS = {
    "llama_batch.token": "n_tokens",
    "ggml_cplan.work_data": "work_size",
    "llama_model_imatrix_data.data": "size",
    "llama_token_data_array.data": "size",
}
_DIMENSIONS = ("n_embd", "n_pos")  # which are named as counters are

_SAFE_LAYER = (
    "llama_get_memory",
    "llama_init_from_model",
    "llama_max_parallel_sequences",
    "llama_model_is_diffusion",
    "llama_model_is_hybrid",
    "llama_model_load_from_file",
    "llama_model_n_embd_out",
    "llama_n_ctx_seq",
    "llama_state_seq_get_data_ext",
)
# Patterns for what the safe layer uses only where a build has it.
OPTIONAL = (
    *("llama_batch_ext_*", "llama_process", "LLAMA_PROCESS_TYPE_*", "llama_embd"),
    *("llama_decode", "llama_encode", "llama_batch", "llama_batch.*"),
    *("*_nextn", "*.load_mtp", "*.ctx_type", "*.ctx_other", "llama_context_type:*", "*.n_rs_seq"),
    *("*.load_mode", "llama_load_mode:*", "LLAMA_LOAD_MODE_*", "*.n_outputs_max*"),
    *("*imatrix*", "*.prune_layers", "gguf_get_tensor_ne", "ggml_type:*", "GGML_TYPE_*"),
    *("mtmd_helper_*media_meta*", "mtmd_helper_init_opt*", "mtmd_helper_bitmap_*", "*_sample_rate"),
)
DRAFT_HEADS = (
    *("llama_set_embeddings_nextn", "llama_get_embeddings_nextn"),
    *("llama_batch_ext_set_embd_state", "llama_process"),
)


def counter_of(struct: str, field: str, types: Mapping[str, Any]) -> str | None:
    """The field that holds the length of the pointer `field`, if one does."""
    names = [_COUNTERS.get(f"{struct}.{field}", ""), f"n_{field}", f"{field}_len", f"{field}_size"]
    names = [name for name in names if name in types and name not in _DIMENSIONS]
    counters = (name for name in names if types[name].kind == "primitive")
    return next(counters, None) if types[field].kind == "pointer" else None


def require(feature: str, *functions: str) -> None:
    missing = [name for name in functions if not library().lib.has(name)]
    refused = library().declarations.tables.REFUSED
    if refused.keys() & missing:
        raise LibraryError(
            f"{', '.join(missing)} could not be bound from the headers in {library().info.headers}",
            list(dict.fromkeys(refused.values()))[:5],
        )
    if missing:
        raise LibraryError(
            f"{library().info.path} cannot serve {feature}: it lacks {', '.join(missing)}"
        )


@functools.cache
def require_safe_layer() -> None:
    feature = "more than llamacffi.raw, being too old (build 7880 is new enough)"
    plain = () if has_extended_batches() else ("llama_decode", "llama_encode")
    require(feature, *_SAFE_LAYER, *plain)


def has_extended_batches() -> bool:
    """Whether it has `llama_batch_ext`, the successor of `llama_batch`."""
    return bool(library().lib.has("llama_process"))


def has_tensor_shapes() -> bool:
    return bool(library().lib.has("gguf_get_tensor_ne"))


def call(function: str, **arguments: Any) -> Any:
    """Call by the header's parameter names, dropping the arguments that this version lacks."""
    names = library().declarations.tables.PARAMETERS[function].split()
    unknown = [name for name in names if name not in arguments]
    if unknown:
        raise LibraryError(
            f"this llama.cpp's {function} takes {', '.join(unknown)}, which llamacffi does not know"
        )
    return getattr(library().lib, function)(*(arguments[name] for name in names))


def set_adapters(context: Any, adapters: Sequence[Any], scales: Sequence[float]) -> bool:
    lib: Any = library().lib
    if lib.has("llama_set_adapters_lora"):
        return not lib.llama_set_adapters_lora(context, adapters, len(adapters), scales)
    lib.llama_clear_adapter_lora(context)
    pairs = zip(adapters, scales, strict=True)
    return not any(lib.llama_set_adapter_lora(context, *pair) for pair in pairs)


def audio_sample_rate(projector: Any) -> int:
    """0 where the library is too old to decode audio safely."""
    lib = library().lib
    if not lib.has("mtmd_helper_get_media_meta"):
        return 0
    return int(lib.mtmd_get_audio_sample_rate(projector))


def no_mmap() -> dict[str, Any]:
    """The model's option for not mapping its file."""
    fields = dict(library().declarations.ffi.typeof("struct llama_model_params").fields)
    return {"load_mode": "none"} if "load_mode" in fields else {"use_mmap": False}


def maps_file(struct: Any) -> bool:
    """Whether these `llama_model_params` may leave the weights in the file."""
    if not hasattr(struct, "load_mode"):
        return bool(struct.use_mmap)
    copying = (f"LLAMA_LOAD_MODE_{name}" for name in ("NONE", "DIRECT_IO"))
    return struct.load_mode not in enumerators(copying)


def gpu_kinds() -> list[int]:
    """The types of device that can hold layers. Older builds count integrated GPUs as any other."""
    return enumerators(["GGML_BACKEND_DEVICE_TYPE_GPU", "GGML_BACKEND_DEVICE_TYPE_IGPU"])


def enumerators(names: Iterable[str]) -> list[int]:
    """The values of those that this build has."""
    return [getattr(library().lib, name) for name in names if library().lib.has(name)]


def n_rollback_states(context: Any) -> int:
    """The `n_rs_seq` in effect, which llama.cpp zeroes for models that have no use for it."""
    lib: Lib = library().lib
    return lib.llama_n_rs_seq(context) if library().lib.has("llama_n_rs_seq") else 0


def is_causal(context: Any) -> bool:
    """Older builds cannot be asked, but give no cache to a model that attends both ways."""
    lib: Lib = library().lib
    if library().lib.has("llama_get_causal_attn") and not lib.llama_get_causal_attn(context):
        return False
    return bool(lib.llama_get_memory(context))


def suppressed_tokens(vocab: Any) -> list[int]:
    """The tokens that the model's makers say must never be sampled."""
    lib: Lib = library().lib
    if not library().lib.has("llama_vocab_get_suppress_tokens"):
        return []
    count = library().declarations.ffi.new("int32_t *")
    tokens = lib.llama_vocab_get_suppress_tokens(vocab, count)
    return [tokens[index] for index in range(count[0])]


def mtmd_text(text: Any) -> Any:
    """An `mtmd_input_text` for a C string, which the caller keeps alive."""
    ffi = library().declarations.ffi
    struct = ffi.new("mtmd_input_text *", {"text": text, "parse_special": True})
    if hasattr(struct, "text_len"):
        struct.text_len = len(ffi.string(text))
    return struct


def counts_without_pixels() -> bool:
    """Whether mtmd takes a bitmap that has only a size. Older builds would read the null."""
    return bool(library().lib.has("mtmd_input_chunk_get_placeholder"))


def require_imatrix() -> None:
    """Older builds take a pointer to a C++ container."""
    if "llama_model_imatrix_data" not in library().declarations.tables.STRUCTS:
        raise LibraryError(
            f"{library().info.path} is too old to take an importance matrix through its C API"
        )


def can_limit_outputs() -> bool:
    fields = library().declarations.ffi.typeof("struct llama_context_params").fields
    return "n_outputs_max" in dict(fields)


def has_draft_heads() -> bool:
    return all(map(library().lib.has, DRAFT_HEADS))
