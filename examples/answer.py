"""Answers a question from a folder of text files: split, embed, rerank, answer.

Usage: python examples/answer.py MODEL EMBEDDER RERANKER FOLDER QUESTION
"""

import sys
from pathlib import Path

from llamacffi import Model, Sampler


def main(generator: str, embedder: str, reranker: str, folder: str, question: str) -> None:
    files = [file for file in sorted(Path(folder).rglob("*")) if file.suffix in (".md", ".txt")]
    with Model(embedder) as model:
        passages = [
            (file, passage)
            for file in files
            for passage in model.vocab.split(file.read_text("utf-8-sig"), 128, overlap=16)
        ]
        if not passages:
            sys.exit(f"{folder} has no .md or .txt file with text in it")
        similarities = model.embed([passage for _, passage in passages]) @ model.embed(question)
    nearest = [passages[index] for index in similarities.argsort()[::-1][:10]]

    with Model(reranker) as model:  # slower than embedding, and more exact
        file, best = nearest[model.rerank(question, [passage for _, passage in nearest]).argmax()]

    prompt = f"{best}\n\nAnswer from the text above: {question}"
    with Model(generator) as model:
        reply = model.context().chat(
            [{"role": "user", "content": prompt}], max_tokens=128, sampler=Sampler(temperature=0)
        )
        print(f"{reply.result().message['content']}\nSource: {file}")


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
