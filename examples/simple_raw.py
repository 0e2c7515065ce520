"""The loop of simple.py on the raw layer, where every check and every free is yours to do.

Usage: python examples/simple_raw.py MODEL [PROMPT]
"""

import os
import sys
from typing import Any

from llamacffi import params
from llamacffi.raw import ffi, lib

MAX_TOKENS = 24
N_CTX = 512


def evaluate(context: Any, tokens: list[int]) -> int:
    """Adds `tokens` to sequence 0, with logits for the last. Gives 0 on success."""
    if not hasattr(lib, "llama_process"):  # an older build
        array = ffi.new("llama_token[]", tokens)
        return lib.llama_decode(context, lib.llama_batch_get_one(array, len(tokens)))
    batch = ffi.gc(lib.llama_batch_ext_init(context), lib.llama_batch_ext_free)
    start = lib.llama_memory_seq_pos_max(lib.llama_get_memory(context), 0) + 1
    for index, token in enumerate(tokens):
        lib.llama_batch_ext_add_token(batch, 0, token)
        lib.llama_batch_ext_set_pos(batch, index, [start + index])
    lib.llama_batch_ext_set_output_logits(batch, len(tokens) - 1, True)
    return lib.llama_process(context, lib.LLAMA_PROCESS_TYPE_DECODE, batch)


def main(path: str, prompt: str = "The capital of Nepal is") -> None:
    model = lib.llama_model_load_from_file(os.fsencode(path), params.to_c("llama_model_params"))
    if not model:
        sys.exit(f"cannot load {path}")
    options = params.to_c("llama_context_params", n_ctx=N_CTX, n_threads=1, n_threads_batch=1)
    context = lib.llama_init_from_model(model, options)
    if not context:
        sys.exit("cannot create a context")
    vocab = lib.llama_model_get_vocab(model)
    sampler = lib.llama_sampler_init_greedy()

    text = prompt.encode()
    tokens = ffi.new("llama_token[]", N_CTX)
    piece = ffi.new("char[256]")
    count = lib.llama_tokenize(vocab, text, len(text), tokens, N_CTX, True, False)
    for _ in range(MAX_TOKENS):
        if count <= 0 or evaluate(context, list(tokens[0:count])):
            sys.exit("the prompt is empty or too long")
        token = lib.llama_sampler_sample(sampler, context, -1)
        if lib.llama_vocab_is_eog(vocab, token):
            break
        size = lib.llama_token_to_piece(vocab, token, piece, len(piece), 0, False)
        sys.stdout.buffer.write(ffi.unpack(piece, size))
        sys.stdout.flush()
        tokens[0] = token
        count = 1
    print()

    lib.llama_sampler_free(sampler)
    lib.llama_free(context)
    lib.llama_model_free(model)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
