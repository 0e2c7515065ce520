"""A hand-written greedy loop on the safe layer.

Usage: python examples/simple.py MODEL [PROMPT]
"""

import sys

from llamacffi import Model, Sampler

MAX_TOKENS = 24


def main(path: str, prompt: str = "The capital of Nepal is") -> None:
    with Model(path) as model, model.context(n_ctx=512).sequence() as sequence:
        sample = Sampler(temperature=0).start(model.vocab)
        new = model.vocab.tokenize(prompt)
        for _ in range(MAX_TOKENS):
            token = sample(sequence.append(new))
            if model.vocab.is_eog(token):
                break
            sys.stdout.buffer.write(model.vocab.piece(token))
            sys.stdout.flush()
            new = [token]
    print()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
