"""Embeds a data set with Ray Data. `make ray-example` runs this on a local cluster.

A Model pickles as the arguments that load it, so each actor loads its own. On several machines,
name the model as "hf:owner/repo", or by a path that all of them have.
"""

from typing import Any

import numpy as np
import ray

from llamacffi import Model
from tools.models import MINILM, converted

ACTORS = 2


class Embed:
    def __init__(self, model: Model) -> None:
        self.model = model

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        return batch | {"embedding": self.model.embed(batch["text"].tolist(), n_threads=1)}


def main() -> None:
    model = Model(converted(MINILM, "f16"))
    texts = [f"Order {number} was shipped on day {number % 28 + 1}." for number in range(1000)]

    ray.init(address="local", num_cpus=ACTORS + 1, include_dashboard=False)
    rows = (
        ray.data.from_items([{"text": text} for text in texts])
        .map_batches(
            Embed,
            fn_constructor_args=[model],
            batch_size=128,
            num_cpus=1,
            compute=ray.data.ActorPoolStrategy(size=ACTORS),
        )
        .take_all()
    )
    ray.shutdown()

    local = model.embed([row["text"] for row in rows])
    agreement = np.sum(local * np.stack([row["embedding"] for row in rows]), axis=1).min()
    print(f"{len(rows)} texts; lowest cosine with this process's own vectors: {agreement:.6f}")
    if len(rows) != len(texts) or agreement < 0.9999:
        raise SystemExit("the cluster's vectors are not the local ones")


if __name__ == "__main__":
    main()
