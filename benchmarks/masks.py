"""What a grammar's mask costs on a vocabulary of 150,000 tokens."""

import random
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.programs import ROOT
from benchmarks.timing import Spread
from llamacffi import Vocab
from llamacffi._api.handle import unwrap
from llamacffi._grammar.matcher import Constraint, Grammar, compile_constraint

_SOURCE = ROOT / "vendor" / "llama.cpp" / "source"
_QUERY = 'root ::= "SELECT " [a-zA-Z ]+ " FROM " ("t" | "(" root ")")'
_N_CHARACTERS = 94  # the vocabulary's first tokens, with which a walk gets past free text


def gbnf() -> Iterator[tuple[str, str]]:
    upstream = [path.read_text() for path in sorted(_SOURCE.glob("grammars/*.gbnf"))]
    with Vocab(_SOURCE / "models" / "ggml-vocab-qwen2.gguf") as vocab:
        for title, texts in (("llama.cpp's own grammars", upstream), ("nested queries", [_QUERY])):
            grammars = filter(
                None, (compile_constraint(unwrap(vocab), None, None, t) for t in texts)
            )
            costs = [
                cost for grammar in grammars for seed in range(5) for cost in _walk(grammar, seed)
            ]
            yield f"A GBNF mask on 150,000 tokens: {title}", f"{Spread.of(costs):.2f} ms"


def _walk(grammar: Grammar, seed: int) -> Iterator[float]:
    constraint, choices = Constraint(grammar), random.Random(seed)
    for _ in range(40):
        if constraint.is_complete:
            return
        began = time.perf_counter()
        mask = constraint.mask()
        yield 1000 * (time.perf_counter() - began)
        allowed = np.flatnonzero(mask == 0)[: choices.choice([_N_CHARACTERS, None])]
        constraint.accept(int(choices.choice(allowed)))
