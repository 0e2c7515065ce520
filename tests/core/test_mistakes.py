"""Calls that abort llama.cpp, or that it gets wrong in silence. They run in a child process."""

import json

import pytest

from tests.support import output_of
from tests.support import tiny as tiny_models
from tools import models

CHILD = """
    import json, math, sys
    import numpy as np
    from llamacffi import *
    path, lora, no_bytes, bert = sys.argv[2:]
    model, encoder = Model(path), Model(bert)
    vocab, context = model.vocab, model.context()
    def say(**options):
        return context.generate("a", max_tokens=4, sampler=Sampler(**options)).result().tokens
    for call in json.loads(sys.argv[1]):
        try:
            outcome = eval(call)
        except Exception as error:
            outcome = error
        print(json.dumps(f"{type(outcome).__name__}: {outcome}"), flush=True)
"""
# Each call, with the type of what it gives or raises, and a part of that.
CALLS = [
    ("Model('.')", "IsADirectoryError", ""),
    ("Model('absent.gguf')", "FileNotFoundError", "absent.gguf"),
    ("Model('')", "ValueError", "path"),
    ("Model(None)", "TypeError", "NoneType"),
    (r"Model(path + '\0more')", "ValueError", "path"),
    ("Model(path, vocab_only=True)", "TypeError", "Vocab(source)"),
    ("Model(path, no_alloc=True)", "TypeError", "raw"),
    ("Model(path, load_mode=99)", "ValueError", "load_mode"),
    ("Model(path, load_mode='fast')", "ValueError", "mmap"),
    ("Model(path, n_ctx=512)", "TypeError", "Model.context()"),
    ("Model(path, tensor_buft_overrides=[])", "TypeError", "raw"),
    ("Model(path, kv_overrides={'llama.block_count': 0})", "ValueError", "block_count"),
    ("Model(path, kv_overrides={'tokenizer.ggml.add_bos_token': 'no'})", "TypeError", "True"),
    ("Model(path, rpc='host:1')", "TypeError", "list"),
    ("repr(Vocab(path))", "str", "tokens"),
    ("vocab.detokenize([-1])", "ValueError", "-1"),
    ("vocab.detokenize([5, -100])", "ValueError", "-100"),
    ("vocab.detokenize([len(vocab)])", "ValueError", "token id"),
    ("vocab.detokenize(np.array([2**32 + 5]))", "ValueError", "4294967301"),
    ("vocab.detokenize([[5]])", "TypeError", "list"),
    ("vocab.piece(10**9)", "ValueError", "token id"),
    ("vocab.is_eog(-1)", "ValueError", "token id"),
    ("vocab.tokenize(b'a')", "TypeError", "bytes"),
    (r"vocab.tokenize('\ud800')", "UnicodeEncodeError", "surrogate"),
    (r"vocab.detokenize(vocab.tokenize('a\0b')) == 'a\0b'", "bool", "True"),
    ("vocab.tokenize('', add_special=False)", "list", "[]"),
    ("vocab.tokenize('a' * (2**30 + 1))", "ValueError", "limit"),
    ("Vocab(no_bytes).tokenize('a?')", "ValueError", "no token for '?'"),
    ("context.score([1, -100])", "ValueError", "-100"),
    ("context.score([1] * 2000)", "ContextFullError", "2000"),
    ("context.sequence().truncate(1)", "ValueError", "n must be"),
    ("context.sequence().truncate(-1)", "ValueError", "n must be"),
    ("context.restore('.')", "IsADirectoryError", ""),
    ("context.restore(path)", "StateError", "not a state"),
    ("context.save('absent/state')", "FileNotFoundError", "absent/state"),
    ("say(temperature=math.nan)", "ValueError", "temperature"),
    ("say(temperature=1e-40) == say(temperature=0)", "bool", "True"),
    ("say(repeat_penalty=0)", "ValueError", "repeat_penalty"),
    ("say(repeat_penalty=math.nan)", "ValueError", "repeat_penalty"),
    ("say(logit_bias={5: math.inf})", "ValueError", "bias"),
    ("say(logit_bias={10**6: 1})", "ValueError", "logit_bias"),
    ("say(logit_bias=dict.fromkeys(range(len(vocab)), -math.inf))", "ValueError", "no token"),
    ("len(say(repeat_penalty=2, repeat_last_n=2**31 - 1))", "int", "4"),
    ("len(say(dry_multiplier=1, dry_penalty_last_n=2**31 - 1))", "int", "4"),
    ("say(processors=[lambda tokens, logits: logits[:5]])", "ValueError", "shape"),
    ("say(temprature=1)", "TypeError", "did you mean 'temperature'"),
    ("Sampler().start(vocab)(np.zeros(len(encoder.vocab)))", "ValueError", "shape"),
    ("Sampler().start(vocab, [-1])", "ValueError", "-1"),
    ("model.lora(path)", "ModelError", "is a model"),
    ("model.lora('.')", "IsADirectoryError", ""),
    ("context.set_loras({Model(path).lora(lora): 1})", "ValueError", "own model"),
    ("context.set_loras({model.lora(lora): math.nan})", "ValueError", "scale"),
    ("context.set_loras({None: 1})", "TypeError", "Lora"),
    ("[len(encoder.embed(['a'] * n)) for n in (0, 3, 10, 257)]", "list", "[0, 3, 10, 257]"),
    ("encoder.embed('a ' * 254).shape", "tuple", "(384,)"),
    ("encoder.embed_tokens('a ' * 255)", "ContextFullError", "257"),
    ("encoder.embed('a', pooling=77)", "ValueError", "pooling"),
    ("encoder.embed('a', pooling='rank')", "ValueError", "rerank()"),
    ("encoder.embed(['a', None])", "TypeError", "text 1"),
    ("encoder.embed('a', n_threads=100_000).shape", "tuple", "(384,)"),
]


@pytest.mark.real
def test_each_raises_or_is_right(tiny_path, lora_path, tmp_path):
    no_bytes = tiny_models.write(tmp_path / "no-bytes.gguf", byte_tokens=False)
    files = (tiny_path, lora_path, no_bytes, models.converted(models.MINILM, "f16"))
    lines = output_of(CHILD, json.dumps([row[0] for row in CALLS]), *files, cwd=tmp_path)
    wrong = [
        (call, outcome)
        for (call, kind, part), outcome in zip(
            CALLS, map(json.loads, lines.splitlines()), strict=True
        )
        if not (outcome.startswith(f"{kind}:") and part in outcome)
    ]
    assert wrong == []
