"""Moves the prefix cache to and from a state file. Runs on the worker, with nothing live."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from llamacffi._base.errors import ContextFullError, StateError
from llamacffi._engine import state_file
from llamacffi._engine.cache.entries import Prefix, Slot, Snapshot, packed
from llamacffi._engine.cache.prefixes import PrefixCache
from llamacffi._native import state_layout
from llamacffi._native.adapters import AdapterSet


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
    own = [entry for entry in held if entry.tokens and entry.prefix.adapters == owner.adapters]
    checkpoints = [entry for entry in own if isinstance(entry, Snapshot) and entry.is_checkpoint]
    prefixes = [entry for entry in own if isinstance(entry, Slot) or not entry.is_checkpoint]
    prefixes.sort(key=lambda entry: entry.rank)
    state = state_file.State(
        owner.identity,
        owner.layout,
        [entry.tokens.tolist() for entry in prefixes],
        [entry.tokens.tolist() for entry in checkpoints],
        (
            cache.memory.save(entry.id) if isinstance(entry, Slot) else entry.data
            for entry in (*prefixes, *checkpoints)
        ),
    )
    state_file.write(path, state)


def restore(path: Path, cache: PrefixCache, owner: Owner, window: int) -> list[list[int]]:
    """Replace the cache with the file's, and return the prefixes that must be evaluated again."""
    with state_file.read(path) as state:
        identity = owner.identity.items()
        if wrong := [name for name, value in identity if state.identity.get(name) != value]:
            raise StateError(f"{path} was saved with a different {' and '.join(wrong)}")
        if (longest := max(map(len, state.prefixes), default=0)) > window:
            raise ContextFullError(f"{path} holds {longest} tokens, but the context has {window}")

        cache.clear()
        refused = state.prefixes
        if state.layout == owner.layout:
            blocks = iter(state.blocks)
            refused = [
                tokens
                for tokens in state.prefixes
                if not cache.adopt(Prefix(owner.adapters, packed(tokens)), next(blocks))
            ]
            for tokens in () if refused else state.checkpoints:
                cache.adopt_checkpoint(Prefix(owner.adapters, packed(tokens)), next(blocks))
    # The file has no pixels, so each stops at its first image.
    texts = (itertools.takewhile(lambda token: token >= 0, tokens) for tokens in refused)
    return list(filter(None, map(list, texts)))[-len(cache.slots) :]
