"""Classifies reviews, with a probability for each label.

Usage: python examples/classify.py MODEL REVIEW [REVIEW ...]
"""

import sys

import numpy as np

from llamacffi import Model

LABELS = ["positive", "negative"]
PROMPT = """\
Review: It broke after two days.
Sentiment: negative

Review: Just what I needed, and it came early.
Sentiment: positive

Review: {}
Sentiment:"""


def main(path: str, *reviews: str) -> None:
    with Model(path) as model:
        context = model.context()
        for review in reviews:
            scores = context.score_choices(PROMPT.format(review), [f" {name}" for name in LABELS])
            probabilities = np.exp(scores - np.logaddexp.reduce(scores))
            print(f"{LABELS[probabilities.argmax()]} {probabilities.max():.2f} {review}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
