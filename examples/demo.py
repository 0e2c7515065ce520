"""Streams a completion and compares sentences. `make demo` runs this."""

from llamacffi import Model, Sampler
from tools.models import MINILM, SMOLLM, converted

SENTENCES = [
    "The cat sleeps on the sofa.",
    "A kitten is napping on the couch.",
    "Interest rates rose again this quarter.",
]


def main() -> None:
    generator = converted(SMOLLM, "q8_0")
    embedder = converted(MINILM, "f16")

    print(f"\n{generator}")
    with Model(generator) as model:
        prompt = "The capital of Nepal is"
        print(prompt, end="")
        for piece in model.context().generate(
            prompt, max_tokens=32, sampler=Sampler(temperature=0)
        ):
            print(piece, end="", flush=True)

    print(f"\n\n{embedder}\nSimilarity to {SENTENCES[0]!r}:")
    with Model(embedder) as model:
        vectors = model.embed(SENTENCES)
    for sentence, similarity in zip(SENTENCES[1:], vectors[1:] @ vectors[0], strict=True):
        print(f"{similarity:6.2f}  {sentence}")


if __name__ == "__main__":
    main()
