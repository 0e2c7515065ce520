"""Moves the prefix cache to and from a state file. Runs on the worker, with nothing live."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from llamacffi import _loader, params
from llamacffi._base.errors import ContextFullError, StateError
from llamacffi._context import state_file
from llamacffi._context.slots import Slots

# Settings that change what is computed, and those that change only how it is stored.
_ROPE = (
    *("rope_scaling_type", "rope_freq_base", "rope_freq_scale", "yarn_orig_ctx"),
    *("yarn_ext_factor", "yarn_attn_factor", "yarn_beta_fast", "yarn_beta_slow"),
)
_STORAGE = ("type_k", "type_v", "flash_attn_type", "kv_unified", "swa_full")


def rope_settings(settings: Mapping[str, Any]) -> dict[str, float]:
    """Those that differ from the defaults, whose own values move between llama.cpp versions."""
    chosen = params.to_c("llama_context_params", **settings)
    usual = params.to_c("llama_context_params")
    return {k: getattr(chosen, k) for k in _ROPE if getattr(chosen, k) != getattr(usual, k)}


def layout(settings: Mapping[str, Any]) -> dict[str, Any]:
    library, chosen = _loader.library(), params.to_c("llama_context_params", **settings)
    return {
        "headers": library.declarations.tables.HEADERS_DIGEST,
        "library_size": library.info.path.stat().st_size,
        **{name: getattr(chosen, name) for name in _STORAGE},
    }


def save(path: Path, slots: Slots, identity: dict[str, Any], storage: dict[str, Any]) -> None:
    used = [slot for slot in slots.idle() if slot.tokens]
    prefixes = [slot.tokens for slot in used]
    state_file.write(path, state_file.State(identity, storage, prefixes, map(slots.export, used)))


def restore(
    path: Path, slots: Slots, identity: dict[str, Any], storage: dict[str, Any], window: int
) -> list[list[int]]:
    """Replace the cache with the file's, and return the prefixes that must be evaluated again."""
    with state_file.read(path) as state:
        if wrong := [name for name, value in identity.items() if state.identity.get(name) != value]:
            raise StateError(f"{path} was saved with a different {' and '.join(wrong)}")
        if (longest := max(map(len, state.prefixes), default=0)) > window:
            raise ContextFullError(f"{path} holds {longest} tokens, but the context has {window}")

        for slot in slots.all:
            slots.clear(slot)
        entries = zip(state.prefixes, state.caches, strict=True)
        surplus = max(0, len(state.prefixes) - len(slots.all))
        pending = []
        for slot, (tokens, cache) in zip(
            slots.all, itertools.islice(entries, surplus, None), strict=False
        ):
            slots.touch(slot)
            if not (state.layout == storage and slots.adopt(slot, tokens, cache)):
                # The file has no pixels, so this stops at the first image.
                pending.append(list(itertools.takewhile(lambda token: token >= 0, tokens)))
        return [tokens for tokens in pending if tokens]
