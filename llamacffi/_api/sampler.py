"""`Sampler`."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields

from numpy.typing import ArrayLike

from llamacffi._api.handle import unwrap
from llamacffi._api.signatures import suggesting
from llamacffi._api.vocab import Vocab
from llamacffi._native.worker import Helpers
from llamacffi._sampling import parameters
from llamacffi._sampling.batch_sampler import BatchSampler, SamplingState
from llamacffi._sampling.chain import Chain
from llamacffi._utils import checks, locks


@suggesting
@dataclass(frozen=True, kw_only=True, repr=False)
class Sampler(parameters.Settings):
    """An immutable recipe for choosing tokens, safe to share: each use builds its own chain.

    `temperature=0` is greedy. `seed=None` draws a fresh seed for each use. `logit_bias` maps token
    ids to amounts, and `-inf` bans a token. Each of `processors` is called as `f(tokens, logits)`
    and edits the logits in place or returns new ones. The rest are named as in llama.cpp's server.

    Raises:
        ValueError: A value is outside its range.
    """

    def __repr__(self) -> str:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        changed = (f"{field.name}={value!r}" for field, value in values if value != field.default)
        return f"{type(self).__name__}({', '.join(changed)})"

    def start(self, vocab: Vocab, tokens: Iterable[int] = ()) -> Callable[[ArrayLike], int]:
        """A function from logits to the next token, for a hand-written loop.

        It remembers what it returns. `tokens` is the prompt, for penalties and processors.
        """
        if not isinstance(vocab, Vocab):
            message = f"start() needs a Vocab, not {type(vocab).__name__}"
            raise checks.at("vocab", TypeError(message))
        tokenizer = unwrap(vocab)
        tokenizer.resource.check()
        parameters.check_tokens(self, tokenizer)
        with checks.argument("tokens"):
            history = tokenizer.ids(tokens)
        lock = locks.Lock()
        n_ctx = tokenizer.model.n_ctx_train
        chain = Chain(self, tokenizer, parameters.draw_seed(self), history, n_ctx)
        state = SamplingState(chain, history.copy)
        sampler = BatchSampler(tokenizer.size, Helpers(tokenizer.resource, 0))

        def sample(logits: ArrayLike) -> int:
            with lock, tokenizer.resource if self.infill else contextlib.nullcontext():
                state.error = None
                state.is_checked = False
                sampler.sample(sampler.as_row(logits)[None], [0], [state])
                if state.error:
                    raise state.error
                history.append(state.token)
                chain.accept(state.token)
                return state.token

        return sample
