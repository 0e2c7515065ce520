"""llama.cpp's own grammar sampler, in a process of its own because some grammars kill it.

It answers each line of JSON, a grammar and a list of token ids, with what it allows before each
token and at the end, or with null for a grammar that it refuses or dies of.
"""

import json
import os
import signal
import sys

import numpy as np

from llamacffi import Vocab
from llamacffi import _interop as interop
from llamacffi.raw import ffi, lib

PATIENCE = 0.2  # seconds of CPU; it fills all memory with a loop that can match nothing


def allowed(sampler, n_vocab):
    data = np.zeros(n_vocab, interop.dtype("llama_token_data"))
    data["id"] = range(n_vocab)
    view = ffi.from_buffer("llama_token_data[]", data)
    fields = {"data": view, "size": n_vocab, "selected": -1}
    lib.llama_sampler_apply(sampler, ffi.new("llama_token_data_array *", fields))
    return np.flatnonzero(np.isfinite(data["logit"])).tolist()


def follow(vocab, grammar, tokens):
    if not (sampler := lib.llama_sampler_init_grammar(vocab.ptr, grammar.encode(), b"root")):
        return None
    steps = [allowed(sampler, len(vocab))]
    for token in tokens:
        if token not in steps[-1]:
            break
        lib.llama_sampler_accept(sampler, token)
        steps.append(allowed(sampler, len(vocab)))
    lib.llama_sampler_free(sampler)
    return steps


with Vocab(sys.argv[1]) as vocab:
    for line in sys.stdin:
        if not os.fork():
            signal.setitimer(signal.ITIMER_PROF, PATIENCE)
            print(json.dumps(follow(vocab, *json.loads(line))), flush=True)
            os._exit(0)
        if os.wait()[1]:
            print("null", flush=True)
