"""A raw program as the first release's users wrote it, with calls that llama.cpp is dropping."""

import os
import sys

from llamacffi import params
from llamacffi.raw import ffi, lib

MAX_TOKENS = 24
N_CTX = 512


def main(path, prompt):
    model = lib.llama_model_load_from_file(os.fsencode(path), params.to_c("llama_model_params"))
    if not model:
        sys.exit(f"cannot load {path}")
    options = params.to_c("llama_context_params", n_ctx=N_CTX, n_threads=1, n_threads_batch=1)
    context = lib.llama_init_from_model(model, options)
    if not context:
        sys.exit("cannot create a context")
    vocab = lib.llama_model_get_vocab(model)
    sampler = lib.llama_sampler_init_greedy()

    text, tokens, piece = prompt.encode(), ffi.new("llama_token[]", N_CTX), ffi.new("char[256]")
    count = lib.llama_tokenize(vocab, text, len(text), tokens, N_CTX, True, False)
    for _ in range(MAX_TOKENS):
        if count <= 0 or lib.llama_decode(context, lib.llama_batch_get_one(tokens, count)):
            sys.exit("the prompt is empty or too long")
        token = lib.llama_sampler_sample(sampler, context, -1)
        if lib.llama_vocab_is_eog(vocab, token):
            break
        size = lib.llama_token_to_piece(vocab, token, piece, len(piece), 0, False)
        sys.stdout.buffer.write(ffi.unpack(piece, size))
        sys.stdout.flush()
        tokens[0], count = token, 1
    print()

    lib.llama_sampler_free(sampler)
    lib.llama_free(context)
    lib.llama_model_free(model)


main(*sys.argv[1:])
