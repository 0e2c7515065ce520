"""What a context's saved state depends on, besides its model."""

from collections.abc import Mapping
from typing import Any

from llamacffi import _loader, params

# Settings that change what is computed, and those that change only how it is stored.
_ROPE = (
    *("rope_scaling_type", "rope_freq_base", "rope_freq_scale", "yarn_orig_ctx"),
    *("yarn_ext_factor", "yarn_attn_factor", "yarn_beta_fast", "yarn_beta_slow"),
)
_STORAGE = ("type_k", "type_v", "flash_attn_type", "kv_unified")


def rope_settings(settings: Mapping[str, Any]) -> dict[str, float]:
    """Those that differ from the defaults, whose own values move between llama.cpp versions."""
    chosen = params.to_c("llama_context_params", **settings)
    usual = params.to_c("llama_context_params")
    return {k: getattr(chosen, k) for k in _ROPE if getattr(chosen, k) != getattr(usual, k)}


def layout(settings: Mapping[str, Any]) -> dict[str, Any]:
    library = _loader.library()
    chosen = params.to_c("llama_context_params", **settings)
    return {
        "headers": library.declarations.tables.HEADERS_DIGEST,
        "library_size": library.info.path.stat().st_size,
        **{name: getattr(chosen, name) for name in _STORAGE},
    }
