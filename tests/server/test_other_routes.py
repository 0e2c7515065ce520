"""The routes that generate nothing: vectors, scores, tokens and the list of models."""

import numpy as np
import openai.types
import pytest

from tests.server.support import valid


def test_embeddings(server, embedder):
    texts = ["ab", "cd é"]
    expected = embedder.embed(texts)
    valid(openai.types.CreateEmbeddingResponse, server.post("/v1/embeddings", input=texts))
    with openai.OpenAI(base_url=server.url, api_key="none") as client:  # it asks for base64
        answer = client.embeddings.create(model="any", input=texts)
    assert np.allclose([item.embedding for item in answer.data], expected, atol=1e-5)
    assert answer.usage.prompt_tokens == sum(len(embedder.vocab.tokenize(t)) for t in texts)
    short = server.post("/v1/embeddings", input="ab", dimensions=8)["data"][0]["embedding"]
    assert np.allclose(short, expected[0, :8] / np.linalg.norm(expected[0, :8]), atol=1e-4)


def test_reranking(server, reranker):
    texts = ["ab", "cd", "a b c"]
    scores = reranker.rerank("q", texts)
    documents = [texts[0], {"text": texts[1]}, texts[2]]
    answer = server.post(
        "/v1/rerank", query="q", documents=documents, top_n=2, return_documents=True
    )
    assert [item["index"] for item in answer["results"]] == np.argsort(-scores)[:2].tolist()
    for item in answer["results"]:
        assert item["relevance_score"] == pytest.approx(scores[item["index"]], abs=1e-4)
        assert item["document"]["text"] == texts[item["index"]]


def test_the_tokenizer_routes(server, thinker):
    text = "<|im_start|>é ü"
    bare = thinker.vocab.tokenize(text, add_special=False, parse_special=True)
    assert server.post("/tokenize", content=text)["tokens"] == bare
    assert server.post("/tokenize", prompt=text, add_special_tokens=False)["tokens"] == bare
    assert server.post("/tokenize", prompt=text)["tokens"] == [thinker.vocab.bos, *bare]
    assert server.post("/detokenize", tokens=bare) == {"prompt": text, "content": text}
    assert server.http.get("/tokenizer_info").json()["eos_token"] == "</s>"


def test_models_are_listed_for_both_sdks(server):
    names = ["thinker", "embedder", "reranker"]
    assert [model.id for model in server.openai.models.list()] == names
    assert [model.id for model in server.anthropic.models.list()] == names
    assert server.anthropic.models.retrieve("thinker").max_input_tokens == 4096
