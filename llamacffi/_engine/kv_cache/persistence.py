"""Moves the prefix cache to and from a state file. Runs on the worker, with nothing live."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from llamacffi._engine.kv_cache import state_file
from llamacffi._engine.kv_cache.entries import Prefix, Scope, Slot, Snapshot, packed
from llamacffi._engine.kv_cache.prefix_cache import PrefixCache
from llamacffi._native import state_layout
from llamacffi._native.lora import AdapterSet
from llamacffi._utils.errors import ContextFullError, StateError


class Owner:
    """The context that a file belongs to."""

    def __init__(
        self, fingerprints: Mapping[str, Any], adapters: AdapterSet, settings: Mapping[str, Any]
    ) -> None:
        self.adapters = adapters.key
        self.layout = state_layout.layout(settings)
        self.identity = {
            **fingerprints,
            "set of adapters": sorted([a.fingerprint, s] for a, s in adapters.scales.items()),
            "rope setting": state_layout.rope_settings(settings),
        }


def save(path: Path, cache: PrefixCache, owner: Owner) -> None:
    """A file has one set of adapters, so what single generations made with others is left out."""
    held: list[Slot | Snapshot] = [*cache.slots, *cache.host]
    own = [
        entry
        for entry in held
        if entry.tokens and entry.prefix.scope == Scope(owner.adapters, entry.prefix.scope.salt)
    ]
    checkpoints = [entry for entry in own if isinstance(entry, Snapshot) and entry.is_checkpoint]
    prefixes = [entry for entry in own if isinstance(entry, Slot) or not entry.is_checkpoint]
    prefixes.sort(key=lambda entry: entry.rank)
    state = state_file.State(
        owner.identity,
        owner.layout,
        [entry.tokens.tolist() for entry in prefixes],
        [entry.tokens.tolist() for entry in checkpoints],
        [entry.prefix.scope.salt for entry in (*prefixes, *checkpoints)],
        (
            cache.kv_cache.save(entry.id) if isinstance(entry, Slot) else entry.data
            for entry in (*prefixes, *checkpoints)
        ),
    )
    state_file.write(path, state)


def restore(
    path: Path, cache: PrefixCache, owner: Owner, n_ctx: int
) -> list[tuple[str, list[int]]]:
    """Replace the cache with the file's. Gives the salts and prefixes to evaluate again."""
    with state_file.read(path) as state:
        identity = owner.identity.items()
        wrong = [name for name, value in identity if state.identity.get(name) != value]
        if wrong:
            raise StateError(f"{path} was saved with a different {' and '.join(wrong)}")
        longest = max(map(len, state.prefixes), default=0)
        if longest > n_ctx:
            raise ContextFullError(f"{path} holds {longest} tokens, but the context has {n_ctx}")

        cache.clear()
        saved = [
            Prefix(Scope(owner.adapters, salt), packed(tokens))
            for salt, tokens in zip(state.salts, state.prefixes + state.checkpoints, strict=True)
        ]
        prefixes = saved[: len(state.prefixes)]
        checkpoints = saved[len(state.prefixes) :]
        refused = prefixes
        if all(state.layout.get(name) == value for name, value in owner.layout.items()):
            blocks = iter(state.blocks)
            refused = [prefix for prefix in prefixes if not cache.adopt(prefix, next(blocks))]
            for prefix in () if refused else checkpoints:
                cache.adopt_checkpoint(prefix, next(blocks))
    # The file has no pixels, so each stops at its first image.
    texts = [
        (prefix.scope.salt, list(itertools.takewhile(lambda token: token >= 0, prefix.tokens)))
        for prefix in refused
    ]
    return [(salt, tokens) for salt, tokens in texts if tokens][-len(cache.slots) :]
