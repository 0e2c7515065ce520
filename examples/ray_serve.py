"""Serves two replicas through Ray Serve. `make ray-example` runs this on a local cluster.

Each replica loads the model and has its own cache, queue, metrics and stored responses.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import openai
import ray
from ray import serve
from starlette.applications import Starlette

from llamacffi import Model
from llamacffi.server import create_app
from tools.models import SMOLLM, converted

PORT = 8765
REPLICAS = 2


def main() -> None:
    path = converted(SMOLLM, "q8_0")

    def build() -> Starlette:
        name = serve.get_replica_context().replica_id.unique_id  # so that a reply shows its replica
        return create_app({name: Model(path).context(n_ctx=2048, n_threads=1)})

    ray.init(address="local", num_cpus=REPLICAS + 1, include_dashboard=False)
    serve.start(http_options={"host": "127.0.0.1", "port": PORT})
    replicated = serve.deployment(name="llamacffi", num_replicas=REPLICAS, max_ongoing_requests=16)
    serve.run(replicated(serve.ingress(build)()).bind())

    client = openai.OpenAI(base_url=f"http://127.0.0.1:{PORT}/v1", api_key="none")

    def ask(_: int) -> tuple[str, str]:
        chunks = list(
            client.chat.completions.create(
                model="any",
                messages=[{"role": "user", "content": "What is the capital of France?"}],
                temperature=0,
                max_tokens=12,
                stream=True,
            )
        )
        return chunks[0].model, "".join(chunk.choices[0].delta.content or "" for chunk in chunks)

    with ThreadPoolExecutor(8) as pool:
        replicas, texts = zip(*pool.map(ask, range(16)), strict=True)
    serve.shutdown()
    ray.shutdown()

    print(f"{texts[0]!r}; replies by replica: {dict(Counter(replicas))}")
    if len(set(replicas)) != REPLICAS or not all("Paris" in text for text in texts):
        raise SystemExit("a replica was not used, or gave a wrong answer")


if __name__ == "__main__":
    main()
